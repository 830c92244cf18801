"""Finding the polymer that a name stands for, and keeping the stored names up to date."""

import contextlib
import functools
import hashlib
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from polyscreen.errors import InvalidPolymer
from polyscreen.names import derived
from polyscreen.names.copolymers import COPOLYMERS
from polyscreen.names.derived import read_unit
from polyscreen.names.dictionaries import add_catalogue, add_published
from polyscreen.names.kinds import Kind
from polyscreen.names.lexicon import Lexicon
from polyscreen.names.reading import Name, read_name
from polyscreen.names.records import Cluster, DictionaryEntry, Entry, Resolution, Status, Structure
from polyscreen.names.rules import NOT_A_CODE, STAGES, Rule
from polyscreen.names.vocabulary import WORDS
from polyscreen.services.programs import program
from polyscreen.sources.catalogue import catalogue
from polyscreen.store import keys
from polyscreen.store import names as stored
from polyscreen.store.connection import Connection
from polyscreen.store.names import decisions

if TYPE_CHECKING:
    from polyscreen.names.scorer import Scorer
    from polyscreen.names.suggestions import Suggestion

WORTH_A_REVIEW = 0.25
REVIEWS_PER_NAME = 2
UNCONFIRMED = 0.5  # the score of a link that only a published dictionary claims

_remembered: dict[str, Lexicon] = {}  # the last one read, by its version
_remembered_lock = threading.Lock()


def derive(name: str) -> Structure | None:
    """A structure from the name alone. Only names with "poly" need Java, and so install it."""
    return derived.derive(name, _java() if "poly" in read_name(name).tidy.lower() else "java")


@functools.cache
def _java() -> str:
    return shutil.which("java") or str(program("java"))


def unit_of_name(db: Connection | None, name: str) -> str | None:
    """The monomer's unit as written, or None if the name is unknown. Nothing is stored.

    With no database, the names are the catalogue's.
    """
    version = stored.version(db) if db else "catalogue"
    with _remembered_lock:
        if version not in _remembered:
            lexicon = Lexicon(*stored.read_all(db), derive) if db else _with_catalogue(Lexicon())
            _remembered.clear()
            _remembered[version] = lexicon
        found = _remembered[version].look_up(name)
    explains = found.status is not Status.UNKNOWN or found.kind in (Kind.CLASS, Kind.COPOLYMER)
    if found.problem and explains:
        raise InvalidPolymer(found.problem)
    return found.unit


@dataclass
class Edit:
    """All the names in memory, and what they were when last read or saved."""

    db: Connection
    lexicon: Lexicon
    clusters: dict[int, Cluster] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)

    def changes(self) -> tuple[list[Cluster], list[Entry]]:
        return (
            [new for new in self.lexicon.clusters.values() if self.clusters.get(new.id) != new],
            [new for new in self.lexicon.entries.values() if self.entries.get(new.name) != new],
        )

    def save(self) -> None:
        clusters, entries = self.changes()
        if clusters or entries:
            for cluster_id, label in stored.write(self.db, clusters, entries):
                self.lexicon.put_cluster(self.lexicon.clusters[cluster_id]._replace(label=label))
        self.clusters, self.entries = dict(self.lexicon.clusters), dict(self.lexicon.entries)


@contextlib.contextmanager
def editing(db: Connection) -> Iterator[Edit]:
    """What the block does to the lexicon is stored with the rest of its transaction."""
    from polyscreen.chemistry.canonical import CANONICAL_VERSION

    with db.transaction():
        keys.hold_for_writing(db, CANONICAL_VERSION)
        stored.hold_names(db)
        lexicon = Lexicon(*stored.read_all(db), derive)
        edit = Edit(db, lexicon, dict(lexicon.clusters), dict(lexicon.entries))
        _follow_release(edit)
        yield edit
        edit.save()


def _follow_release(edit: Edit) -> None:
    """Bring the stored rules, keys and catalogue names up to this release's."""
    stages = {**STAGES, "not_a_code": (Rule(NOT_A_CODE),)}
    digest = hashlib.sha256(repr((stages, sorted(WORDS), _shipped_names())).encode()).hexdigest()
    if digest != stored.rules_digest(edit.db):
        stored.write_rules(edit.db, stages, WORDS, digest)
        for entry in list(edit.lexicon.entries.values()):
            name = read_name(entry.name)
            edit.lexicon.put_entry(
                entry._replace(spelling=name.spelling, key=name.key, form=name.form)
            )
        _with_catalogue(edit.lexicon)
        edit.save()


def _shipped_names() -> list[DictionaryEntry]:
    entries = [DictionaryEntry((e.name, *e.aliases), e.psmiles) for e in catalogue()]
    return entries + [DictionaryEntry(names, None) for names in COPOLYMERS]


def _with_catalogue(lexicon: Lexicon) -> Lexicon:
    lexicon.derive = lambda name: None  # the first run must not wait for Java
    add_catalogue(lexicon, _shipped_names(), "catalogue")
    lexicon.derive = derive
    return lexicon


def add_catalogue_names(db: Connection) -> None:
    with editing(db):
        pass


def add_dictionary(db: Connection, entries: Iterable[DictionaryEntry], source: str) -> int:
    """Store a published dictionary, and say how many names were new."""
    with editing(db) as edit:
        before = len(edit.lexicon.entries)
        doubts = add_published(edit.lexicon, entries, source)
        edit.save()
        decisions.add_reviews(db, [(a, b, UNCONFIRMED) for a, b in doubts if a != b])
        return len(edit.lexicon.entries) - before


def rekey_names(db: Connection) -> None:
    """Recompute the canonical strings that names are linked to."""
    with editing(db) as edit:
        for cluster in list(edit.lexicon.clusters.values()):
            if cluster.structure:
                structure = read_unit(cluster.structure.unit, cluster.structure.derivation)
                edit.lexicon.put_cluster(cluster._replace(structure=structure))


def place_names(
    db: Connection, texts: Sequence[str], may_start: Callable[[Name], bool] = lambda name: True
) -> list[Resolution]:
    """Resolve and store names. A new one starts a cluster, and is queued if it is doubtful."""
    with editing(db) as edit:
        edit.lexicon.place(texts, may_start)
        new = [cluster for cluster in edit.changes()[0] if cluster.id not in edit.clusters]
        started = {cluster.id for cluster in new if not cluster.parent_id and not cluster.structure}
        edit.save()
        if started:
            from polyscreen.names.suggestions import suggest

            queue_for_review(db, suggest(edit.lexicon, started, scorer_in_use(db)), started)
        return with_suggestions(edit, [edit.lexicon.resolution(text) for text in texts])


def scorer_in_use(db: Connection) -> "Scorer":
    from polyscreen.names.scorer import Scorer

    files = stored.model_files(db)
    return Scorer.from_files(files) if files else Scorer.load()


def queue_for_review(
    db: Connection, suggestions: Iterable["Suggestion"], doubtful: Collection[int]
) -> None:
    best: dict[int, dict[int, float]] = {}
    for name, other, score in sorted(suggestions, key=lambda suggestion: -suggestion.score):
        if score < WORTH_A_REVIEW:
            break
        if (
            other.cluster in doubtful
            and not name.is_code
            and other.cluster_size < name.cluster_size
        ):
            name, other = other, name
        if len(asked := best.setdefault(name.cluster, {})) < REVIEWS_PER_NAME:
            asked.setdefault(other.cluster, score)
    decisions.add_reviews(
        db, [(cluster, *link) for cluster, asked in best.items() for link in asked.items()]
    )


def with_suggestions(edit: Edit, resolutions: list[Resolution]) -> list[Resolution]:
    """Give each unknown name the suggestions that wait for review as its candidates."""
    unknown = {
        found.name: edit.lexicon.root(found.cluster_id).id
        for found in resolutions
        if found.cluster_id and found.status is Status.UNKNOWN
    }
    labels: dict[int | None, tuple[str, ...]] = {}
    for cluster_id, label in decisions.suggestions_for(edit.db, set(unknown.values())):
        labels[cluster_id] = (*labels.get(cluster_id, ()), label)
    return [
        found._replace(candidates=labels.get(unknown.get(found.name), found.candidates))
        for found in resolutions
    ]
