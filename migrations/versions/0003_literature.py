"""Literature feeds, papers and mentions."""

from polyscreen.store.schema import run_sql_file

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    run_sql_file("0003_literature.sql")
