"""Keeping a connection that serves many requests in good order."""

import psycopg

from polyscreen.store.connection import Connection


def limit_statements(db: Connection, seconds: float) -> None:
    db.execute("SELECT set_config('statement_timeout', %s, false)", [f"{1000 * seconds:.0f}"])


def is_idle(db: Connection) -> bool:
    """Whether it is still connected, and in the middle of nothing."""
    if db.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
        return False
    try:
        db.execute("")
    except psycopg.OperationalError:
        return False
    return True
