"""The canonical form of a homopolymer: the database's key and the encoder's input."""

from rdkit import Chem

from polyscreen.chemistry.notation import HEAD, TAIL, Unit, read_unit

CANONICAL_VERSION = 1

_ELEMENT_RANK = {7: -3, 8: -2, 16: -1, 6: 200}


def canonicalize(psmiles: str) -> str:
    """The one spelling of the polymer that `psmiles` repeats into."""
    unit = read_unit(psmiles)
    mol = unit.mol
    path = Chem.GetShortestPath(mol, unit.head, unit.tail)
    cuts = []
    for i in range(len(path) - 1):
        bond = mol.GetBondBetweenAtoms(path[i], path[i + 1])
        if not bond.IsInRing():
            cuts.append((i, bond.GetBondTypeAsDouble()))
    n = len(cuts) - 1

    def label(index):
        atom = mol.GetAtomWithIdx(index)
        z = atom.GetAtomicNum()
        return _ELEMENT_RANK.get(z, z), atom.GetTotalNumHs(), atom.GetIsAromatic(), atom.GetDegree()

    blocks = []
    for (i, before), (j, after) in zip(cuts, cuts[1:]):
        first = label(path[i + 1])
        last = first if j == i + 1 else label(path[j])
        blocks.append((first, last, j - i, before, after))
    forward = _keys(blocks)
    backward = _keys([(b, a, size, y, x) for a, b, size, x, y in reversed(blocks)])
    for period in range(1, n // 2 + 1):
        if n % period or forward[period:] != forward[:-period]:
            continue
        k = n // period
        if any(count % k for count in unit.companions.values()):
            continue
        bonds = [mol.GetBondBetweenAtoms(path[i], path[i + 1]) for i, _ in cuts[period:n:period]]
        labels = [
            (HEAD, TAIL) if b.GetBeginAtomIdx() == path[i] else (TAIL, HEAD)
            for b, (i, _) in zip(bonds, cuts[period:n:period])
        ]
        pieces = set(Chem.MolToSmiles(Chem.FragmentOnBonds(mol, [b.GetIdx() for b in bonds], dummyLabels=labels)).split("."))
        if len(pieces) == 1:
            rest = [c for c, count in unit.companions.items() for _ in range(count // k)]
            return canonicalize(".".join([*pieces, *rest]))
    lowest = min(min(forward), min(backward))
    options = [
        (keys[i:] + keys[:i], i if keys is forward else -i % n, keys is forward)
        for keys in (forward, backward)
        for i in range(n)
        if keys[i] == lowest
    ]
    best = min(options)[0]
    text = min(_write(unit, path, cuts[i][0], ahead) for keys, i, ahead in options if keys == best)
    return ".".join([text, *sorted(unit.companions.elements())])


def _keys(blocks):
    keys = []
    _, tail, tail_size, tail_order, _ = blocks[-1]
    for head, last, size, before, after in blocks:
        vinylic = (size == 1 and after > 1) or (tail_size == 1 and tail_order > 1)
        keys.append((before, vinylic, head[0], tail[1:], tail[0], head[3], head[2], head[1], size))
        tail, tail_size, tail_order = last, size, before
    return keys


def _write(unit: Unit, path, i, ahead):
    mol = Chem.RWMol(unit.mol)
    head, tail = unit.head, unit.tail
    if i:
        joint = mol.GetBondBetweenAtoms(head, path[1]).GetBondType()
        cut = mol.GetBondBetweenAtoms(path[i], path[i + 1]).GetBondType()
        mol.RemoveBond(head, path[1])
        mol.RemoveBond(tail, path[-2])
        mol.RemoveBond(path[i], path[i + 1])
        mol.AddBond(path[-2], path[1], joint)
        mol.AddBond(head, path[i + 1], cut)
        mol.AddBond(path[i], tail, cut)
    if not ahead:
        head, tail = tail, head
    mol.GetAtomWithIdx(head).SetIsotope(HEAD)
    mol.GetAtomWithIdx(tail).SetIsotope(TAIL)
    return Chem.MolToSmiles(mol, rootedAtAtom=head).replace("[1*]", "[*]").replace("[2*]", "[*]")
