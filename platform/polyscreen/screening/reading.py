"""From what a user typed, a structure or a name, to a polymer."""

from polyscreen.chemistry.polymer import Polymer, parse_polymer
from polyscreen.screening.workspace import Workspace
from polyscreen.store.polymers import named_by_user


def read_polymer(workspace: Workspace, text: str) -> Polymer:
    """Only a name touches the database."""
    return parse_polymer(text, lambda name: unit_of(workspace, name))


def unit_of(workspace: Workspace, name: str) -> str | None:
    from polyscreen.screening.names import unit_of_name

    if "\0" in name:
        return None
    own = named_by_user(workspace.db, name)
    if len(own) == 1:
        ((psmiles, spelling),) = own
        # A copolymer's fraction refers to the unit as it was written.
        return spelling if spelling and "*" in spelling and "{" not in spelling else psmiles
    return unit_of_name(workspace.db, name)
