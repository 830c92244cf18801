"""A user's decisions about names. Each is recorded, and can be undone."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polyscreen.chemistry.polymer import parse_polymer
from polyscreen.errors import InvalidInput
from polyscreen.names import decisions
from polyscreen.names.lexicon import Lexicon
from polyscreen.names.reading import read_name
from polyscreen.names.records import Cluster, Entry, Structure
from polyscreen.screening.names import Edit, editing
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.store import names as stored
from polyscreen.store.names import decisions as journal


@dataclass
class _Outcome:
    description: str
    number: int = 0

    def __str__(self) -> str:
        return f"{self.description}. `polyscreen names undo {self.number}` takes it back."


@contextlib.contextmanager
def _deciding(edit: Edit, description: str, review: int | None = None) -> Iterator[_Outcome]:
    edit.save()
    outcome = _Outcome(description)
    yield outcome
    clusters, entries = edit.changes()
    before = journal.Decision(
        outcome.description,
        [edit.clusters[cluster.id] for cluster in clusters if cluster.id in edit.clusters],
        [edit.entries[entry.name] for entry in entries],
        max(entry.id for entry in edit.entries.values()),
    )
    touched = {c.id for c in clusters} | {i for entry in entries for i in entry.cluster_ids}
    outcome.number = journal.record(edit.db, before, touched, review)


def merge_names(workspace: Workspace, first: str, second: str) -> str:
    """Declare that two names, or cluster ids, are one polymer."""
    with editing(workspace.db) as edit:
        one, other = (_entry(edit.lexicon, text) for text in (first, second))
        if len(other.cluster_ids) > 1:
            one, other = other, one
        if len(other.cluster_ids) > 1:
            raise InvalidInput(edit.lexicon.resolution(other.name).problem)
        target = edit.lexicon.clusters[other.cluster_ids[0]]
        with _deciding(edit, f"'{one.name}' now means '{target.label}'") as outcome:
            if len(one.cluster_ids) > 1:
                decisions.settle(edit.lexicon, one, target.id)
            else:
                source = edit.lexicon.clusters[one.cluster_ids[0]]
                outcome.description = _merge(edit.lexicon, source, target)
    return str(outcome)


def _merge(lexicon: Lexicon, first: Cluster, second: Cluster) -> str:
    source, target = decisions.merge_for_user(lexicon, first, second)
    description = f"Merged '{source.label}' into '{target.label}'"
    if source.structure and target.structure and source.structure[0] != target.structure[0]:
        description += (
            f", although their structures differ: its names now stand for "
            f"{target.structure.psmiles}, not {source.structure.psmiles}"
        )
    return description


def split_names(workspace: Workspace, texts: Sequence[str], psmiles: str | None = None) -> str:
    """Declare that these names are another polymer than the rest of their cluster."""
    structure = Structure(parse_polymer(psmiles).psmiles, psmiles, "user") if psmiles else None
    with editing(workspace.db) as edit:
        entries = [_entry(edit.lexicon, text) for text in texts]
        listed = ", ".join(f"'{entry.name}'" for entry in entries)
        label = edit.lexicon.clusters[entries[0].cluster_ids[0]].label
        with _deciding(edit, f"Split {listed} from the cluster '{label}'") as outcome:
            decisions.split(edit.lexicon, entries, structure)
    return str(outcome)


def _entry(lexicon: Lexicon, text: str) -> Entry:
    if text.isdecimal() and len(text) < 19 and int(text) in lexicon.clusters:
        text = lexicon.current(int(text)).label
    if entry := lexicon.place_name(read_name(text)):
        return entry
    raise InvalidInput(f"'{text}' is neither the name of a polymer nor a cluster's id.")


def review_queue(workspace: Workspace, limit: int | None = None) -> Table:
    return Table(journal.REVIEW_COLUMNS, journal.waiting_reviews(workspace.db, limit))


def decide_review(workspace: Workspace, review: int, accept: bool) -> str:
    with editing(workspace.db) as edit:
        first, second = map(edit.lexicon.current, journal.waiting_review(edit.db, review))
        with _deciding(
            edit, f"Kept '{first.label}' apart from '{second.label}'", review
        ) as outcome:
            if accept:
                outcome.description = _merge(edit.lexicon, first, second)
            else:
                decisions.protect(edit.lexicon, first.id)
                decisions.protect(edit.lexicon, second.id)
    return str(outcome)


def undo_decision(workspace: Workspace, number: int | None = None) -> str:
    """Take back one decision, or else the latest."""
    with editing(workspace.db) as edit:
        decision = journal.withdraw(edit.db, number)
        decisions.restore(edit.lexicon, decision.clusters, decision.entries, decision.last_name_id)
    return f"Undone: {decision.description}."


def decision_history(workspace: Workspace) -> Table:
    return Table(journal.DECISION_COLUMNS, journal.decisions(workspace.db))


def use_name_model(workspace: Workspace, folder: Path | None) -> None:
    """Score doubtful names with a trained model from now on; with None, the shipped one."""
    from polyscreen.names.scorer import Scorer, read_files

    files = read_files(folder) if folder else {}
    if files:
        Scorer.from_files(files)
    stored.write_model_files(workspace.db, files)
