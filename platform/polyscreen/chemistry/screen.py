"""Bits for the short paths in a molecule: a polymer has every bit of any pattern that it holds."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from zlib import crc32

from rdkit import Chem

from polyscreen.chemistry.chain import Chain
from polyscreen.chemistry.unit import BOND, matches

SCREEN_BYTES = 128

# An atom is its atomic number and whether it is aromatic: 1, 0, or None if a pattern allows both.
# Single and aromatic bonds are one kind, as in a SMARTS that writes no bond.
_Atom = tuple[int, int | None]
_Arm = tuple[int, _Atom]
_Star = tuple[_Atom, tuple[_Arm, ...]]

_MULTIPLE_BOND = Chem.MolFromSmarts("*=,#*")
_KIND_OF_QUERY = {"": 1, "-": 1, ":": 1, "=": 2, "#": 3}
_CONDITION = re.compile(r"Atom(Type|AtomicNum|IsAromatic|IsAliphatic) (\d+) = val")


def chain_bits(chain: Chain) -> tuple[int, set[int]]:
    """A chain's bits, and its atomic numbers."""
    mol = chain.mol
    atoms = {
        i: (atom.GetAtomicNum(), atom.GetIsAromatic())
        for i, atom in enumerate(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())))
    }
    # Matching finds bonds faster than RDKit hands them out one by one.
    kinds = {
        pair: int(mol.GetBondBetweenAtoms(*pair).GetBondTypeAsDouble())
        for pair in matches(mol, _MULTIPLE_BOND)
    }
    bonds = [(*pair, kinds.get(pair) or kinds.get(pair[::-1], 1)) for pair in matches(mol, BOND)]
    return _bits(atoms, bonds), {element for element, _ in atoms.values()} - {0}


def pattern_bits(pattern: Chem.Mol) -> int:
    """The bits of those atoms and bonds of a pattern that leave no choice."""
    atoms = {a.GetIdx(): atom for a in pattern.GetAtoms() if (atom := _required_atom(a))}
    bonds = [
        (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), kind)
        for bond in pattern.GetBonds()
        if (kind := _KIND_OF_QUERY.get(bond.GetSmarts()))
    ]
    return _bits(atoms, [(a, b, kind) for a, b, kind in bonds if a in atoms and b in atoms])


def to_bytes(bits: int) -> bytes:
    return bits.to_bytes(SCREEN_BYTES)


def _required_atom(atom: Chem.Atom) -> _Atom | None:
    """What every match of a pattern's atom is, read from the conditions joined by "and" alone."""
    element = aromatic = None
    skip_below = None
    for line in atom.DescribeQuery().splitlines():
        depth, condition = len(line) - len(line.lstrip()), line.strip()
        if skip_below is not None and depth > skip_below:
            continue
        skip_below = None if condition == "AtomAnd" else depth
        if found := _CONDITION.fullmatch(condition):
            value = int(found[2])
            if found[1] == "Type":
                aromatic, element = divmod(value, 1000)
            elif found[1] == "AtomicNum":
                element = value
            else:
                aromatic = int(value == (found[1] == "IsAromatic"))
    return (element, aromatic) if element else None


def _bits(atoms: Mapping[int, _Atom], bonds: Sequence[tuple[int, ...]]) -> int:
    arms: dict[int, list[_Arm]] = {i: [] for i in atoms}
    for a, b, kind in bonds:
        arms[a].append((kind, atoms[b]))
        arms[b].append((kind, atoms[a]))
    stars = {i: (atom, tuple(arms[i])) for i, atom in atoms.items()}
    bits = 0
    for star in set(stars.values()):
        bits |= _star_bits(star)
    for a, b, kind in bonds:
        if len(arms[a]) > 1 < len(arms[b]):
            bits |= _bond_bits(stars[a], kind, stars[b])
    return bits


@lru_cache(maxsize=1 << 14)
def _star_bits(star: _Star) -> int:
    """The atom, how branched it is, and the paths of one and two bonds that it is the middle of."""
    atom, arms = star
    paths = [([atom], [degree]) for degree in (0, 3, 4) if len(arms) >= degree]
    paths += [([atom, other], [kind]) for kind, other in arms]
    paths += [([a, atom, b], [i, j]) for (i, a), (j, b) in combinations(arms, 2)]
    return _path_bits(paths)


@lru_cache(maxsize=1 << 16)
def _bond_bits(left: _Star, kind: int, right: _Star) -> int:
    """The paths of three bonds that this bond is the middle of."""
    (a, before), (b, after) = left, right
    outer = list(before), list(after)
    outer[0].remove((kind, b))
    outer[1].remove((kind, a))
    return _path_bits([([x, a, b, y], [i, kind, j]) for (i, x), (j, y) in product(*outer)])


def _path_bits(paths: list[tuple[list[_Atom], list[int]]]) -> int:
    """Each path sets a bit for its elements, and another for those with their aromaticity."""
    bits = 0
    for atoms, bonds in paths:
        labels = [[element for element, _ in atoms]]
        if all(aromatic is not None for _, aromatic in atoms):
            labels.append([element + 1000 * (2 if aromatic else 1) for element, aromatic in atoms])
        for label in labels:
            path = min(label + bonds, label[::-1] + bonds[::-1])
            bits |= 1 << crc32(repr(path).encode()) % (8 * SCREEN_BYTES)
    return bits
