"""Breaking a polymer at its BRICS bonds."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rdkit import Chem, rdBase
from rdkit.Chem import BRICS

from polyscreen.chemistry.fragments.pieces import ALKYL_END, END, METHYLENE_END, Piece, Site

# Pieces are taken from the second unit and may reach into the third. The outer two are context.
_UNITS = 4
_FRACTION = re.compile(r"\{[^}]*}\+?")
_EXIT = re.compile(r"[=#]?\[\*:(\d+)]")
# Peroxides, nitrate esters and azides: one such polymer would spread them over thousands.
_UNSTABLE = Chem.MolFromSmarts("[$([OX2]-!@[O,N]),$(N=[N+]=[N-])]")

_Cuts = dict[tuple[int, int], tuple[str, str]]


def cut_polymer(psmiles: str) -> set[Piece]:
    """The pieces of a polymer, less stereo and isotopes. Ladders and unreadable text give none."""
    pieces: set[Piece] = set()
    for comonomer in filter(None, _FRACTION.split(psmiles)):
        with rdBase.BlockLogs():
            unit = Chem.MolFromSmiles(comonomer)
        if unit is not None and _is_linear(unit):
            Chem.RemoveStereochemistry(unit)
            pieces.update(_cut_unit(Chem.RemoveHs(unit)))
    return pieces


def _ends(unit: Chem.Mol) -> list[Chem.Atom]:
    return [atom for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0]


def _is_linear(unit: Chem.Mol) -> bool:
    ends = _ends(unit)
    return (
        [end.GetDegree() for end in ends] == [1, 1]
        and len({end.GetBonds()[0].GetBondType() for end in ends}) == 1
        and len(Chem.GetShortestPath(unit, ends[0].GetIdx(), ends[1].GetIdx())) > 2
    )


def _cut_unit(unit: Chem.Mol) -> Iterator[Piece]:
    size = unit.GetNumAtoms()
    head, tail = _ends(unit)
    first, last = head.GetNeighbors()[0].GetIdx(), tail.GetNeighbors()[0].GetIdx()
    junctions = [(last + n * size, first + (n + 1) * size) for n in range(_UNITS - 1)]
    chain = Chem.RWMol()
    for _ in range(_UNITS):
        chain.InsertMol(unit)
    for n, (left, right) in enumerate(junctions):
        chain.RemoveBond(left, tail.GetIdx() + n * size)
        chain.RemoveBond(right, head.GetIdx() + (n + 1) * size)
        chain.AddBond(left, right, head.GetBonds()[0].GetBondType())
    for atom in chain.GetAtoms():
        atom.SetAtomMapNum(0)
        atom.SetIsotope(0)
    Chem.SanitizeMol(chain)

    path = Chem.GetShortestPath(chain, head.GetIdx(), tail.GetIdx() + (_UNITS - 1) * size)
    backbone = {frozenset(pair) for pair in pairwise(path)}
    cuts: _Cuts = dict(BRICS.FindBRICSBonds(chain))
    if not any(frozenset(pair) in backbone and min(pair) // size == 1 for pair in cuts):
        # BRICS leaves this backbone whole, as in vinyl polymers: it keeps its chain ends.
        for left, right in junctions:
            cuts[left, right] = (_end_label(chain, left, right), _end_label(chain, right, left))

    # Each new star carries, as its isotope, the number of its site.
    bonds: list[int] = []
    sites, marks = {}, []
    for (left, right), (left_label, right_label) in cuts.items():
        mark = 2 * len(bonds) + 1
        in_backbone = frozenset((left, right)) in backbone
        sites[mark] = _site(chain, left, right, left_label, right_label), in_backbone
        sites[mark + 1] = _site(chain, right, left, right_label, left_label), in_backbone
        bond = chain.GetBondBetweenAtoms(left, right)
        bonds.append(bond.GetIdx())
        marks.append((mark + 1, mark) if bond.GetBeginAtomIdx() == left else (mark, mark + 1))
    members: list[tuple[int, ...]] = []
    broken = Chem.FragmentOnBonds(chain, bonds, dummyLabels=marks)
    fragments = Chem.GetMolFrags(broken, asMols=True, fragsMolAtomMapping=members)
    for fragment, atoms in zip(fragments, members, strict=True):
        # A charged piece would leave its counter-ion behind.
        usable = Chem.GetFormalCharge(fragment) == 0 and not fragment.HasSubstructMatch(_UNSTABLE)
        stars = _ends(fragment)
        if usable and min(atoms) // size == 1 and all(s.GetIsotope() for s in stars):
            yield from _orient(fragment, {s.GetIdx(): sites[s.GetIsotope()] for s in stars})


def _end_label(chain: Chem.Mol, index: int, neighbour: int) -> str:
    atom = chain.GetAtomWithIdx(index)
    if atom.GetSymbol() == "C" and atom.GetTotalDegree() == 4:
        return METHYLENE_END if atom.GetTotalNumHs() == 2 else ALKYL_END
    order = chain.GetBondBetweenAtoms(index, neighbour).GetBondTypeAsDouble()
    return f"{END}{atom.GetSymbol()}X{atom.GetTotalDegree()}B{order:g}"


def _site(chain: Chem.Mol, index: int, neighbour: int, label: str, partner: str) -> Site:
    atom = chain.GetAtomWithIdx(index)
    heteroatoms = [other.GetIdx() for other in atom.GetNeighbors() if other.GetAtomicNum() > 6]
    saturated = atom.GetSymbol() == "C" and atom.GetTotalDegree() == 4
    return Site(label, partner, saturated and neighbour in heteroatoms and len(heteroatoms) > 1)


def _orient(fragment: Chem.Mol, stars: dict[int, tuple[Site, bool]]) -> Iterator[Piece]:
    """One piece for each way into the fragment."""
    real = [atom for atom in fragment.GetAtoms() if atom.GetAtomicNum() > 1]
    elements = tuple(sorted({atom.GetSymbol() for atom in real}))
    rings = fragment.GetRingInfo().NumRings()
    chain_stars = [index for index, (_, in_backbone) in stars.items() if in_backbone]
    for entry in chain_stars or stars:
        # Ranked with the sites as isotopes, so that a piece has one spelling whatever its source.
        kinds = sorted(set(stars.values()))
        for index, kind in stars.items():
            fragment.GetAtomWithIdx(index).SetAtomMapNum(0)
            fragment.GetAtomWithIdx(index).SetIsotope(
                0 if index == entry else kinds.index(kind) + 1
            )
        ranks = Chem.CanonicalRankAtoms(fragment)
        exits = sorted(stars.keys() - {entry}, key=lambda i: (i not in chain_stars, ranks[i]))
        for number, index in enumerate(exits, start=1):
            fragment.GetAtomWithIdx(index).SetIsotope(0)
            fragment.GetAtomWithIdx(index).SetAtomMapNum(number)
        smiles = Chem.MolToSmiles(fragment, rootedAtAtom=entry).removeprefix("*")
        template = _EXIT.sub(lambda match: f"{{{int(match[1]) - 1}}}", smiles)
        sites = tuple(stars[index][0] for index in exits)
        yield Piece(template, stars[entry][0], sites, bool(chain_stars), len(real), rings, elements)
