"""Giving a repeat unit the stereochemistry that its name states."""

import re
from itertools import pairwise

from rdkit import Chem
from rdkit.Chem import rdCIPLabeler

from polyscreen.chemistry.canonical import canonicalize

# Forms whose unit is written as the parent's.
_UNMARKED = ("DL", "atactic", "regioregular", "regiorandom", "density", "weight")
_FISCHER = {
    "L": Chem.MolFromSmarts("[N,O][C@@H]([CX4])C=O"),
    "D": Chem.MolFromSmarts("[N,O][C@H]([CX4])C=O"),
}
_GEOMETRY = {"cis": Chem.BondStereo.STEREOCIS, "trans": Chem.BondStereo.STEREOTRANS}
_HANDS = (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW)


def with_form(unit: Chem.Mol, form: str) -> str | None:
    """The unit's PSMILES, or None unless the form points to exactly one stereoisomer."""
    form = " ".join(word for word in form.split() if word != "cyclic")  # a ring has the same unit
    if not form or (" " not in form and form.endswith(_UNMARKED)):
        return _write(unit)
    # With its ends told apart, RDKit sees the stereocentre of a vinyl unit.
    ends = [atom for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0]
    for label, end in enumerate(ends, start=1):
        end.SetIsotope(label)
    if form in _GEOMETRY:
        return _with_geometry(unit, [end.GetIdx() for end in ends], _GEOMETRY[form])
    centres = Chem.FindMolChiralCenters(unit, includeUnassigned=True, useLegacyImplementation=False)
    if len(centres) != 1:
        return None
    fitting = {}
    for hand in _HANDS:
        centre = unit.GetAtomWithIdx(centres[0][0])
        centre.SetChiralTag(hand)
        rdCIPLabeler.AssignCIPLabels(unit)
        # Next to a chain end, the ranking would depend on the next unit.
        inside = all(atom.GetAtomicNum() for atom in centre.GetNeighbors())
        if (
            form == "isotactic"
            or (inside and centre.GetPropsAsDict(includePrivate=True).get("_CIPCode") == form)
            or (form in _FISCHER and unit.HasSubstructMatch(_FISCHER[form], useChirality=True))
        ):
            fitting[canonicalize(_write(unit))] = _write(unit)
    return fitting.popitem()[1] if len(fitting) == 1 else None


def _with_geometry(unit: Chem.Mol, ends: list[int], geometry: Chem.BondStereo) -> str | None:
    path = Chem.GetShortestPath(unit, *ends)
    bonds = [unit.GetBondBetweenAtoms(*pair) for pair in pairwise(path)]
    doubles = [
        position
        for position, bond in enumerate(bonds)
        if bond.GetBondType() == Chem.BondType.DOUBLE and not bond.IsInRing()
    ]
    if len(doubles) != 1 or not 0 < doubles[0] < len(bonds) - 1:
        return None
    before, left, _, after = path[doubles[0] - 1 : doubles[0] + 3]
    bond = bonds[doubles[0]]
    bond.SetStereoAtoms(*((before, after) if bond.GetBeginAtomIdx() == left else (after, before)))
    bond.SetStereo(geometry)
    Chem.SetDoubleBondNeighborDirections(unit)
    return _write(unit)


def _write(unit: Chem.Mol) -> str:
    head = next(atom.GetIdx() for atom in unit.GetAtoms() if atom.GetAtomicNum() == 0)
    return re.sub(r"\[\d*\*(?::\d+)?]|\*", "[*]", Chem.MolToSmiles(unit, rootedAtAtom=head))
