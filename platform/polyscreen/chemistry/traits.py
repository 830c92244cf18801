"""What searches filter on, worked out once when a polymer is stored."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from rdkit import Chem

from polyscreen.chemistry.accessibility import sa_score
from polyscreen.chemistry.chain import Chain, chain_of
from polyscreen.chemistry.copolymer import comonomers
from polyscreen.chemistry.notation import read_unit
from polyscreen.chemistry.polymer import Polymer
from polyscreen.chemistry.screen import chain_bits, to_bytes
from polyscreen.chemistry.substructure import GROUP_SPAN, GROUPS, Substructure
from polyscreen.chemistry.unit import Unit

_HYDROGEN = Chem.MolFromSmarts("[!H0]")


@dataclass(frozen=True)
class Traits:
    """Elements and groups are sorted, and include those of counter-ions.

    A copolymer has the `sa_score` of its hardest comonomer, and the `heavy_atoms` of its largest.
    """

    elements: tuple[str, ...]
    groups: tuple[str, ...]
    backbone_groups: tuple[str, ...]
    sa_score: float
    heavy_atoms: int
    screen: bytes


def traits(polymer: Polymer) -> Traits:
    return _traits(tuple(unit for unit, _ in comonomers(polymer.psmiles)))


# Copolymers come in series that differ only in their fractions.
@lru_cache(maxsize=256)
def _traits(texts: tuple[str, ...]) -> Traits:
    units = [read_unit(text) for text in texts]
    chain = chain_of(units, GROUP_SPAN)
    if len(units) == 1:
        return _describe(chain, units[0])
    parts = [_traits((unit,)) for unit in texts]
    return replace(
        _describe(chain, None),
        sa_score=max(part.sa_score for part in parts),
        heavy_atoms=max(part.heavy_atoms for part in parts),
    )


def _describe(chain: Chain, unit: Unit | None) -> Traits:
    bits, elements = chain_bits(chain)
    if chain.mol.HasSubstructMatch(_HYDROGEN):
        elements.add(1)
    found = {
        name: group.locate(chain) for name, group in _groups() if bits & group.bits == group.bits
    }
    return Traits(
        elements=tuple(sorted(map(Chem.GetPeriodicTable().GetElementSymbol, elements))),
        groups=tuple(name for name, (anywhere, _) in found.items() if anywhere),
        backbone_groups=tuple(name for name, (_, in_backbone) in found.items() if in_backbone),
        sa_score=sa_score(unit, chain) if unit else 0.0,
        heavy_atoms=unit.mol.GetNumHeavyAtoms() if unit else 0,
        screen=to_bytes(bits),
    )


@cache
def _groups() -> list[tuple[str, Substructure]]:
    return [(name, Substructure(name)) for name in sorted(GROUPS)]
