"""Structures for the lexicon. RDKit and Java are loaded only when a name needs them."""

from pathlib import Path

from polyscreen.errors import InvalidPolymer
from polyscreen.names.records import Structure


def read_unit(unit: str, derivation: str) -> Structure | None:
    from polyscreen.chemistry.polymer import parse_polymer

    try:
        return Structure(parse_polymer(unit).psmiles, unit, derivation)
    except InvalidPolymer:
        return None


def derive(name: str, java: str | Path = "java") -> Structure | None:
    from polyscreen.names.structure import derive_structure

    found = derive_structure(name, java)
    return read_unit(found.psmiles, found.method) if found else None
