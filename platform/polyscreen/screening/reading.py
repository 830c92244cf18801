"""From what a user typed, a structure or a name, to a polymer."""

import re

from polyscreen.chemistry.notation import read_molecule
from polyscreen.chemistry.polymer import Polymer, parse_polymer
from polyscreen.errors import InvalidPolymer
from polyscreen.screening.workspace import Workspace
from polyscreen.store.polymers import named_by_user


def read_polymer(workspace: Workspace, text: str) -> Polymer:
    """Only a name touches the database, and only if there is one."""
    return parse_polymer(text, lambda name: unit_of(workspace, name))


def unit_of(workspace: Workspace, name: str) -> str | None:
    from polyscreen.screening.names import unit_of_name

    if "\0" in name or _is_molecule(name):
        return None
    if not workspace.has_database:
        return unit_of_name(None, name)
    own = named_by_user(workspace.db, name)
    if len(own) == 1:
        ((psmiles, spelling),) = own
        # A copolymer's fraction refers to the unit as it was written.
        return spelling if spelling and "*" in spelling and "{" not in spelling else psmiles
    return unit_of_name(workspace.db, name)


def _is_molecule(text: str) -> bool:
    """PS and PC are SMILES too, but no name is one that has bonds, brackets or aromatic rings."""
    if not re.search(r"[=#\[]|c\d", text):
        return False
    try:
        read_molecule(text)
    except InvalidPolymer:
        return False
    return True
