"""Bits for the short paths in a molecule: a polymer has every bit of any pattern that it holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product
from zlib import crc32

from rdkit import Chem

from polyscreen.chemistry.skeleton import DOUBLE, TRIPLE, Star

SCREEN_BYTES = 128

# An atom is its atomic number and whether it is aromatic: 1, 0, or None if a pattern allows both.
# Single and aromatic bonds are one kind, as in a SMARTS that writes no bond.
_Atom = tuple[int, int | None]
_Arm = tuple[int, _Atom]
_Star = tuple[_Atom, tuple[_Arm, ...]]

_KIND_OF_BOND = {DOUBLE: 2, TRIPLE: 3}
_KIND_OF_QUERY = {"": 1, "-": 1, ":": 1, "=": 2, "#": 3}
_CONDITION = re.compile(r"Atom(Type|AtomicNum|IsAromatic|IsAliphatic) (\d+) = val")


def surroundings_bits(star: Star, arms: Sequence[tuple[int, Star]]) -> int:
    """The bits of the paths that have this atom in their middle."""
    centre = _reduced(star)
    bits = _star_bits(centre)
    for order, other in arms:
        bits |= _bond_bits(centre, _KIND_OF_BOND.get(order, 1), _reduced(other))
    return bits


def pattern_bits(pattern: Chem.Mol) -> int:
    """The bits of those atoms and bonds of a pattern that leave no choice."""
    atoms = {a.GetIdx(): atom for a in pattern.GetAtoms() if (atom := _required_atom(a))}
    arms: dict[int, list[tuple[int, int]]] = {i: [] for i in atoms}
    for bond in pattern.GetBonds():
        a, b = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if (kind := _KIND_OF_QUERY.get(bond.GetSmarts())) and a in atoms and b in atoms:
            arms[a].append((kind, b))
            arms[b].append((kind, a))
    stars = {i: (atoms[i], tuple((kind, atoms[j]) for kind, j in arms[i])) for i in atoms}
    bits = 0
    for i, star in stars.items():
        bits |= _star_bits(star)
        for kind, j in arms[i]:
            bits |= _bond_bits(star, kind, stars[j])
    return bits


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


@lru_cache(maxsize=1 << 15)
def _reduced(star: Star) -> _Star:
    arms = ((_KIND_OF_BOND.get(order, 1), (o.element, o.aromatic)) for order, o in star.arms)
    return (star.atom.element, star.atom.aromatic), tuple(sorted(arms))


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
