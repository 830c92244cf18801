"""Numbering every way to join the pieces, so that any range of them can be made on its own.

The assemblies of each size are counted, never listed, and an index is then decoded piece by piece.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from polyscreen.chemistry.fragments.pieces import Piece, Site, compatible, side_pieces, write_unit

# A prime stride spreads neighbouring indexes over all the assemblies of their size.
_STRIDE = 2**521 - 1


class _Gap(NamedTuple):
    """A site to fill: with a side group, or with the rest of a chain that must close on `start`."""

    site: Site
    start: Site | None


class _Group(NamedTuple):
    """Pieces that count alike, since they have the same size and leave the same gaps."""

    atoms: int
    gaps: tuple[_Gap, ...]
    pieces: list[Piece]


class Enumerator:
    def __init__(self, pieces: Iterable[Piece], min_atoms: int, max_atoms: int) -> None:
        self._min_atoms, self._max_atoms = min_atoms, max_atoms
        known = list(pieces)
        # Sites that join the same partners are interchangeable, which keeps the tables small.
        sites = sorted({site for piece in known for site in (piece.entry, *piece.exits)})
        classes: dict[tuple[bool, ...], Site] = {}
        alike = {
            site: classes.setdefault(tuple(compatible(site, other) for other in sites), site)
            for site in sites
        }
        distinct = {
            piece._replace(
                entry=alike[piece.entry], exits=tuple(map(alike.__getitem__, piece.exits))
            ): 1.0
            for piece in known
        }
        self._backbone = [piece for piece in distinct if piece.in_backbone]
        self._side = list(side_pieces(distinct))
        self._groups = cache(self._list_groups)
        self._choices = cache(self._count_choices)
        self._splits = cache(self._count_splits)

    def enumerate(self, start: int, stop: int) -> Iterator[str]:
        first = 0
        for atoms in range(1, self._max_atoms + 1):
            if first >= stop:
                return
            # Counting the smaller sizes first keeps the recursion shallow.
            count = self._choices(None, atoms)[-1]
            if atoms < self._min_atoms:
                continue
            for index in range(max(start - first, 0), min(stop - first, count)):
                pieces: list[Piece] = []
                self._decode(None, atoms, index * _STRIDE % count, pieces)
                if _is_first_window(pieces):
                    yield write_unit(pieces)
            first += count

    def _list_groups(self, gap: _Gap | None) -> list[_Group]:
        """What fits a gap. None stands for a whole unit, which any backbone piece can begin."""
        groups = defaultdict(list)
        for piece in self._side if gap and not gap.start else self._backbone:
            if gap is None or compatible(gap.site, piece.entry):
                gaps = [_Gap(site, None) for site in piece.exits]
                if piece.in_backbone:
                    start = gap.start if gap else piece.entry
                    gaps.append(gaps.pop(0)._replace(start=start))
                groups[piece.atoms, tuple(gaps)].append(piece)
        return [_Group(atoms, gaps, pieces) for (atoms, gaps), pieces in groups.items()]

    def _count_choices(self, gap: _Gap | None, atoms: int) -> list[int]:
        """Running totals of the ways to fill a gap, by the group of its first piece."""
        counts = (
            len(group.pieces) * self._ways(group.gaps, atoms - group.atoms)
            for group in self._groups(gap)
        )
        return list(accumulate(counts, initial=0))

    def _count_splits(self, gaps: tuple[_Gap, ...], atoms: int) -> list[int]:
        """Running totals of the ways to fill several gaps, by the size of the first."""
        counts = (
            self._ways(gaps[:1], size) * self._ways(gaps[1:], atoms - size)
            for size in range(atoms + 1)
        )
        return list(accumulate(counts, initial=0))

    def _ways(self, gaps: tuple[_Gap, ...], atoms: int) -> int:
        if atoms < 0 or not gaps:
            return int(atoms == 0)
        if len(gaps) > 1:
            return self._splits(gaps, atoms)[-1]
        if atoms == 0:
            site, start = gaps[0]
            return int(start is not None and compatible(site, start))
        return self._choices(gaps[0], atoms)[-1]

    def _decode(self, gap: _Gap | None, atoms: int, index: int, pieces: list[Piece]) -> None:
        if atoms == 0:
            return
        choice, index = _locate(self._choices(gap, atoms), index)
        group = self._groups(gap)[choice]
        index, member = divmod(index, len(group.pieces))
        pieces.append(group.pieces[member])
        gaps, atoms = group.gaps, atoms - group.atoms
        while len(gaps) > 1:
            size, index = _locate(self._splits(gaps, atoms), index)
            index, part = divmod(index, self._ways(gaps[:1], size))
            self._decode(gaps[0], size, part, pieces)
            gaps, atoms = gaps[1:], atoms - size
        if gaps:
            self._decode(gaps[0], atoms, index, pieces)


def _locate(totals: list[int], index: int) -> tuple[int, int]:
    position = bisect(totals, index) - 1
    return position, index - totals[position]


def _is_first_window(pieces: list[Piece]) -> bool:
    """A chain can begin at any of its backbone pieces. Only the least such window is made."""
    return all(
        pieces <= pieces[n:] + pieces[:n] for n in range(1, len(pieces)) if pieces[n].in_backbone
    )
