"""Bringing a database's keys up to this installation's canonical form and RDKit."""

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.progress import Progress
from polyscreen.screening.models import refill_all
from polyscreen.screening.names import rekey_names
from polyscreen.screening.storing import prepare
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.table import PolymerRow
from polyscreen.store import keys, polymers, rekeying
from polyscreen.store.jobs import Rejection
from polyscreen.store.lookups import count_candidates
from polyscreen.store.models import find_model

BATCH_ROWS = 2000


def rekey(workspace: Workspace, progress: Progress | None = None) -> Table:
    """All or nothing. Searches see the old rows until the end, and writers wait."""
    db = workspace.db
    checked = changed = last_id = 0
    notes, total = [], count_candidates(db)
    with db.transaction():
        keys.hold_exclusively(db)
        keys.record_keys(db, CANONICAL_VERSION)
        rekeying.begin(db)
        while old := rekeying.polymers_after(db, last_id, BATCH_ROWS):
            entries = []
            for last_id, psmiles in old.items():
                result = prepare(workspace, PolymerRow(last_id, psmiles, None, None, None))
                if isinstance(result, Rejection):
                    notes.append(f"Polymer {last_id} keeps its old key: {result.reason}")
                else:
                    entries.append(result)
            polymers.update_polymers(db, entries)
            new = {
                entry.line: entry.psmiles for entry in entries if entry.psmiles != entry.spelling
            }
            rekeying.note_new_keys(db, new)
            checked, changed = checked + len(old), changed + len(new)
            if progress:
                progress(checked, total)
        merged = rekeying.apply_new_keys(db)
        rekeying.redo_chemistry(db)
        rekey_names(db)
        refill_all(workspace, find_model(db, "active"))
    return Table(["checked", "changed", "merged"], [(checked, changed, merged)], notes)
