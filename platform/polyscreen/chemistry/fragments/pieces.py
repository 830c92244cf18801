"""Fragments as SMILES templates, and the rules for joining them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rdkit.Chem import BRICS

# A chain end's label starts with a star, so it is never taken for one of BRICS's numbers.
END = "*"
METHYLENE_END = "*CH2"
ALKYL_END = "*CR"

_BRICS_PAIRS = {
    frozenset((first.rstrip("ab"), second.rstrip("ab")))
    for group in BRICS.reactionDefs
    for first, second, _ in group
}
_ROLES = {"1": "acyl", "6": "acyl", "12": "sulfonyl"} | dict.fromkeys(
    ("3", "5", "9", "10", "11"), "heteroatom"
)
_BENZENE_CARBON = "16"
_BACKBONE_PIECE_AS_LINKER = 0.3
_RING_NUMBER = re.compile(r"\[[^]]*]|\{\d+}|%(\d\d)|(\d)")


class Site(NamedTuple):
    """One side of a cut bond: its label, and the label that stood on the other side."""

    label: str
    partner: str
    # Acetal-like carbons are stable only with the heteroatom that they came with.
    fixed: bool = False

    def mirrors(self, other: "Site") -> bool:
        return self.partner == other.label and other.partner == self.label

    def accepts(self, label: str) -> bool:
        """BRICS alone turns ethers into anhydrides and aminals, so a site keeps its role too."""
        if self.fixed:
            return label == self.partner
        return self.label == _BENZENE_CARBON or _ROLES.get(label) == _ROLES.get(self.partner)


class Piece(NamedTuple):
    """A fragment, written from its entry site, with `{n}` where its n-th exit continues."""

    template: str
    entry: Site
    # In a backbone piece the chain continues at the first exit, and the rest bear side groups.
    exits: tuple[Site, ...]
    in_backbone: bool
    atoms: int
    rings: int
    elements: tuple[str, ...]

    @property
    def has_chain_ends(self) -> bool:
        return self.entry.label.startswith(END)

    def write(self, rings_used: int, branches: Sequence[str]) -> str:
        template = _renumbered(self.template, rings_used) if self.rings else self.template
        return template.format(*branches)


@cache
def compatible(first: Site, second: Site) -> bool:
    labels = frozenset((first.label, second.label))
    if any(label.startswith(END) for label in labels):
        carbon_chain = METHYLENE_END in labels and labels <= {METHYLENE_END, ALKYL_END}
        return carbon_chain or first.mirrors(second)
    return labels in _BRICS_PAIRS and first.accepts(second.label) and second.accepts(first.label)


def side_pieces(weights: Mapping[Piece, float]) -> dict[Piece, float]:
    """What side groups are made of: their own pieces and, less often, those of backbones."""
    side = {piece: weight for piece, weight in weights.items() if not piece.in_backbone}
    for piece, weight in weights.items():
        if piece.in_backbone and not piece.has_chain_ends:
            linker = piece._replace(in_backbone=False)
            side[linker] = side.get(linker, 0) + weight * _BACKBONE_PIECE_AS_LINKER
    return side


def write_unit(pieces: Sequence[Piece]) -> str:
    """The PSMILES of pieces listed depth first: each piece, its side groups, then the chain."""
    first = pieces[0].template
    # The unit ends on the same kind of bond as it begins with.
    stack = [first[0] + "[*]" if first[0] in "=#" else "[*]"]
    rings_used = 0
    for piece in reversed(pieces):
        branches = [stack.pop() for _ in piece.exits]
        if piece.in_backbone:
            branches.insert(0, branches.pop())
        stack.append(piece.write(rings_used, branches))
        rings_used += piece.rings
    return "[*]" + stack[0]


@lru_cache(maxsize=65_536)
def _renumbered(template: str, offset: int) -> str:
    """Pieces nest inside each other's open rings, so each takes ring numbers of its own."""

    def shift(match: re.Match[str]) -> str:
        if not (digits := match[1] or match[2]):
            return match[0]
        number = int(digits) + offset
        return str(number) if number < 10 else f"%{number}" if number < 100 else f"%({number})"

    return _RING_NUMBER.sub(shift, template)
