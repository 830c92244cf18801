"""`polyscreen jobs`, and what the commands that start a job share."""

import sys
from typing import TYPE_CHECKING

import click

from polyscreen.cli.output import (
    REJECTIONS_SHOWN,
    SOME_REJECTED,
    Output,
    note,
    open_workspace,
    result_options,
)
from polyscreen.progress import progress_bar

if TYPE_CHECKING:
    from polyscreen.screening.workspace import Workspace
    from polyscreen.store.jobs import Job

queue_option = click.option("--queue", is_flag=True, help="Leave the work to the workers.")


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
