"""Reading a repeat unit's text into an RDKit molecule, or saying why it is none."""

import re
from collections import Counter
from dataclasses import dataclass

from rdkit import Chem, rdBase

from polyscreen.errors import InvalidPolymer

MAX_CHARACTERS = 5000
MAX_ATOMS = 500

# Ends are dummy atoms told apart by isotope. That also makes RDKit keep a stereocentre whose
# two arms differ only in the end they lead to.
HEAD, TAIL = 1, 2

_STAR = re.compile(r"\[\d*\*(?::\d+)?\]|\*")
_MAP_NUMBER = re.compile(r":\d+\]")
_END = Chem.MolFromSmarts("[#0]")


@dataclass(frozen=True)
class Unit:
    """A repeat unit, with the atom indices of its ends and the molecules that travel with it."""

    mol: Chem.Mol
    head: int
    tail: int
    companions: Counter[str]


def read_unit(psmiles: str) -> Unit:
    first, *rest = _STAR.split(_MAP_NUMBER.sub("]", psmiles.strip()))
    if len(rest) != 2:
        raise InvalidPolymer(f"{psmiles!r} has {len(rest)} ends; a repeat unit has two, written [*]")
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(f"{first}[{HEAD}*]{rest[0]}[{TAIL}*]{rest[1]}")
    if mol is None:
        raise InvalidPolymer(f"{psmiles!r} is not valid SMILES")
    companions: Counter[str] = Counter()
    if "." in psmiles:
        parts = Chem.GetMolFrags(mol, asMols=True)
        chains = [part for part in parts if part.HasSubstructMatch(_END)]
        if len(chains) > 1:
            raise InvalidPolymer(f"the ends of {psmiles!r} are on different molecules")
        mol = chains[0]
        companions.update(Chem.MolToSmiles(part) for part in parts if part is not mol)
    (head,), (tail,) = mol.GetSubstructMatches(_END)
    a, b = mol.GetAtomWithIdx(head), mol.GetAtomWithIdx(tail)
    if a.GetDegree() != 1 or b.GetDegree() != 1 or mol.GetNumAtoms() == 2:
        raise InvalidPolymer(f"each end of {psmiles!r} must be bonded to one atom")
    if a.GetBonds()[0].GetBondType() != b.GetBonds()[0].GetBondType():
        raise InvalidPolymer(f"the ends of {psmiles!r} have different bond orders")
    return Unit(mol, head, tail, companions)
