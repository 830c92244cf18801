"""Working on one chunk of a job. Celery workers and a command's own processes both do this."""

import contextlib
import logging
import os
import signal
from collections.abc import Iterator, Sequence
from typing import Any

import psycopg

from polyscreen.errors import InvalidInput
from polyscreen.screening import models
from polyscreen.screening.model_folders import active_folders
from polyscreen.screening.proposing import Recipe
from polyscreen.screening.storing import prepare, storing
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.table import PolymerRow
from polyscreen.store import chunks, jobs
from polyscreen.store.chunks import Chunk, Stage
from polyscreen.store.connection import describe_error, is_passing
from polyscreen.store.jobs import Rejection
from polyscreen.store.models import find_model
from polyscreen.store.polymers import Entry
from polyscreen.store.sketches import refresh_indexes

log = logging.getLogger(__name__)

MODEL_STAGES: tuple[Stage, ...] = ("models", "finish")
MODEL_SECONDS = 1800
DEATHS_ALLOWED = 3
PIECES = 10
POISON = "This row crashed or hung the process that worked on it, three times."


def work_on(workspace: Workspace, chunk_id: int, stages: Sequence[Stage]) -> bool:
    """Take a chunk through its present stage, if it is free; say whether it was.

    A hung row kills the calling process, which must be one that is replaced when it dies.
    """
    db = workspace.db
    with chunks.claim(db, chunk_id, stages) as chunk:
        if chunk is None:
            return False
        try:
            _work(workspace, chunk)
        except Exception as error:
            if db.closed:
                raise
            chunks.forgive_attempt(db, chunk)
            if is_passing(error):
                raise
            log.debug("Chunk %s failed", chunk.id, exc_info=True)
            reason = describe_error(error) if isinstance(error, psycopg.Error) else str(error)
            jobs.set_state(db, chunk.job, "failed", reason or repr(error))
        return True


def warm_up(workspace: Workspace) -> None:
    """Load the active model before claiming a chunk, so that no row is blamed if that crashes."""
    folders = active_folders(workspace)
    _ = folders.encoder, folders.predictor


def _work(workspace: Workspace, chunk: Chunk) -> None:
    parameters = jobs.job_parameters(workspace.db, chunk.job)
    if chunk.stage == "finish" or chunk.kind == "refill":
        if chunk.deaths >= DEATHS_ALLOWED:
            raise RuntimeError("Three processes died on one step. Is there enough memory?")
        (_finish if chunk.stage == "finish" else _refill)(workspace, chunk, parameters)
        return
    rows = chunk.payload.get("rows")
    if rows is None:
        start, stop = chunk.payload["range"]
        drawn = Recipe(**parameters["recipe"]).draw(start, stop)
        rows = [(line, text, None, None, None) for line, text in enumerate(drawn, start + 1)]
    if chunk.deaths >= (1 if len(rows) > 1 else DEATHS_ALLOWED):
        _isolate(workspace, chunk, rows, POISON)
    elif chunk.stage == "chemistry":
        _chemistry(workspace, chunk, [PolymerRow(*row) for row in rows])
    else:
        try:
            with _deadline(MODEL_SECONDS):
                _store(workspace, chunk, [Entry(*row) for row in rows], parameters)
        except InvalidInput as error:
            _isolate(workspace, chunk, rows, str(error))


def _chemistry(workspace: Workspace, chunk: Chunk, rows: Sequence[PolymerRow]) -> None:
    db, seconds = workspace.db, float(os.environ.get("POLYSCREEN_ROW_SECONDS", 60))
    entries, rejections = [], []
    for row in rows:
        with _deadline(seconds):
            result = prepare(workspace, row)
        if isinstance(result, Rejection):
            rejections.append(result)
        else:
            entries.append(
                result._replace(spelling=result.psmiles) if chunk.kind == "generate" else result
            )
    with db.transaction():
        chunks.advance(db, chunk, "models", {"rows": entries})
        if chunk.kind == "load":  # a generator just draws again
            jobs.reject(db, chunk.job, rejections)


def _store(
    workspace: Workspace, chunk: Chunk, entries: Sequence[Entry], parameters: dict[str, Any]
) -> None:
    db, generated = workspace.db, chunk.kind == "generate"
    with storing(
        workspace, entries, parameters["collection"], parameters["hypothetical"]
    ) as stored:
        rows = len(jobs.remember_generated(db, chunk.job, stored.ids) if generated else entries)
        chunks.remove_chunk(db, chunk)
        jobs.count(db, chunk.job, added=len(stored.added), known=rows - len(stored.added))


def _refill(workspace: Workspace, chunk: Chunk, parameters: dict[str, Any]) -> None:
    db = workspace.db
    with _deadline(MODEL_SECONDS), db.transaction():
        model = find_model(db, parameters["model"])
        filled = models.refill(workspace, model, *chunk.payload["range"])
        chunks.remove_chunk(db, chunk)
        jobs.count(db, chunk.job, added=filled)


def _finish(workspace: Workspace, chunk: Chunk, parameters: dict[str, Any]) -> None:
    db = workspace.db
    if chunk.kind == "generate" and _draw_more(workspace, chunk, Recipe(**parameters["recipe"])):
        return
    model = find_model(db, parameters.get("model", "active"))
    refresh_indexes(db, model)
    with db.transaction():
        if chunk.kind == "refill":
            if not jobs.hold_if_running(db, chunk.job):  # a later choice of model cancels it
                return
            models.activate(workspace, model)
        chunks.remove_chunk(db, chunk)
        jobs.complete(db, chunk.job)


def _draw_more(workspace: Workspace, chunk: Chunk, recipe: Recipe) -> bool:
    db = workspace.db
    with db.transaction():
        proposed = jobs.count(db, chunk.job)
        batches = list(recipe.next_batches(proposed, jobs.get_job(db, chunk.job).done))
        if batches:
            chunks.add_chunks(db, chunk.job, "chemistry", ({"range": batch} for batch in batches))
            chunks.advance(db, chunk, "finish", {})
            jobs.count(db, chunk.job, proposed=batches[-1][1] - proposed)
    return bool(batches)


def _isolate(workspace: Workspace, chunk: Chunk, rows: Sequence[Any], reason: str) -> None:
    """Cut a troublesome chunk into smaller ones, until the row to blame is alone."""
    db = workspace.db
    with db.transaction():
        chunks.remove_chunk(db, chunk)
        if len(rows) > 1:
            size = -(-len(rows) // PIECES)
            pieces = ({"rows": rows[i : i + size]} for i in range(0, len(rows), size))
            chunks.add_chunks(db, chunk.job, chunk.stage, pieces)
        elif chunk.kind == "load":
            jobs.reject(db, chunk.job, [Rejection._make([*row[:4], reason]) for row in rows])


@contextlib.contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    # The alarm's default action ends the process even inside RDKit, where no handler would run.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
