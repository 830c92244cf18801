"""The commands that start jobs, and those that manage them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polyscreen.cli.output import (
    SOME_REJECTED,
    Output,
    check_destination,
    file_options,
    note,
    open_workspace,
    result_options,
)
from polyscreen.progress import progress_bar, with_progress

if TYPE_CHECKING:
    from polyscreen.screening.workspace import Workspace
    from polyscreen.store.jobs import Job

REJECTIONS_SHOWN = 50

queue_option = click.option("--queue", is_flag=True, help="Leave the work to the workers.")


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


@click.group()
def jobs() -> None:
    """List, cancel and retry loads, generations and refills."""


@jobs.command("list")
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True)
@result_options
def list_jobs(limit: int, output: Output) -> None:
    """List the running jobs, then the latest. The rate is in rows a second."""
    from polyscreen.screening import jobs

    output.emit(jobs.list_jobs(open_workspace(), limit))


@jobs.command()
@click.argument("job", type=int)
def cancel(job: int) -> None:
    """Stop a job. What it has stored stays."""
    from polyscreen.screening import jobs

    jobs.cancel(open_workspace(), job)
    note(f"Cancelled job {job}. `polyscreen jobs retry {job}` does the rest.")


@jobs.command()
@click.argument("job", type=int)
@click.option("--queue/--here", default=None, help="Where to run; by default, where it ran.")
@result_options
def retry(job: int, queue: bool | None, output: Output) -> None:
    """Do the rest of a failed, cancelled or interrupted job."""
    from polyscreen.screening import jobs

    workspace = open_workspace()
    with progress_bar("Working") as progress:
        finished = jobs.retry(workspace, job, queue, progress)
    report(workspace, finished, output)


@jobs.command("remove")
@click.argument("job", type=int)
def remove_job(job: int) -> None:
    """Forget a job that is not running, with its unfinished and rejected rows."""
    from polyscreen.screening import jobs

    jobs.remove(open_workspace(), job)


@jobs.command()
@click.argument("job", type=int)
@result_options
def rejects(job: int, output: Output) -> None:
    """List a job's rejected rows, with their lines and reasons."""
    from polyscreen.screening.jobs import rejected_rows

    output.emit(rejected_rows(open_workspace(), job))


@click.group()
def models() -> None:
    """List the models, and choose the one that answers searches."""


@models.command("list")
@result_options
def list_models(output: Output) -> None:
    """List the models that the database holds."""
    from polyscreen.screening import models

    output.emit(models.list_models(open_workspace()))


@models.command()
@click.argument("model")
@queue_option
def use(model: str, queue: bool) -> None:
    """Switch to MODEL: a trained predictor's folder, a listed id, `previous` or `shipped`.

    Searches answer from the old model until the new one has predicted every polymer.
    """
    from polyscreen.screening.loading import use_model

    workspace = open_workspace()
    with progress_bar("Refilling") as progress:
        job = use_model(workspace, model, queue=queue, progress=progress)
    if queue:
        report(workspace, job, Output())
    else:
        note(f"Searches now use {job.description}. `polyscreen models use previous` goes back.")


@models.command()
@click.argument("model")
def remove(model: str) -> None:
    """Delete a listed model that is not in use, with its predictions."""
    from polyscreen.screening.models import remove_model

    remove_model(open_workspace(), model)


def report(workspace: "Workspace", job: "Job", output: Output) -> None:
    from polyscreen.screening.jobs import summary
    from polyscreen.store.jobs import rejections
    from polyscreen.store.workers import connected_workers

    for row in rejections(workspace.db, job.id, REJECTIONS_SHOWN):
        note(f"Line {row.line}: {row.reason} [{row.input[:200]}]")
    if job.rejected > REJECTIONS_SHOWN:
        note(f"`polyscreen jobs rejects {job.id}` lists all {job.rejected:,} rejected rows.")
    if job.queued and not connected_workers(workspace.db):
        note("No worker is running. `polyscreen up` starts one.")
    output.emit(summary(job))
    if job.rejected:
        sys.exit(SOME_REJECTED)
