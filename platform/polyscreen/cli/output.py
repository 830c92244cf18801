"""What the commands share: their workspace, their options, and how they report."""

import contextlib
import functools
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polyscreen import export
from polyscreen.errors import InvalidInput
from polyscreen.screening.table import Table

if TYPE_CHECKING:
    from polyscreen.screening.workspace import Workspace

Command = Callable[..., None]

SOME_REJECTED = 3
REJECTIONS_SHOWN = 50


@dataclass(frozen=True)
class Output:
    format: str = "table"
    file: Path | None = None

    @property
    def for_reading(self) -> bool:
        """Whether a person reads it, rather than a program."""
        return self.format == "table" and self.file is None

    def emit(self, table: Table) -> None:
        """Write the rows and notes. Exit with status 3 if the `error` of an `input` is filled."""
        rejected = 0
        columns = list(table.columns)
        error = columns.index("error") if columns[:1] == ["input"] and "error" in columns else None

        def counted(rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
            nonlocal rejected
            for row in rows:
                rejected += error is not None and bool(row[error])
                yield row

        count = export.write_rows(columns, counted(table.rows), self.file, self.format)
        if self.file:
            note(f"Wrote {count:,} rows to {self.file}.")
        for text in table.notes:
            note(text)
        if rejected:
            note(f"{rejected:,} rejected; the column `error` says why.")
            sys.exit(SOME_REJECTED)


def result_options(command: Command) -> Command:
    """Adds --format and --output, which reach the command as `output: Output`."""

    @click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
    @click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file: .csv, .tsv, .json, .jsonl, .parquet or .xlsx.",
    )
    @functools.wraps(command)
    def with_output(*arguments: Any, format: str, output: Path | None, **options: Any) -> None:
        check_destination(output, format)
        command(*arguments, output=Output(format, output), **options)

    return with_output


def check_destination(file: Path | None, format: str = "csv") -> None:
    """Before any work: its name must tell a format, and it must not be one of the inputs."""
    if file is None:
        return
    with wrong_usage():
        export.file_format(file, format)
    for given in click.get_current_context().params.values():
        for item in given if isinstance(given, tuple) else [given]:
            with contextlib.suppress(OSError, ValueError):  # one of the two is no file
                if item is not file and file.is_file() and file.samefile(str(item)):
                    raise click.UsageError(f"That would overwrite {item}, which is in use.")


def file_options(command: Command) -> Command:
    """Adds --column and --sheet."""
    command = click.option("--sheet", help="The sheet of a workbook.")(command)
    return click.option("--column", help="The file's column of structures or names.")(command)


def open_workspace() -> "Workspace":
    """Closed when the command ends."""
    from polyscreen.screening.workspace import Workspace

    return click.get_current_context().with_resource(Workspace())


def note(text: str) -> None:
    """Users' text may be in it, and must not steer the terminal."""
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text), err=True)


@contextlib.contextmanager
def wrong_usage() -> Iterator[None]:
    """Inside this block, input that cannot be understood ends the command with status 2."""
    try:
        yield
    except InvalidInput as error:
        if type(error) is not InvalidInput:
            raise
        raise click.UsageError(str(error)) from error
