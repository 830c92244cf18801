"""Synthetic accessibility (Ertl and Schuffenhauer, J. Cheminform. 1, 8, 2009) for polymers.

The fragments' scores are those that RDKit ships. Fragments are counted in the endless chain, so
ends cost nothing, and the penalties are those of one repeat unit.
"""

import gzip
import pickle
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from math import log, log10

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from polyscreen.chemistry.notation import read_unit
from polyscreen.chemistry.skeleton import SINGLE, Atom, Skeleton, Star

_UNSEEN = -4.0
_EASIEST = 2.5
_LARGEST_SMALL_RING = 8
_BRANCH_POINTS = {((SINGLE,) * 3, 1), ((SINGLE,) * 4, 0)}


def score(familiarity: float, complexity: float, atoms: int, distinct_fragments: int) -> float:
    """From 1 (easy) to 10 (hard)."""
    symmetry = max(0.0, log(max(atoms, 1) / distinct_fragments) / 2)
    ease = familiarity - complexity - (atoms**1.005 - atoms) + symmetry
    scaled = 11 - 9 * (ease - _UNSEEN + 1) / (_EASIEST - _UNSEEN)
    return round(max(1.0, scaled) if scaled <= 8 else min(10.0, 8 + log(scaled - 7)), 3)


def fragments(star: Star, arms: Sequence[tuple[int, Star]]) -> tuple[int, ...]:
    """RDKit's Morgan identifiers of an atom, up to radius 2 while each takes in a new bond."""
    own = _radius_1(star)
    wider = _grow(1, own, [(order, _radius_1(other)) for order, other in arms])
    return (_radius_0(star.atom), own, wider)[: 1 + min(len(arms), 2)]


def familiarity(identifiers: Sequence[int]) -> float:
    return sum(map(_fragment_score, identifiers))


def complexity(skeleton: Skeleton, kinds: Mapping[int, object], units: int, psmiles: str) -> float:
    """The penalty for stereocentres and awkward rings. Atoms of one kind look alike."""
    atoms, stereocentres, awkward = skeleton.atoms, 0, False
    for i in skeleton.core:
        atom = atoms[i]
        if len(atom.bonds) > 2 and (atom.bonds, atom.hydrogens) in _BRANCH_POINTS:
            around = skeleton.neighbours[i]
            # An unstated centre in the backbone's open chain is atactic, which is no work.
            if atom.stated or atom.in_ring or i not in skeleton.backbone:
                distinct = len({kinds.get(j, j) for j in around}) == len(around)
                stereocentres += atom.element == 6 and distinct
            if atom.in_ring and sum(i in cycle for cycle in skeleton.cycles) > 1:
                awkward = True
    for cycle in skeleton.cycles:
        if len(cycle) > _LARGEST_SMALL_RING:
            awkward |= sum(not atoms[i].aromatic for i in cycle) > 4
    return log10(1 + stereocentres / units) + (_ring_penalty(psmiles) if awkward else 0)


def _ring_penalty(psmiles: str) -> float:
    mol = read_unit(psmiles).mol
    if mol.GetRingInfo().NumRings() > mol.GetNumAtoms():
        # Each benzene ring in a macrocycle doubles the ways round it, and RDKit lists them all.
        Chem.GetSSSR(mol)
    macrocycle = any(len(ring) > _LARGEST_SMALL_RING for ring in mol.GetRingInfo().AtomRings())
    spiro = rdMolDescriptors.CalcNumSpiroAtoms(mol)
    return log10(
        (1 + spiro) * (1 + rdMolDescriptors.CalcNumBridgeheadAtoms(mol)) * (1 + macrocycle)
    )


@lru_cache(maxsize=1024)
def _radius_0(atom: Atom) -> int:
    degree = len(atom.bonds) + atom.hydrogens
    values = [atom.element, degree, atom.hydrogens, atom.charge, atom.extra_mass]
    return _hash(0, values + [1] * atom.in_ring)


@lru_cache(maxsize=1 << 15)
def _radius_1(star: Star) -> int:
    return _grow(0, _radius_0(star.atom), [(order, _radius_0(other)) for order, other in star.arms])


def _grow(layer: int, own: int, arms: list[tuple[int, int]]) -> int:
    return _hash(layer, [own, *(_hash(0, arm) for arm in sorted(arms))])


def _hash(seed: int, values: Iterable[int]) -> int:
    for value in values:
        seed ^= (value + 0x9E3779B9 + (seed << 6) + (seed >> 2)) & 0xFFFFFFFF
    return seed


@lru_cache(maxsize=1 << 15)
def _fragment_score(identifier: int) -> float:
    known, scores = _fragment_scores()
    place = known.searchsorted(np.uint32(identifier))
    return float(scores[place]) if known[place] == identifier else _UNSEEN


@cache
def _fragment_scores() -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Sorted fragment ids, ending in one that no other exceeds, and their scores."""
    table = files("rdkit") / "Contrib" / "SA_Score" / "fpscores.pkl.gz"
    rows = [*pickle.loads(gzip.decompress(table.read_bytes())), [_UNSEEN, 2**32 - 1]]
    ids = np.fromiter(chain.from_iterable(row[1:] for row in rows), np.uint32)
    scores = np.repeat(np.array([row[0] for row in rows], np.float32), [len(r) - 1 for r in rows])
    order = ids.argsort()
    return ids[order], scores[order]
