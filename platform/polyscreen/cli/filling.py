"""The commands that fill the database with polymers."""

from pathlib import Path
from typing import Any

import click

from polyscreen.cli.jobs import queue_option, report
from polyscreen.cli.output import (
    Output,
    check_destination,
    file_options,
    open_workspace,
    result_options,
)
from polyscreen.progress import progress_bar, with_progress


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--collection", help="A name for these polymers; by default the file's.")
@click.option(
    "--rejects",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the rejected rows to this file, to mend and load again.",
)
@click.option("--hypothetical", is_flag=True, help="They are candidates, not known polymers.")
@queue_option
@file_options
@result_options
def load(
    file: str,
    collection: str | None,
    rejects: Path | None,
    hypothetical: bool,
    queue: bool,
    column: str | None,
    sheet: str | None,
    output: Output,
) -> None:
    """Store a file's polymers, with their fingerprints and predictions."""
    from polyscreen.screening import loading
    from polyscreen.screening.jobs import rejected_rows
    from polyscreen.sources.table import read_polymers

    check_destination(rejects)
    if rejects and queue:
        raise click.UsageError("With --queue, get the rejected rows by `polyscreen jobs rejects`.")
    workspace = open_workspace()
    rows = read_polymers(file, column=column, sheet=sheet)
    name = loading.default_collection(file) if collection is None else collection
    with progress_bar("Loading") as progress:
        job = loading.load(
            workspace, rows, name, hypothetical=hypothetical, queue=queue, progress=progress
        )
    if rejects:
        Output("csv", rejects).emit(rejected_rows(workspace, job.id))
    report(workspace, job, output)


@click.command()
@click.argument("count", type=click.IntRange(0))
@click.option("--seed", default=0, show_default=True)
@click.option("--from", "parents", help="A file or collection to break up, not the catalogue.")
@click.option("--elements", metavar="C,O,N", help="The only elements allowed, beside H.")
@click.option("--min-atoms", type=int, help="Fewest heavy atoms in a repeat unit.")
@click.option("--max-atoms", type=int, help="Most heavy atoms in a repeat unit.")
@click.option("--enumerate", is_flag=True, help="Combine fragments in order, not at random.")
@click.option("--collection", default="generated", show_default=True)
@queue_option
@result_options
def generate(count: int, collection: str, queue: bool, output: Output, **options: Any) -> None:
    """Recombine fragments of known polymers into COUNT distinct hypothetical ones.

    They go into the database, or with --output into a file instead.
    """
    from polyscreen.screening import generating

    if queue and output.file:
        raise click.UsageError("Workers write to the database: use --queue or --output, not both.")
    workspace = open_workspace()
    given = {name: value for name, value in options.items() if value is not None}
    recipe = generating.plan_generation(workspace, count, **given)
    if output.file:
        output.emit(with_progress(generating.generated_table(recipe), "Generating", count))
        return
    with progress_bar("Generating") as progress:
        job = generating.generate(workspace, recipe, collection, queue=queue, progress=progress)
    report(workspace, job, output)
