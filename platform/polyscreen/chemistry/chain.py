"""The endless chain of a polymer, as one RDKit molecule in which patterns can be looked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil

from rdkit import Chem

from polyscreen.chemistry.notation import read_unit
from polyscreen.chemistry.unit import Unit, concatenate, in_context

# A copolymer's chain holds every pair of its units and every run of one, and as many longer
# sequences as fit in this many atoms.
_ROOM = 1000
_LADDER_MARGIN = 2


@dataclass(frozen=True)
class Chain:
    """`units` repeat units, and after them their companions.

    Two-ended units form a loop, which does not count as a ring. Ladder units form a row with a
    margin at both ends, which is left out of `core`. `path` runs along the backbone.
    """

    mol: Chem.Mol
    units: int
    core: Sequence[int]
    path: frozenset[int]

    @cached_property
    def backbone(self) -> frozenset[int]:
        return with_fused_rings(self.path, self.mol.GetRingInfo().AtomRings())

    def in_backbone(self, atoms: Sequence[int]) -> bool:
        """Whether connected atoms are in the backbone, but for lone ones bonded to it."""
        outside = [i for i in atoms if i not in self.backbone]
        return len(outside) < len(atoms) and all(
            self.mol.GetAtomWithIdx(i).GetDegree() == 1 for i in outside
        )


def with_fused_rings(path: Iterable[int], rings: Sequence[Sequence[int]]) -> frozenset[int]:
    """A backbone: its path, with every system of fused rings that it runs along a bond of."""
    atoms = set(path)
    while fused := [ring for ring in rings if 1 < len(atoms.intersection(ring)) < len(ring)]:
        atoms.update(*fused)
    return frozenset(atoms)


def oligomer(psmiles: str, n: int) -> Unit:
    """`n` units in a row, with dummy atoms for ends."""
    return in_context([read_unit(psmiles)] * n)[0]


def chain_of(comonomers: Sequence[Unit], span: int) -> Chain:
    """A chain that holds every stretch of `span` backbone atoms that the polymer has."""
    paths = [
        Chem.GetShortestPath(unit.mol, unit.heads[0], unit.tails[0])[1:-1] for unit in comonomers
    ]
    room = _ROOM // max(unit.size for unit in comonomers)
    order = _sequence([len(path) for path in paths], span, room, comonomers[0].is_ladder)
    units = [comonomers[i] for i in order]
    if units[0].is_ladder:
        margin = units[:1] * _LADDER_MARGIN
        row, unit_of = in_context([*margin, *units, *margin])
        mol, inner = row.mol, range(_LADDER_MARGIN, _LADDER_MARGIN + len(units))
        core = [atom for atom, unit in enumerate(unit_of) if unit in inner]
        path = set(Chem.GetShortestPath(mol, row.heads[0], row.tails[0]))
    else:
        mol, core, path = concatenate(units, closed=True)[0].mol, [], set()
        for i in order:
            ends, start = (*comonomers[i].heads, *comonomers[i].tails), len(core)
            path.update(start + a - (a > ends[0]) - (a > ends[1]) for a in paths[i])
            core += range(start, start + comonomers[i].size)
    seam, size = mol.GetBondWithIdx(mol.GetNumBonds() - 1), mol.GetNumAtoms()
    for unit in units:
        for companion in unit.companions:
            mol.InsertMol(Chem.MolFromSmiles(companion))
    core += range(size, mol.GetNumAtoms())
    # Ring perception passes over a bond of order zero, and so does not see the loop.
    seam_order = seam.GetBondType()
    if not units[0].is_ladder:
        seam.SetBondType(Chem.BondType.ZERO)
    Chem.GetSymmSSSR(mol)
    seam.SetBondType(seam_order)
    mol.UpdatePropertyCache(strict=False)
    return Chain(mol, len(units), core, frozenset(path))


def _sequence(lengths: list[int], span: int, room: int, open_ended: bool) -> list[int]:
    """The comonomers' order in the chain, given the backbone atoms in each."""
    if len(lengths) == 1:
        return [0] * (ceil(max(span, 3) / lengths[0]) + open_ended)
    touched = ceil((span - 1) / min(lengths)) + 1
    length = 2
    while length < touched and len(lengths) ** (length + 1) <= room:
        length += 1
    # A de Bruijn sequence: the Lyndon words whose lengths divide `length`, in order.
    order: list[int] = []
    for word in product(range(len(lengths)), repeat=length):
        turns = [word[i:] + word[:i] for i in range(1, length + 1)]
        if word == min(turns):
            order += word[: turns.index(word) + 1]
    order += order[: length - 1]
    if length < touched:
        for i, atoms in enumerate(lengths):
            order += [i] * (ceil(span / atoms) + 1)
    return order
