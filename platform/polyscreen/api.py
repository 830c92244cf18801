"""polyscreen from Python: the command line's operations, returning data frames.

>>> from polyscreen.api import connect
>>> db = connect()
>>> db.search("tg > 150 C", without="F,Cl", limit=10)
"""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd

from polyscreen.client.data import Data
from polyscreen.client.frames import Folder, Polymers, as_frame, as_path, as_rows, working
from polyscreen.client.literature import Literature
from polyscreen.client.names import Names
from polyscreen.errors import InvalidInput, InvalidPolymer, PolyscreenError
from polyscreen.progress import with_progress
from polyscreen.screening import (
    generating,
    jobs,
    loading,
    mapping,
    models,
    querying,
    rekeying,
    searching,
    showing,
    stack,
    switching,
)
from polyscreen.screening.search import Search
from polyscreen.screening.workspace import Workspace
from polyscreen.settings import Settings
from polyscreen.sources.inputs import is_file
from polyscreen.store.connection import translated_errors

__all__ = ["Client", "InvalidInput", "InvalidPolymer", "PolyscreenError", "connect"]

log = logging.getLogger(__name__)


def connect(url: str | None = None, *, home: Folder | None = None) -> "Client":
    """Use the server at `url`, or else the one that the command line would use."""
    return Client(Workspace(Settings.load(as_path(home), url)))


class Client:
    """Use one for each thread. The database is started and contacted only when it is needed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.data = Data(workspace)
        self.names = Names(workspace)
        self.literature = Literature(workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.workspace.close()

    def canonicalize(self, polymers: Polymers, *, column: str | None = None) -> pd.DataFrame:
        table = mapping.canonicalize(self.workspace, as_rows(polymers, column))
        return as_frame(with_progress(table, "Canonicalizing"))

    def fingerprint(
        self, polymers: Polymers, *, model: Folder | None = None, column: str | None = None
    ) -> pd.DataFrame:
        table = mapping.fingerprint(self.workspace, as_rows(polymers, column), as_path(model))
        return as_frame(with_progress(table, "Fingerprinting"))

    def predict(
        self,
        polymers: Polymers,
        *,
        properties: Sequence[str] = (),
        model: Folder | None = None,
        column: str | None = None,
    ) -> pd.DataFrame:
        table = mapping.predict(
            self.workspace, as_rows(polymers, column), as_path(model), properties
        )
        return as_frame(with_progress(table, "Predicting"))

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
        return as_frame(
            mapping.sweep(self.workspace, first, second, steps, as_path(model), properties)
        )

    def polymerize(self, monomer: str, partner: str | None = None) -> pd.DataFrame:
        """The repeat units that a monomer, or a pair, can give; the likeliest first."""
        return as_frame(mapping.polymerize(monomer, partner))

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
        rows = as_rows(polymers, column, sheet)
        with working("Loading") as progress:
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
        return as_frame(jobs.summary(job))

    def load_catalogue(self) -> pd.DataFrame:
        with working("Loading") as progress:
            return as_frame(jobs.summary(loading.load_catalogue(self.workspace, progress)))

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
        with working("Generating") as progress:
            recipe = generating.plan_generation(self.workspace, count, **options)
            if not store:
                return as_frame(generating.generated_table(recipe))
            job = generating.generate(
                self.workspace, recipe, collection, queue=queue, progress=progress
            )
        return as_frame(jobs.summary(job))

    @translated_errors()
    def search(self, *bounds: str | Sequence[str], **options: Any) -> pd.DataFrame:
        """The options are the command's, with underscores: `without="F,Cl"`, `near="PET"`..."""
        return as_frame(searching.search(self.workspace, _search(bounds, options)))

    @translated_errors()
    def search_sql(self, *bounds: str | Sequence[str], **options: Any) -> str:
        return searching.search_sql(self.workspace, _search(bounds, options))

    def similar(self, polymer: str | int, limit: int = 10) -> pd.DataFrame:
        return self.search(near=str(polymer), limit=limit)

    @translated_errors()
    def show(self, polymer: str | int) -> pd.DataFrame:
        return as_frame(showing.show(showing.find_subject(self.workspace, str(polymer))))

    @translated_errors()
    def sql(
        self, query: str, parameters: Sequence[Any] | None = None, *, write: bool = False
    ) -> pd.DataFrame:
        """One statement, with %s for each parameter. It is read-only unless `write` is set."""
        return as_frame(querying.run_sql(self.workspace, query, parameters, write=write))

    @translated_errors()
    def jobs(self, limit: int = 20) -> pd.DataFrame:
        return as_frame(jobs.list_jobs(self.workspace, limit))

    @translated_errors()
    def rejects(self, job: int) -> pd.DataFrame:
        return as_frame(jobs.rejected_rows(self.workspace, int(job)))

    @translated_errors()
    def cancel(self, job: int) -> None:
        jobs.cancel(self.workspace, int(job))

    def retry(self, job: int, *, queue: bool | None = None) -> pd.DataFrame:
        with working("Working") as progress:
            return as_frame(jobs.summary(jobs.retry(self.workspace, int(job), queue, progress)))

    @translated_errors()
    def models(self) -> pd.DataFrame:
        return as_frame(models.list_models(self.workspace))

    def use_model(self, model: Folder | int, *, queue: bool = False) -> pd.DataFrame:
        """Switch to a predictor's folder, a listed id, "previous" or "shipped"."""
        reference = Path(model) if isinstance(model, os.PathLike) else str(model)
        with working("Refilling") as progress:
            job = switching.use_model(self.workspace, reference, queue=queue, progress=progress)
        return as_frame(jobs.summary(job))

    def rekey(self) -> pd.DataFrame:
        with working("Rekeying") as progress:
            return as_frame(rekeying.rekey(self.workspace, progress))

    @translated_errors()
    def up(self) -> pd.DataFrame:
        stack.up(self.workspace)
        return self.status()

    def down(self) -> None:
        stack.down(self.workspace)

    @translated_errors()
    def status(self) -> pd.DataFrame:
        return as_frame(stack.status(self.workspace))

    @translated_errors()
    def url(self) -> str:
        _ = self.workspace.db  # a client expects the views to exist
        return self.workspace.url


def _search(bounds: Sequence[str | Sequence[str]], options: dict[str, Any]) -> Search:
    given = [*bounds, options.pop("bounds", ())]
    texts = [text for item in given for text in ([item] if isinstance(item, str) else item)]
    return Search(texts, **options)
