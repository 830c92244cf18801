"""A polymer's endless chain as plain lists, which Python walks faster than it can ask RDKit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem

from polyscreen.chemistry.chain import Chain, with_fused_rings

SINGLE, DOUBLE, TRIPLE, AROMATIC = 1, 2, 3, 12  # RDKit's numbers for them

_TOKEN = re.compile(r"\[[^\]]*\]|Cl|Br|%\d\d|[^/\\]")
# Two ends on single bonds, the first in front, and neither hydrogen atoms nor dative bonds.
_PLAIN = re.compile(r"\[\*\][^=#](?!.*(?:[=#]\[\*|\[\d*H|[<>]|%\())")
_BONDS = {"-": SINGLE, "=": DOUBLE, "#": TRIPLE}
_VALENCES = {5: [3], 6: [4], 7: [3, 5], 8: [2], 15: [3, 5], 16: [2, 4, 6]}


class Atom(NamedTuple):
    """`bonds` are sorted. `partner` is the heaviest element that it has a double bond to, or 0."""

    element: int
    aromatic: bool
    hydrogens: int
    charge: int
    extra_mass: int
    in_ring: bool
    stated: bool
    bonds: tuple[int, ...]
    partner: int


class Skeleton(NamedTuple):
    """Atoms with their neighbours and the bonds to them. Only `core` has true surroundings.

    `cycles` are enough rings to build all from, not always the smallest.
    """

    atoms: Sequence[Atom]
    neighbours: Sequence[Sequence[int]]
    bonds: Sequence[tuple[int, ...]]
    core: Sequence[int]
    cycles: Sequence[Sequence[int]]
    backbone: frozenset[int]


def from_chain(chain: Chain) -> Skeleton:
    atoms, neighbours, bonds = [], [], []
    for atom in chain.mol.GetAtoms():
        around = [(bond.GetOtherAtom(atom), int(bond.GetBondType())) for bond in atom.GetBonds()]
        neighbours.append([other.GetIdx() for other, _ in around])
        bonds.append(tuple(order for _, order in around))
        partner = max(
            (other.GetAtomicNum() for other, order in around if order == DOUBLE), default=0
        )
        atoms.append(_describe(atom, atom.GetTotalNumHs(), atom.IsInRing(), bonds[-1], partner))
    rings = chain.mol.GetRingInfo().AtomRings()
    return Skeleton(atoms, neighbours, bonds, chain.core, rings, chain.backbone)


def from_smiles(psmiles: str) -> Skeleton | None:
    """One unit with its tail bonded to its own head, from SMILES that RDKit wrote.

    None for the unusual units, which `from_chain` reads.
    """
    if not _PLAIN.match(psmiles):
        return None
    tokens: list[str] = []
    neighbours: list[list[int]] = []
    bonds: list[tuple[int, ...]] = []
    parents, aromatic, branches, cycles, doubles = [], [], [], [], []
    open_rings: dict[str, tuple[int, int]] = {}
    here, order, tail = -1, 0, 0
    for token in _TOKEN.findall(psmiles, 3):
        if token > "A" and token != "[*]":
            other, here = here, len(tokens)
            tokens.append(token)
            neighbours.append([])
            bonds.append(())
            parents.append(other)
            aromatic.append(token.lstrip("[0123456789") >= "a")
        elif token == "(":
            branches.append(here)
            continue
        elif token == ")":
            here = branches.pop()
            continue
        elif token in _BONDS:
            order = _BONDS[token]
            continue
        elif token == "[*]":
            other, tail, order = 0, here, SINGLE
        elif token == ".":
            other = here = -1
        elif token in open_rings:
            other, first_order = open_rings.pop(token)
            order = order or first_order
            cycles.append(_ancestors(parents, here, other))
        else:
            open_rings[token], order = (here, order), 0
            continue
        if other >= 0:
            order = order or (AROMATIC if aromatic[here] and aromatic[other] else SINGLE)
            neighbours[here].append(other)
            neighbours[other].append(here)
            bonds[here] += (order,)
            bonds[other] += (order,)
            if order == DOUBLE:
                doubles += [(here, other), (other, here)]
        order = 0
    partners = [0] * len(tokens)
    for a, b in doubles:
        partners[a] = max(partners[a], _lone_atom(tokens[b]).GetAtomicNum())
    in_ring = map(set().union(*cycles).__contains__, range(len(tokens)))
    atoms = list(map(_atom, tokens, in_ring, bonds, partners))
    backbone = with_fused_rings(_ancestors(parents, tail, 0), cycles)
    return Skeleton(atoms, neighbours, bonds, range(len(atoms)), cycles, backbone)


def _ancestors(parents: list[int], atom: int, last: int) -> list[int]:
    path = [atom]
    while atom > last:
        atom = parents[atom]
        path.append(atom)
    return path


@lru_cache(maxsize=1024)
def _lone_atom(token: str) -> Chem.Atom:
    return Chem.AtomFromSmiles(token)


@lru_cache(maxsize=1 << 14)
def _atom(token: str, in_ring: bool, bonds: tuple[int, ...], partner: int) -> Atom:
    atom = _lone_atom(token)
    hydrogens = atom.GetNumExplicitHs()
    if not token.startswith("["):
        used = sum(1 if order == AROMATIC else order for order in bonds) + atom.GetIsAromatic()
        valences = _VALENCES.get(atom.GetAtomicNum(), [1])[: 1 if atom.GetIsAromatic() else 3]
        hydrogens = next((valence - used for valence in valences if valence >= used), 0)
    return _describe(atom, hydrogens, in_ring, bonds, partner)


def _describe(
    atom: Chem.Atom, hydrogens: int, in_ring: bool, bonds: tuple[int, ...], partner: int
) -> Atom:
    element = atom.GetAtomicNum()
    extra_mass = int(atom.GetMass() - Chem.GetPeriodicTable().GetAtomicWeight(element))
    stated = atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED
    return Atom(
        element,
        atom.GetIsAromatic(),
        hydrogens,
        atom.GetFormalCharge(),
        extra_mass,
        in_ring,
        stated,
        tuple(sorted(bonds)),
        partner,
    )


class Star(NamedTuple):
    """An atom with the bond to each neighbour and that neighbour, sorted."""

    atom: Atom
    arms: tuple[tuple[int, Atom], ...]
