"""Looking for a pattern in a polymer, across the boundary of its repeat unit."""

import re
from difflib import get_close_matches

from rdkit import Chem, rdBase

from polyscreen.chemistry.chain import Chain, chain_of
from polyscreen.chemistry.copolymer import comonomers
from polyscreen.chemistry.notation import quoted, read_unit
from polyscreen.chemistry.perception import parse
from polyscreen.chemistry.screen import pattern_bits, to_bytes
from polyscreen.errors import InvalidInput

MAX_PATTERN_CHARACTERS = 500

# RDKit calls many fused imides and lactones aromatic, hence the atomic numbers.
GROUPS = {
    "alkene": "C=C",
    "alkyne": "C#C",
    "amide": "[#6X3;H1,$(*[#6])](=O)[#7X3;!$(*([#6]=O)[#6]=O)]",
    "amine": "[NX3;!$(N[#6,S,P]=[O,S,N]);!$(N~[!#6;!#1])][#6]",
    "anhydride": "O=[#6][#8X2][#6]=O",
    "aromatic_ring": "a",
    "azo": "[#6]N=N[#6]",
    "benzene": "c1ccccc1",
    "carbonate": "[#6]OC(=O)O[#6]",
    "carboxylic_acid": "[#6]C(=O)[OX2H]",
    "ester": "[#6X3;H1,$(*[#6])](=O)[#8X2][#6;!$(*=O)]",
    "ether": "[#6;!$(*=[O,S])][#8X2;!$(o1aaaa1)][#6;!$(*=[O,S])]",
    "furan": "o1cccc1",
    "hydroxyl": "[OX2H][#6;!$(*=O)]",
    "imide": "O=[#6][#7X3][#6]=O",
    "imine": "[#6X3]=[NX2;!$(N[!#6])]",
    "ketone": "[#6][#6X3](=O)[#6]",
    "nitrile": "C#N",
    "nitro": "[N+](=O)[O-]",
    "phosphazene": "P=N",
    "siloxane": "[Si]O[Si]",
    "sulfide": "[#6][SX2][#6]",
    "sulfonate": "[#6]S(=O)(=O)O",
    "sulfone": "[#6][#16X4](=O)(=O)[#6]",
    "thiophene": "s1cccc1",
    "trifluoromethyl": "C(F)(F)F",
    "urea": "[NX3]C(=O)[NX3]",
    "urethane": "[NX3]C(=O)O[#6]",
}
GROUP_SPAN = 6
"""More backbone atoms in a row than any group is judged by."""

# Counts a pattern's atoms from above, those of its recursive parts too.
_ATOM = re.compile(r"[A-Za-z*]|#\d")
_SYMBOLS = {"6": "C", "7": "N", "8": "O", "16": "S"}


class Substructure:
    """A SMARTS pattern or a named group. Every polymer that holds it has the bits of `screen`.

    With `backbone_only`, a match must lie in the backbone, apart from lone atoms bonded to it,
    such as a carbonyl's oxygen.
    """

    def __init__(self, smarts_or_group: str, backbone_only: bool = False) -> None:
        text = smarts_or_group.strip()
        name = re.sub(r"[\s-]+", "_", text.lower())
        self.group = name if name in GROUPS else None
        self.smarts = GROUPS.get(name, text)
        self.backbone_only = backbone_only
        self._pattern = _read_pattern(self.smarts)
        atoms = len(_ATOM.findall(self.smarts)) if "$" in text else self._pattern.GetNumAtoms()
        self._span = GROUP_SPAN if self.group else atoms + 1
        self.bits = pattern_bits(self._pattern)
        self.screen = to_bytes(self.bits)

    def matches(self, psmiles_key: str) -> bool:
        """Whether a homopolymer or copolymer, given by its key, holds the pattern."""
        chain = chain_of([read_unit(unit) for unit, _ in comonomers(psmiles_key)], self._span)
        anywhere, in_backbone = self.locate(chain)
        return in_backbone if self.backbone_only else anywhere

    def locate(self, chain: Chain) -> tuple[bool, bool]:
        """Whether the pattern is anywhere in a chain, and whether it is in the backbone."""
        mol, chiral = chain.mol, self.group is None
        first = mol.GetSubstructMatch(self._pattern, useChirality=chiral)
        if not first:
            return False, False
        has_margin = len(chain.core) < mol.GetNumAtoms()
        if not has_margin and chain.in_backbone(first):
            return True, True
        found = mol.GetSubstructMatches(self._pattern, useChirality=chiral, maxMatches=100_000)
        if has_margin:
            found = list(filter(set(chain.core).issuperset, found))
        return bool(found), any(map(chain.in_backbone, found))


def _read_pattern(smarts: str) -> Chem.Mol:
    if len(smarts) > MAX_PATTERN_CHARACTERS:
        raise InvalidInput(f"a pattern may have up to {MAX_PATTERN_CHARACTERS} characters")
    pattern = None
    if re.fullmatch(r"[!-~]+", smarts):
        with rdBase.BlockLogs():
            pattern = Chem.MolFromSmarts(_with_aromatic_rings(smarts), mergeHs=True)
    if pattern is None:
        close = get_close_matches(smarts.lower(), GROUPS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The groups are {', '.join(GROUPS)}."
        raise InvalidInput(f"{quoted(smarts)} is neither SMARTS nor a named group. {hint}")
    if len(Chem.GetMolFrags(pattern)) > 1:
        raise InvalidInput(f"{quoted(smarts)} has separate parts; give each as its own pattern")
    return pattern


def _with_aromatic_rings(smarts: str) -> str:
    """Rings drawn with alternating double bonds, which would match nothing, as aromatic ones."""
    smiles = re.sub(r"\[#(6|7|8|16)\]", lambda atom: _SYMBOLS[atom[1]], smarts)
    raw = None if set(smiles) & set("*:~") else Chem.MolFromSmiles(smiles, sanitize=False)
    drawn = None if raw is None or raw.GetAromaticAtoms() else parse(smiles)
    if drawn is None or not drawn.GetAromaticAtoms():
        return smarts
    aromatic = str(Chem.MolToSmiles(drawn))
    return aromatic if "H" in smarts else aromatic.replace("[nH]", "n")
