"""The two stages of storing polymers: chemistry, then the models and one transaction."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.chemistry.traits import traits
from polyscreen.errors import InvalidInput
from polyscreen.screening.model_folders import folders_of
from polyscreen.screening.reading import read_polymer
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.table import PolymerRow
from polyscreen.store import keys, polymers, vectors
from polyscreen.store.jobs import Rejection
from polyscreen.store.models import find_model
from polyscreen.store.polymers import Entry

LONGEST_LABEL = 2000


class Stored(NamedTuple):
    ids: list[int]  # one for each entry
    added: set[int]


def prepare(workspace: Workspace, row: PolymerRow) -> Entry | Rejection:
    """Everything that chemistry has to say about a row."""
    try:
        if row.error:
            raise InvalidInput(row.error)
        check_label(row.name, "name")
        check_label(row.external_id, "id")
        polymer = read_polymer(workspace, row.text)
        found = traits(polymer)
    # RDKit reports its own failures as RuntimeError or ValueError.
    except (ValueError, RuntimeError) as error:
        return Rejection(row.line, row.text, row.name, row.external_id, str(error))
    return Entry(
        row.line,
        row.text,
        row.name,
        row.external_id,
        polymer.psmiles,
        polymer.composition,
        found.sa_score,
        found.heavy_atoms,
        found.elements,
        found.groups,
        found.backbone_groups,
        found.screen.hex(),
    )


def check_label(text: str | None, what: str) -> None:
    if text and (len(text) > LONGEST_LABEL or "\0" in text):
        raise InvalidInput(f"The {what} has a NUL, or more than {LONGEST_LABEL} characters.")


@contextlib.contextmanager
def storing(
    workspace: Workspace, entries: Sequence[Entry], collection: str, hypothetical: bool = False
) -> Iterator[Stored]:
    """Store polymers whole. What the caller writes in the block is committed with them."""
    db = workspace.db
    while True:
        model = find_model(db, "active")
        folders = folders_of(workspace, model)
        ids = polymers.find_ids(db, {entry.psmiles for entry in entries})
        unseen = [entry for entry in entries if entry.psmiles not in ids]
        compositions = {entry.psmiles: entry.composition for entry in unseen}
        if compositions:
            fingerprints = folders.fingerprints(list(compositions.values()))
            predictions = folders.predictor.predict(fingerprints)
        with db.transaction():
            keys.hold_for_writing(db, CANONICAL_VERSION)
            if keys.active_predictor(db) != model.id:
                continue
            inserted = polymers.insert_polymers(db, unseen, hypothetical) if unseen else {}
            if inserted:
                positions = {psmiles: i for i, psmiles in enumerate(compositions)}
                rows, new_ids = [positions[key] for key in inserted], list(inserted.values())
                vectors.write_fingerprints(db, model, new_ids, fingerprints[rows])
                vectors.write_predictions(db, model, new_ids, [part[rows] for part in predictions])
            # An overlapping load may have stored some of them meanwhile.
            ids |= polymers.find_ids(db, compositions.keys() - inserted.keys())
            if not hypothetical:
                listed = sorted((e for e in entries if e.psmiles in ids), key=_naming_order)
                polymers.mark_known(db, {ids[entry.psmiles]: entry.name for entry in listed})
            ids |= inserted
            stored = Stored([ids[entry.psmiles] for entry in entries], set(inserted.values()))
            polymers.insert_entries(db, entries, stored.ids, collection)
            yield stored
            return


def store_polymers(
    workspace: Workspace, rows: Iterable[PolymerRow], collection: str
) -> tuple[dict[int, tuple[int, str]], list[Rejection]]:
    """Store up to a few thousand rows here and now; give each line's id and canonical form."""
    prepared = [prepare(workspace, row) for row in rows]
    entries = [entry for entry in prepared if isinstance(entry, Entry)]
    with storing(workspace, entries, collection) as stored:
        by_line = {e.line: (id, e.psmiles) for e, id in zip(entries, stored.ids, strict=True)}
    return by_line, [rejection for rejection in prepared if isinstance(rejection, Rejection)]


def _naming_order(entry: Entry) -> tuple[bool, int]:
    """The first line with a name comes last, and so wins in a dictionary."""
    return entry.name is not None, -entry.line
