"""Polymers, models, jobs and neighbour search."""

from polyscreen.store.schema import run_sql_file

revision = "0001"
down_revision = None


def upgrade() -> None:
    for subject in ("polymers", "models", "jobs", "neighbours", "ranking"):
        run_sql_file(f"0001_{subject}.sql")
