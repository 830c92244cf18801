"""RDKit's reading of aromaticity, made independent of spelling and bounded in time."""

import re

from rdkit import Chem, rdBase

# RDKit tries every group of up to six rings in a fused system, which takes hours for large ones.
_MAX_FUSED_RINGS = 24
_BUT_AROMATICITY = Chem.SANITIZE_ALL ^ Chem.SANITIZE_SETAROMATICITY
_STEREO = re.compile(r"[@/\\]")
_RING_NH = Chem.MolFromSmarts("[R;!#6;h]")
_RING_TO_RING = Chem.MolFromSmarts("c=@c")


def parse(smiles: str) -> Chem.Mol | None:
    raw = Chem.MolFromSmiles(smiles, sanitize=False)
    return None if raw is None else finish(raw, smiles)


def finish(raw: Chem.Mol, smiles: str) -> Chem.Mol | None:
    """Complete an unsanitized parse, skipping what the text has no need of."""
    if "[H" in smiles:
        raw = Chem.RemoveHs(raw, updateExplicitCount=True, sanitize=False)
    try:
        mol = sanitized(raw)
    except Chem.MolSanitizeException:
        return None
    if _STEREO.search(smiles):
        Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return mol


def sanitized(mol: Chem.Mol, ring_by_ring: bool = False) -> Chem.Mol:
    """With `ring_by_ring`, electrons are not counted around groups of fused rings."""
    if ring_by_ring or _has_large_fused_system(mol):
        Chem.SanitizeMol(mol, _BUT_AROMATICITY)
        for (index,) in mol.GetSubstructMatches(_RING_NH, maxMatches=mol.GetNumAtoms()):
            atom = mol.GetAtomWithIdx(index)  # once aromatic, its hydrogen is no longer implied
            atom.SetNumExplicitHs(atom.GetTotalNumHs())
            atom.UpdatePropertyCache()
        Chem.SetAromaticity(mol, Chem.AROMATICITY_SIMPLE)
    else:
        Chem.SanitizeMol(mol)
    return _without_ring_to_ring_double_bonds(mol)


def _has_large_fused_system(mol: Chem.Mol) -> bool:
    if mol.GetNumAtoms() < 2 * _MAX_FUSED_RINGS or mol.GetNumBonds() - mol.GetNumAtoms() < 12:
        return False
    mol.UpdatePropertyCache(strict=False)
    saturated = {atom.GetIdx() for atom in mol.GetAtoms() if atom.GetTotalDegree() > 3}
    systems: list[tuple[set[int], int]] = []
    for ring in filter(saturated.isdisjoint, map(set, Chem.GetSSSR(mol))):
        fused = [system for system in systems if system[0] & ring]
        systems = [system for system in systems if not system[0] & ring]
        systems.append((ring.union(*(atoms for atoms, _ in fused)), 1 + sum(n for _, n in fused)))
    return any(rings > _MAX_FUSED_RINGS for _, rings in systems)


def _without_ring_to_ring_double_bonds(mol: Chem.Mol) -> Chem.Mol:
    """RDKit reads some Kekulé forms of biphenylene and its kin as another molecule. Undo that."""
    pairs = mol.GetSubstructMatches(_RING_TO_RING)
    if not pairs:
        return mol
    other = Chem.RWMol(mol)
    for pair in pairs:
        other.GetBondBetweenAtoms(*pair).SetBondType(Chem.BondType.SINGLE)
    with rdBase.BlockLogs():
        try:
            Chem.Kekulize(Chem.Mol(other))
        except Chem.KekulizeException:
            return mol
    other.UpdatePropertyCache()
    return other
