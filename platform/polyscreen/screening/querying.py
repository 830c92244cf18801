"""A user's own SQL."""

from collections.abc import Iterator, Sequence
from typing import Any

from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.store.users_sql import users_statement

SQL_SECONDS = 600


def run_sql(
    workspace: Workspace,
    statement: str,
    parameters: Sequence[Any] | None = None,
    *,
    write: bool = False,
    seconds: float = SQL_SECONDS,
) -> Table:
    """One statement, read-only unless asked otherwise. A write is committed after the last row."""

    def columns_then_rows() -> Iterator[Any]:
        db = workspace.db
        with users_statement(db, statement, parameters, write, seconds) as (columns, rows):
            yield columns
            yield from rows

    result = columns_then_rows()
    return Table(next(result), result)
