"""The job that loads polymers into the database."""

from collections.abc import Iterable
from pathlib import Path

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.errors import InvalidInput
from polyscreen.progress import Progress
from polyscreen.screening.jobs import creating_job, run
from polyscreen.screening.parallel import batches_of
from polyscreen.screening.storing import check_label
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.catalogue import catalogue
from polyscreen.sources.table import PolymerRow
from polyscreen.store import chunks, jobs, keys
from polyscreen.store.jobs import Job

CHUNK_ROWS = 1000


def load(
    workspace: Workspace,
    rows: Iterable[PolymerRow],
    collection: str,
    *,
    hypothetical: bool = False,
    queue: bool = False,
    progress: Progress | None = None,
) -> Job:
    """Store polymers with their fingerprints and predictions. Doing it twice changes nothing."""
    db = workspace.db
    check_writable(workspace, collection)
    parameters = {"collection": collection, "hypothetical": hypothetical}
    with creating_job(workspace, "load", collection, parameters, queue) as job:
        total = 0
        for batch in batches_of(rows, CHUNK_ROWS):
            chunks.add_chunks(db, job, "chemistry", [{"rows": batch}])
            total += len(batch)
        jobs.count(db, job, total=total)
    return run(workspace, job, progress)


def check_writable(workspace: Workspace, collection: str) -> None:
    keys.require_same_keys(workspace.db, CANONICAL_VERSION)
    check_label(collection, "collection's name")
    if not collection.strip() or len(collection) > 200:
        raise InvalidInput("A collection's name has from 1 to 200 characters.")


def default_collection(path: str | Path) -> str:
    """The file's name, less its extensions."""
    return "stdin" if str(path) == "-" else Path(str(path).removesuffix(".gz")).stem[:200]


def load_catalogue(workspace: Workspace, progress: Progress | None = None) -> Job:
    entries = enumerate(catalogue(), 2)
    rows = (PolymerRow(line, entry.psmiles, entry.name, None, None) for line, entry in entries)
    return load(workspace, rows, "catalogue", progress=progress)
