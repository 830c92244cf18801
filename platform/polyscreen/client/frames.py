"""From Python's values to what the operations take, and from their results to data frames."""

import contextlib
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from polyscreen.progress import Progress, progress_bar
from polyscreen.screening.table import Table
from polyscreen.sources.inputs import input_rows
from polyscreen.sources.layout import table_from
from polyscreen.sources.table import PolymerRow, polymers_in
from polyscreen.store.connection import translated_errors

log = logging.getLogger(__name__)

Folder = str | os.PathLike[str]
# A polymer or a file; several of them; or a data frame with a column of polymers.
Polymers = str | os.PathLike[str] | Iterable[str] | pd.DataFrame


def as_rows(
    polymers: Polymers, column: str | None = None, sheet: str | None = None
) -> Iterator[PolymerRow]:
    if isinstance(polymers, pd.DataFrame):
        cells = polymers.astype(object).where(polymers.notna(), None)
        table = table_from(list(map(str, polymers.columns)), cells.itertuples(index=False))
        return polymers_in(table, column)
    several = [polymers] if isinstance(polymers, str | os.PathLike) else polymers
    return input_rows(["" if pd.isna(item) else item for item in several], column, sheet)


def as_path(folder: Folder | None) -> Path | None:
    return None if folder is None else Path(folder).expanduser()


@contextlib.contextmanager
def working(description: str) -> Iterator[Progress]:
    with translated_errors(), progress_bar(description) as progress:
        yield progress


@translated_errors()
def as_frame(table: Table, problems: Iterable[str] = ()) -> pd.DataFrame:
    frame = pd.DataFrame(list(table.rows), columns=list(table.columns))
    for note in (*table.notes, *problems):
        log.warning("%s", note)
    return frame
