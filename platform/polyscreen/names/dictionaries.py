"""Adding a dictionary's entries to the lexicon. What is there already takes precedence."""

import re
from collections.abc import Iterable

from polyscreen.names.comparison import Profile, conflict
from polyscreen.names.decisions import merge, set_structure
from polyscreen.names.derived import read_unit
from polyscreen.names.kinds import Kind, kind_of
from polyscreen.names.lexicon import Lexicon
from polyscreen.names.reading import MAX_NAME_LENGTH, Name, read_name
from polyscreen.names.records import Cluster, DictionaryEntry, Method, Structure

_STEREO = re.compile(r"[@/\\]")


def add_entries(
    lexicon: Lexicon,
    entries: Iterable[DictionaryEntry],
    source: str,
    *,
    trusted: bool,
) -> None:
    """Each name of a dictionary that is not trusted is checked against its entry first."""
    named = [
        (names, entry.psmiles)
        for entry in entries
        if (names := [read_name(n) for n in entry.names if 0 < len(n.strip()) <= MAX_NAME_LENGTH])
    ]
    refused: list[str] = []
    # Parents come before their forms.
    for names, unit in sorted(named, key=lambda entry: bool(entry[0][0].form)):
        main = names[0]
        structure = read_unit(unit, source) if unit else None
        if not trusted:
            main, structure = _checked(lexicon, names, structure)
        home = _home(lexicon, main, names, structure, source, trusted)
        for name in names:
            if not trusted and not _fits(lexicon, name, main, home):
                refused.append(name.text)
            elif name.form in ("", main.form) or (trusted and main.form):
                _add_name(lexicon, name, home, source)
            else:
                _add_form(lexicon, name, home, source)
    lexicon.place(refused)


def _checked(
    lexicon: Lexicon, names: list[Name], structure: Structure | None
) -> tuple[Name, Structure | None]:
    """The entry's first full name, and its structure unless that name speaks against it."""
    main = next((name for name in names if not name.is_code), names[0])
    if kind_of(main.text) is not Kind.HOMOPOLYMER and "+alt+" not in main.key:
        return main, None
    derived = lexicon.structure_of(main)
    if derived and structure and derived.psmiles != structure.psmiles:
        return main, None  # one of the two is wrong, and nothing says which
    return main, structure or derived


def _home(
    lexicon: Lexicon,
    main: Name,
    names: list[Name],
    structure: Structure | None,
    source: str,
    trusted: bool,
) -> Cluster:
    """The entry's cluster: one that has its main name already, or else a new one."""
    plain = read_name(main.tidy) if main.form else main
    known = lexicon.matches(plain)
    if not known and not trusted and structure and not main.form:
        # Equal structures alone prove little, but with a name in common they are one polymer.
        same = lexicon.with_structure(structure.psmiles)
        if same and any(same.id in lexicon.matches(name) for name in names):
            known = [same.id]
    if len(known) == 1:
        cluster = lexicon.clusters[known[0]]
    else:
        cluster = lexicon.start_cluster(plain, None)
        if main.form and structure:
            set_structure(lexicon, cluster.id, read_unit(_STEREO.sub("", structure.unit), source))
    if main.form:
        _add_name(lexicon, plain, cluster, source)
        cluster = lexicon.form_of(cluster.id, main)
    if not cluster.source and not cluster.decided:
        lexicon.put_cluster(cluster._replace(source=source))
        set_structure(lexicon, cluster.id, structure or cluster.structure)
    return lexicon.clusters[cluster.id]


def _fits(lexicon: Lexicon, name: Name, main: Name, home: Cluster) -> bool:
    if name.is_code or name.key == main.key:
        return True
    root = lexicon.root(home.id)
    ours = lexicon.structure_of(read_name(name.tidy))
    return kind_of(name.text) is not Kind.NOT_POLYMER and not conflict(
        _profile(name, ours), _profile(main, root.structure)
    )


def _profile(name: Name, structure: Structure | None) -> Profile:
    psmiles = structure.psmiles if structure else None
    return Profile(name.key, [name.text], [name.spelling], 0, 1, psmiles)


def _add_form(lexicon: Lexicon, name: Name, home: Cluster, source: str) -> None:
    """A form that the entry lumps with its polymer gets a cluster under it."""
    plain = read_name(name.tidy)
    _add_name(lexicon, plain, lexicon.root(home.id), source)
    if len(parents := lexicon.matches(plain)) == 1:
        _add_name(lexicon, name, lexicon.form_of(parents[0], name), source)


def _add_name(lexicon: Lexicon, name: Name, home: Cluster, source: str) -> None:
    cluster_id = home.id
    entry = lexicon.entries.get(name.text)
    known = list(entry.cluster_ids) if entry else lexicon.matches(name)
    others = [lexicon.clusters[i] for i in known if i != cluster_id]

    if not others or (entry and entry.method is Method.USER):
        meanings = known or [cluster_id]
    elif len(known) == 1 and _is_loose(others[0]) and not home.decided and not name.is_code:
        merge(lexicon, others[0].id, cluster_id, Method.DICTIONARY)
        meanings = [cluster_id]
    elif name.is_code and len(known) == 1 and _is_loose(others[0]):
        meanings = [cluster_id]
    elif all(other.source == source and not other.decided for other in others) and name.is_code:
        meanings = sorted({*known, cluster_id})
        if len(roots := {lexicon.root(i).id for i in meanings}) == 1:
            meanings = list(roots)
    else:
        meanings = known
    if entry is None:
        lexicon.add(
            name, Method.DICTIONARY if cluster_id in meanings else Method.SPELLING, meanings
        )
    elif meanings != known or (entry.method is Method.NEW and not others):
        lexicon.put_entry(entry._replace(cluster_ids=tuple(meanings), method=Method.DICTIONARY))


def _is_loose(cluster: Cluster) -> bool:
    """Started by a name that nothing was known of, and left alone since."""
    return not (cluster.source or cluster.structure or cluster.decided or cluster.parent_id)
