"""A repeat unit from a name alone, with no dictionary. A doubtful name gets no structure."""

import re
from dataclasses import dataclass
from pathlib import Path

from rdkit import Chem, rdBase

from polyscreen.chemistry.canonical import canonicalize
from polyscreen.errors import InvalidPolymer
from polyscreen.names.kinds import Kind, kind_of
from polyscreen.names.opsin import Opsin, shared_opsin
from polyscreen.names.reading import read_name
from polyscreen.names.structure_monomers import from_monomer
from polyscreen.names.structure_parts import diyl, from_parts, nylon
from polyscreen.names.structure_stereo import with_form
from polyscreen.names.structure_wording import glue, polymer_body


@dataclass(frozen=True)
class Derived:
    psmiles: str  # the monomer's own unit, not canonical
    method: str


def derive_structure(name: str, java: str | Path = "java") -> Derived | None:
    """Java is started by the first name that needs it, and kept for the life of the process."""
    if kind_of(name) != Kind.HOMOPOLYMER:
        return None
    reading = read_name(name)
    if psmiles := nylon(reading.tidy):
        return None if reading.form else Derived(psmiles, "nylon numbers")
    if not (body := polymer_body(reading.tidy)):
        return None
    try:
        with rdBase.BlockLogs():
            unit, method = _read_body(body, shared_opsin(java))
            if unit is None or Chem.GetFormalCharge(unit):
                return None
            if not re.search(r"\d[RS]\b", body):
                # OPSIN takes every amino acid for its L form.
                for atom in unit.GetAtoms():
                    atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
            psmiles = with_form(unit, reading.form)
        return Derived(psmiles, method) if psmiles and canonicalize(psmiles) else None
    except InvalidPolymer:
        return None


def _read_body(body: str, opsin: Opsin) -> tuple[Chem.Mol | None, str]:
    if unit := from_parts(body, opsin):
        return unit, "named parts"
    # Before the structure-based reading, which would take phenylacetylene for a diradical.
    if found := from_monomer(body, opsin):
        return found[0], f"monomer, {found[1]}"
    return diyl(glue(body), opsin), "structure-based name"
