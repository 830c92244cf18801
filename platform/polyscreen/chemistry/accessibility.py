"""Synthetic accessibility (Ertl and Schuffenhauer, J. Cheminform. 1, 8, 2009) for polymers.

The fragments' scores are those that RDKit ships. Fragments are counted in the endless chain, so
ends cost nothing, and the penalties are those of one repeat unit.
"""

import gzip
import pickle
from functools import cache
from importlib.resources import files
from itertools import chain as flatten
from math import log, log10

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

from polyscreen.chemistry.chain import Chain
from polyscreen.chemistry.unit import Unit, matches

_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2)
_BRANCH_POINT = Chem.MolFromSmarts("[#6X4;D3,D4]")
_UNSEEN = -4.0
_EASIEST = 2.5


def sa_score(unit: Unit, chain: Chain) -> float:
    """From 1 (easy) to 10 (hard), given a unit and its chain."""
    mol = chain.mol
    centres = {} if len(chain.core) == mol.GetNumAtoms() else {"fromAtoms": chain.core}
    counts = _MORGAN.GetSparseCountFingerprint(mol, **centres).GetNonzeroElements()
    known, scores = _fragment_scores()
    fragments = np.fromiter(counts, np.uint32, len(counts))
    places = known.searchsorted(fragments)
    values = np.where(known[places] == fragments, scores[places], _UNSEEN)
    familiarity = float(values @ list(counts.values())) / sum(counts.values())

    stereocentres, atoms = _stereocentres(unit), unit.size
    if unit.mol.GetRingInfo().NumRings() > atoms:
        # Each benzene ring in a macrocycle doubles the ways round it, and RDKit lists them all.
        Chem.GetSSSR(unit.mol)
    complexity = (
        atoms**1.005
        - atoms
        + log10(1 + stereocentres)
        + log10(1 + rdMolDescriptors.CalcNumSpiroAtoms(unit.mol))
        + log10(1 + rdMolDescriptors.CalcNumBridgeheadAtoms(unit.mol))
        + log10(1 + any(len(ring) > 8 for ring in unit.mol.GetRingInfo().AtomRings()))
    )
    symmetry = max(0.0, log(atoms / len(counts)) / 2)
    score = 11 - 9 * (familiarity - complexity + symmetry - _UNSEEN + 1) / (_EASIEST - _UNSEEN)
    return max(1.0, score) if score <= 8 else min(10.0, 8 + log(score - 7))


def _stereocentres(unit: Unit) -> int:
    """Those of the backbone's open chain count only if stated, as an atactic polymer is no work."""
    path = set(Chem.GetShortestPath(unit.mol, unit.heads[0], unit.tails[0]))
    points = (unit.mol.GetAtomWithIdx(i) for (i,) in matches(unit.mol, _BRANCH_POINT))
    atoms = [a for a in points if a.GetIdx() not in path or a.IsInRing() or a.GetChiralTag()]
    if atoms:
        Chem.AssignStereochemistry(unit.mol, force=True, flagPossibleStereoCenters=True)
    return sum(atom.HasProp("_ChiralityPossible") for atom in atoms)


@cache
def _fragment_scores() -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """Sorted fragment ids, ending in one that no other exceeds, and their scores."""
    table = files("rdkit") / "Contrib" / "SA_Score" / "fpscores.pkl.gz"
    rows = [*pickle.loads(gzip.decompress(table.read_bytes())), [_UNSEEN, 2**32 - 1]]
    ids = np.fromiter(flatten.from_iterable(row[1:] for row in rows), np.uint32)
    scores = np.repeat(np.array([row[0] for row in rows], np.float32), [len(r) - 1 for r in rows])
    order = ids.argsort()
    return ids[order], scores[order]
