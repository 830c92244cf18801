"""The commands that look after the database."""

from pathlib import Path

import click

from polyscreen.cli.output import Output, note, open_workspace, result_options
from polyscreen.progress import progress_bar


@click.command()
def migrate() -> None:
    """Create or upgrade the schema on your own PostgreSQL server."""
    open_workspace().migrate()
    note("The schema is up to date.")


@click.command()
@result_options
def rekey(output: Output) -> None:
    """Recompute the keys, after the canonical form or RDKit has changed."""
    from polyscreen.screening import rekeying

    with progress_bar("Rekeying") as update:
        table = rekeying.rekey(open_workspace(), update)
    output.emit(table)


@click.command()
@click.argument("name")
def analyst(name: str) -> None:
    """Create a read-only role, and print its URL. Doing it again changes its password."""
    from polyscreen.screening.upkeep import create_analyst

    click.echo(create_analyst(open_workspace(), name))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save the whole database, models included, in a new file."""
    from polyscreen.screening import upkeep

    upkeep.backup(open_workspace(), file)
    note(f"Saved {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill a new home, or an empty database, from a backup."""
    from polyscreen.screening import upkeep

    upkeep.restore(open_workspace(), file)
    note(f"Restored {file}.")
