"""Backups, and read-only roles."""

import os
import secrets
import subprocess
from pathlib import Path
from urllib.parse import quote, urlencode

from psycopg.conninfo import make_conninfo

from polyscreen.errors import InvalidInput, PolyscreenError
from polyscreen.export import replacing
from polyscreen.screening.workspace import Workspace
from polyscreen.services.programs import postgres_program
from polyscreen.store import roles, schema
from polyscreen.store.connection import Connection, connect

_CONNECTION_OPTIONS = {
    "host",
    "port",
    "user",
    "dbname",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
}


def create_analyst(workspace: Workspace, name: str) -> str:
    """Returns the role's URL, the only record of its password."""
    db, password = workspace.db, secrets.token_urlsafe(18)
    roles.create_reader(db, name, password)
    place = urlencode({"host": db.info.host, "port": db.info.port}, quote_via=quote)
    return f"postgresql://{quote(name, safe='')}:{password}@/{quote(db.info.dbname)}?{place}"


def backup(workspace: Workspace, file: Path) -> None:
    if file.exists():
        raise InvalidInput(f"{file} exists already. Give the backup a new name.")
    with replacing(file) as draft:
        draft.touch(0o600)
        _run("pg_dump", workspace.db, "--format=custom", "--compress=lz4", f"--file={draft}")


def restore(workspace: Workspace, file: Path) -> None:
    with connect(workspace.url) as db:
        if schema.stored_revision(db):
            raise InvalidInput(
                "This database is in use, and restoring would replace it. Set POLYSCREEN_HOME to "
                "a new folder, or POLYSCREEN_DATABASE_URL to an empty database."
            )
        options = ["--single-transaction", "--no-owner", "--no-privileges"]
        _run("pg_restore", db, *options, str(file.resolve()))
        db.execute("ANALYZE")
    workspace.migrate()


def _run(program: str, db: Connection, *arguments: str) -> None:
    tool = postgres_program(program, db.info.server_version // 10000)
    options = db.info.get_parameters()  # all but the password
    target = make_conninfo(**{name: options[name] for name in options.keys() & _CONNECTION_OPTIONS})
    result = subprocess.run(
        [tool, f"--dbname={target}", *arguments],
        # Other users can read a command line, but not an environment.
        env=os.environ | {"PGPASSWORD": db.info.password},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise PolyscreenError(result.stderr.strip())
