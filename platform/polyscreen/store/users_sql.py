"""Running a user's own statement, read-only unless asked otherwise."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import psycopg

from polyscreen.errors import InvalidInput
from polyscreen.store.connection import Connection


@contextlib.contextmanager
def users_statement(
    db: Connection, statement: str, parameters: Sequence[Any] | None, write: bool, seconds: float
) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """The columns and the streamed rows of one statement, in a transaction of its own."""
    with db.transaction():
        if not write:
            db.execute("SET TRANSACTION READ ONLY")
        db.execute("SELECT set_config('statement_timeout', %s, true)", [f"{1000 * seconds:.0f}"])
        try:
            if not parameters and (columns := _describe(db, statement)):
                with contextlib.closing(db.cursor().stream(statement, size=1000)) as rows:  # type: ignore[type-var]
                    yield columns, rows
            else:
                cursor = db.execute(statement, parameters or None)
                described = cursor.description or []
                yield [column.name for column in described], iter(cursor if described else ())
        except psycopg.errors.ReadOnlySqlTransaction as error:
            raise InvalidInput(
                f"{error.diag.message_primary}. Add --write (write=True) to change the database."
            ) from error


def _describe(db: Connection, statement: str) -> list[str]:
    """Also refuses several statements, of which a later one could leave the transaction."""
    result = db.pgconn.prepare(b"", statement.encode())
    if result.status == psycopg.pq.ExecStatus.FATAL_ERROR:
        raise psycopg.errors.error_from_result(result)
    result = db.pgconn.describe_prepared(b"")
    return [(result.fname(i) or b"").decode() for i in range(result.nfields)]
