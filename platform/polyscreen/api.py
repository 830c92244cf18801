"""polyscreen from Python: the command line's operations, returning data frames.

>>> from polyscreen.api import connect
>>> db = connect()
>>> db.search("tg > 150 C", without="F,Cl", limit=10)
"""

import contextlib
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd

from polyscreen.errors import InvalidInput, InvalidPolymer, PolyscreenError
from polyscreen.progress import Progress, progress_bar, with_progress
from polyscreen.screening import (
    generating,
    jobs,
    loading,
    mapping,
    models,
    rekeying,
    searching,
    showing,
    stack,
)
from polyscreen.screening.search import Search
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.settings import Settings
from polyscreen.sources.inputs import input_rows, is_file
from polyscreen.sources.layout import table_from
from polyscreen.sources.table import PolymerRow, polymers_in
from polyscreen.store.connection import translated_errors

__all__ = ["Client", "InvalidInput", "InvalidPolymer", "PolyscreenError", "connect"]

log = logging.getLogger(__name__)

Folder = str | os.PathLike[str]
# A polymer or a file; several of them; or a data frame with a column of polymers.
Polymers = str | os.PathLike[str] | Iterable[str] | pd.DataFrame


def connect(url: str | None = None, *, home: Folder | None = None) -> "Client":
    """Use the server at `url`, or else the one that the command line would use."""
    return Client(Workspace(Settings.load(home and Path(home), url)))


class Client:
    """Use one for each thread. The database is started and contacted only when it is needed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.workspace.close()

    def canonicalize(self, polymers: Polymers, *, column: str | None = None) -> pd.DataFrame:
        table = mapping.canonicalize(self.workspace, _rows(polymers, column))
        return _frame(with_progress(table, "Canonicalizing"))

    def fingerprint(
        self, polymers: Polymers, *, model: Folder | None = None, column: str | None = None
    ) -> pd.DataFrame:
        table = mapping.fingerprint(self.workspace, _rows(polymers, column), _path(model))
        return _frame(with_progress(table, "Fingerprinting"))

    def predict(
        self,
        polymers: Polymers,
        *,
        properties: Sequence[str] = (),
        model: Folder | None = None,
        column: str | None = None,
    ) -> pd.DataFrame:
        table = mapping.predict(self.workspace, _rows(polymers, column), _path(model), properties)
        return _frame(with_progress(table, "Predicting"))

    @translated_errors()
    def sweep(
        self,
        first: str,
        second: str,
        steps: int = 10,
        *,
        properties: Sequence[str] = (),
        model: Folder | None = None,
    ) -> pd.DataFrame:
        """Predict the copolymers of a pair, from pure `second` to pure `first`."""
        return _frame(mapping.sweep(self.workspace, first, second, steps, _path(model), properties))

    def polymerize(self, monomer: str, partner: str | None = None) -> pd.DataFrame:
        """The repeat units that a monomer, or a pair, can give; the likeliest first."""
        return _frame(mapping.polymerize(monomer, partner))

    def load(
        self,
        polymers: Polymers,
        collection: str | None = None,
        *,
        column: str | None = None,
        sheet: str | None = None,
        hypothetical: bool = False,
        queue: bool = False,
    ) -> pd.DataFrame:
        """Store polymers, and return the job's counts. `rejects(job)` has the bad rows."""
        if collection is None:
            collection = (
                loading.default_collection(str(polymers)) if is_file(polymers) else "python"
            )
        rows = _rows(polymers, column, sheet)
        with _working("Loading") as progress:
            job = loading.load(
                self.workspace,
                rows,
                collection,
                hypothetical=hypothetical,
                queue=queue,
                progress=progress,
            )
        if job.rejected:
            log.warning("%d rows were rejected; rejects(%d) lists them.", job.rejected, job.id)
        return _frame(jobs.summary(job))

    def load_catalogue(self) -> pd.DataFrame:
        with _working("Loading") as progress:
            return _frame(jobs.summary(loading.load_catalogue(self.workspace, progress)))

    def generate(
        self,
        count: int,
        *,
        collection: str = "generated",
        store: bool = True,
        queue: bool = False,
        **options: Any,
    ) -> pd.DataFrame:
        """Store hypothetical polymers; or, with `store=False`, return them.

        The options are `seed`, `parents` (a file or a collection), `elements`, `min_atoms`,
        `max_atoms` and `enumerate`.
        """
        with _working("Generating") as progress:
            recipe = generating.plan_generation(self.workspace, count, **options)
            if not store:
                return _frame(generating.generated_table(recipe))
            job = generating.generate(
                self.workspace, recipe, collection, queue=queue, progress=progress
            )
        return _frame(jobs.summary(job))

    @translated_errors()
    def search(self, *bounds: str | Sequence[str], **options: Any) -> pd.DataFrame:
        """The options are the command's, with underscores: `without="F,Cl"`, `near="PET"`..."""
        return _frame(searching.search(self.workspace, _search(bounds, options)))

    @translated_errors()
    def search_sql(self, *bounds: str | Sequence[str], **options: Any) -> str:
        return searching.search_sql(self.workspace, _search(bounds, options))

    def similar(self, polymer: str | int, limit: int = 10) -> pd.DataFrame:
        return self.search(near=str(polymer), limit=limit)

    @translated_errors()
    def show(self, polymer: str | int) -> pd.DataFrame:
        return _frame(showing.show(showing.find_subject(self.workspace, str(polymer))))

    @translated_errors()
    def sql(
        self, query: str, parameters: Sequence[Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """One statement, with %s for each parameter. It is read-only unless `write` is set."""
        return _frame(searching.run_sql(self.workspace, query, parameters, write=write))

    @translated_errors()
    def jobs(self, limit: int = 20) -> pd.DataFrame:
        return _frame(jobs.list_jobs(self.workspace, limit))

    @translated_errors()
    def rejects(self, job: int) -> pd.DataFrame:
        return _frame(jobs.rejected_rows(self.workspace, int(job)))

    @translated_errors()
    def cancel(self, job: int) -> None:
        jobs.cancel(self.workspace, int(job))

    def retry(self, job: int, *, queue: bool | None = None) -> pd.DataFrame:
        with _working("Working") as progress:
            return _frame(jobs.summary(jobs.retry(self.workspace, int(job), queue, progress)))

    @translated_errors()
    def models(self) -> pd.DataFrame:
        return _frame(models.list_models(self.workspace))

    def use_model(self, model: Folder | int, *, queue: bool = False) -> pd.DataFrame:
        """Switch to a predictor's folder, a listed id, "previous" or "shipped"."""
        reference = Path(model) if isinstance(model, os.PathLike) else str(model)
        with _working("Refilling") as progress:
            job = loading.use_model(self.workspace, reference, queue=queue, progress=progress)
        return _frame(jobs.summary(job))

    def rekey(self) -> pd.DataFrame:
        with _working("Rekeying") as progress:
            return _frame(rekeying.rekey(self.workspace, progress))

    @translated_errors()
    def up(self) -> pd.DataFrame:
        stack.up(self.workspace)
        return self.status()

    def down(self) -> None:
        stack.down(self.workspace)

    @translated_errors()
    def status(self) -> pd.DataFrame:
        return _frame(stack.status(self.workspace))

    @translated_errors()
    def url(self) -> str:
        _ = self.workspace.db  # a client expects the views to exist
        return self.workspace.url


def _rows(polymers: Polymers, column: str | None, sheet: str | None = None) -> Iterator[PolymerRow]:
    if isinstance(polymers, pd.DataFrame):
        cells = polymers.astype(object).where(polymers.notna(), None)
        table = table_from(list(map(str, polymers.columns)), cells.itertuples(index=False))
        return polymers_in(table, column)
    several = [polymers] if isinstance(polymers, str | os.PathLike) else polymers
    return input_rows(["" if pd.isna(item) else item for item in several], column, sheet)  # type: ignore[call-overload]


def _search(bounds: Sequence[str | Sequence[str]], options: dict[str, Any]) -> Search:
    given = [*bounds, options.pop("bounds", ())]
    texts = [text for item in given for text in ([item] if isinstance(item, str) else item)]
    return Search(texts, **options)


def _path(folder: Folder | None) -> Path | None:
    return None if folder is None else Path(folder).expanduser()


@contextlib.contextmanager
def _working(description: str) -> Iterator[Progress]:
    with translated_errors(), progress_bar(description) as progress:
        yield progress


@translated_errors()
def _frame(table: Table) -> pd.DataFrame:
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns))
    for note in table.notes:
        log.warning("%s", note)
    return frame
