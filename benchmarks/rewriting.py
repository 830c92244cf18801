"""Other spellings of a polymer, and a test of sameness, that share no code with the product."""

import re
from itertools import combinations, product
from math import lcm

from rdkit import Chem, rdBase

LETTERS = {"[e]": "[1*]", "[d]": "[3*]", "[t]": "[2*]", "[g]": "[4*]"}
STAR = r"\[\d*\*(?::\d+)?\]|\*"


def parse(psmiles):
    """The chain with heads 1 (and 3) and tails 2 (and 4), and the other molecules."""
    numbers = iter(("[1*]", "[2*]"))
    text = re.sub(STAR, lambda _: next(numbers), psmiles)
    for letter, numbered in LETTERS.items():
        text = text.replace(letter, numbered)
    parts = Chem.GetMolFrags(Chem.MolFromSmiles(text), asMols=True)
    chain = next(part for part in parts if ends_of(part))
    return chain, [Chem.MolToSmiles(part) for part in parts if part is not chain]


def ends_of(mol):
    return {a.GetIsotope(): a.GetIdx() for a in mol.GetAtoms() if a.GetAtomicNum() == 0}


def repeated(unit, times, closed=False):
    """Joined by RDKit's molzip, in Kekulé form. Atoms remember their copy and their index."""
    whole = Chem.Mol()
    for copy in range(times):
        mol = Chem.Mol(unit)
        Chem.Kekulize(mol, clearAromaticFlags=True)
        for atom in mol.GetAtoms():
            atom.SetIntProp("copy", copy)
            atom.SetIntProp("index", atom.GetIdx())
        for bond in mol.GetBonds():
            bond.SetBondDir(Chem.BondDir.NONE)
            bond.SetStereo(Chem.BondStereo.STEREONONE)  # molzip garbles it; see below
        for number, end in ends_of(mol).items():
            joint = copy + (number in (2, 4))
            if closed or 0 < joint < times:
                mol.GetAtomWithIdx(end).SetAtomMapNum(1 + 2 * (joint % times) + (number > 2))
        whole = Chem.CombineMols(whole, mol)
    whole = Chem.molzip(whole)
    Chem.SanitizeMol(whole, Chem.SANITIZE_ALL ^ Chem.SANITIZE_SETAROMATICITY)
    place, ends = _places(whole), ends_of(unit)
    for bond, copy in product([b for b in unit.GetBonds() if b.GetStereo()], range(times)):
        atoms = [place[copy, i] for i in (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())]
        references = []
        for i in bond.GetStereoAtoms():
            if (copy, i) in place:
                references.append(place[copy, i])
            else:
                number = unit.GetAtomWithIdx(i).GetIsotope()
                step = -1 if number % 2 else 1
                (across,) = unit.GetAtomWithIdx(ends[number - step]).GetNeighbors()
                references.append(place[(copy + step) % times, across.GetIdx()])
        new = whole.GetBondBetweenAtoms(*atoms)
        new.SetStereoAtoms(*references[:: 1 if new.GetBeginAtomIdx() == atoms[0] else -1])
        cis = bond.GetStereo() in (Chem.BondStereo.STEREOZ, Chem.BondStereo.STEREOCIS)
        new.SetStereo(Chem.BondStereo.STEREOCIS if cis else Chem.BondStereo.STEREOTRANS)
    Chem.SetDoubleBondNeighborDirections(whole)
    return whole


def _places(mol):
    return {(a.GetIntProp("copy"), a.GetIntProp("index")): a.GetIdx() for a in mol.GetAtoms()}


def rewrite(psmiles, rng):
    """The same polymer, with a random multiple, window, direction, atom order and spelling."""
    unit, others = parse(psmiles)
    times = rng.choice([1, 1, 2, 3] if unit.GetNumAtoms() < 120 else [1])
    window = _random_window(unit, times, rng)
    if window is None:
        window, times = unit, 1
    ends = ends_of(window)
    swaps = rng.choice([0, 1] if len(ends) == 2 else [0, 1, 2, 3])  # direction, and strand
    for number, end in ends.items():
        window.GetAtomWithIdx(end).SetIsotope(((number - 1) ^ swaps) + 1)
    window = Chem.MolFromSmiles(Chem.MolToSmiles(window))
    if rng.random() < 0.2:
        window = Chem.AddHs(window)
    order = rng.sample(range(window.GetNumAtoms()), window.GetNumAtoms())
    window = Chem.RenumberAtoms(window, order)
    text = Chem.MolToSmiles(window, canonical=False, kekuleSmiles=rng.random() < 0.4)
    if len(ends) == 4:
        for letter, numbered in LETTERS.items():
            text = text.replace(numbered, letter)
    else:
        text = re.sub(STAR, lambda _: rng.choice(["*", "[*]", "[*:1]", "[*:7]", "[16*]"]), text)
    parts = [text, *others * times]
    return ".".join(rng.sample(parts, len(parts)))


def _random_window(unit, times, rng):
    chain = repeated(unit, times + 3)
    ends = ends_of(chain)
    strands = len(ends) // 2
    place = _places(chain)
    origin = {index: key for key, index in place.items()}
    if strands == 1:
        path = Chem.GetShortestPath(chain, ends[1], ends[2])
        bonds = [chain.GetBondBetweenAtoms(*path[i : i + 2]) for i in range(len(path) - 1)]
        options = [(b,) for b in bonds if not b.IsInRing()]
    else:
        rings = chain.GetRingInfo().BondRings()
        pairs = sorted({pair for ring in rings for pair in combinations(ring, 2)})
        options = [tuple(map(chain.GetBondWithIdx, pair)) for pair in pairs]
    options = [
        [(b.GetBeginAtomIdx(), b.GetEndAtomIdx()) for b in cut]
        for cut in options
        if all(min(origin[b.GetBeginAtomIdx()], origin[b.GetEndAtomIdx()])[0] == 1 for b in cut)
        and not any(b.GetStereo() for b in cut)
    ]
    for cut in rng.sample(options, len(options)):
        before = _reachable(chain, ends[1], cut)
        if ends[2] in before or any((a in before) == (b in before) for a, b in cut):
            continue
        cut = [(a, b) if a in before else (b, a) for a, b in cut]
        later = [tuple(place[origin[i][0] + times, origin[i][1]] for i in bond) for bond in cut]
        bonds = [chain.GetBondBetweenAtoms(*bond) for bond in cut + later]
        labels = [
            (2 * (i % strands) + 1, 2 * (i % strands) + 2)[:: 1 if b.GetBeginAtomIdx() == a else -1]
            for i, (b, (a, _)) in enumerate(zip(bonds, cut + later, strict=True))
        ]
        pieces = Chem.FragmentOnBonds(chain, [b.GetIdx() for b in bonds], dummyLabels=labels)
        members = []
        parts = Chem.GetMolFrags(pieces, asMols=True, fragsMolAtomMapping=members)
        window = next(p for p, atoms in zip(parts, members, strict=True) if cut[0][1] in atoms)
        # Some windows come apart, or gain or lose a cis or trans mark when they are written.
        written = Chem.MolFromSmiles(Chem.MolToSmiles(window))
        if len(ends_of(window)) == len(ends) and _marks(written) == times * _marks(unit):
            return window
    return None


def _marks(mol):
    return sum(bool(bond.GetStereo()) for bond in mol.GetBonds())


def _reachable(mol, start, cut):
    seen, stack = {start}, [start]
    while stack:
        a = stack.pop()
        for b in (atom.GetIdx() for atom in mol.GetAtomWithIdx(a).GetNeighbors()):
            if b not in seen and (a, b) not in cut and (b, a) not in cut:
                seen.add(b)
                stack.append(b)
    return seen


def same_polymer(a, b):
    """Whether loops of equal size have the same InChI. None if they are too large for InChI."""
    units = [parse(text) for text in (a, b)]
    sizes = [mol.GetNumAtoms() - len(ends_of(mol)) for mol, _ in units]
    # An even number of units, so that a ladder's strands never cross, and no small ring.
    spans = [len(Chem.GetShortestPath(m, ends_of(m)[1], ends_of(m)[2])) - 2 for m, _ in units]
    total = 2 * lcm(*sizes)
    while min(span * total // size for span, size in zip(spans, sizes, strict=True)) < 10:
        total += 2 * lcm(*sizes)
    if total > 1000:
        return None
    loops = []
    for (mol, others), size in zip(units, sizes, strict=True):
        with rdBase.BlockLogs():
            loop = repeated(mol, total // size, closed=True)
            inchi = Chem.MolToInchi(Chem.MolFromSmiles(Chem.MolToSmiles(loop)), "/FixedH /RecMet")
        if not inchi:
            return None
        loops.append((inchi, sorted(others * (total // size))))
    return loops[0] == loops[1]
