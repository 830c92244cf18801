"""An operation's table as JSON, or as a file to download."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from polyscreen.errors import InvalidInput
from polyscreen.export import write_rows
from polyscreen.screening.table import Table

EXPORT_SECONDS = 900

FileFormat = Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx"]


class Rows(BaseModel):
    """The columns are those of the command with the same name."""

    columns: list[str]
    rows: list[dict[str, Any]]
    notes: list[str]


class Done(BaseModel):
    message: str


class Failure(BaseModel):
    error: str


def rows_of(table: Table, notes: Sequence[str] = ()) -> Rows:
    records = table.records()
    return Rows(columns=list(table.columns), rows=records, notes=[*table.notes, *notes])


def download(table: Table, name: str, format: FileFormat) -> FileResponse:
    """Written to disk first, so that memory stays small and a failure is no truncated file."""
    folder = tempfile.TemporaryDirectory(prefix="polyscreen-")
    file = Path(folder.name, f"{name}.{format}")
    try:
        write_rows(table.columns, _in_time(table), file)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(file, filename=file.name, background=BackgroundTask(folder.cleanup))


def _in_time(table: Table) -> Iterator[Sequence[Any]]:
    deadline = time.monotonic() + EXPORT_SECONDS
    for row in table.rows:
        if time.monotonic() > deadline:
            raise InvalidInput(
                f"An export may take {EXPORT_SECONDS} s. Use `polyscreen search --output`."
            )
        yield row
