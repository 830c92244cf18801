"""The commands that run and inspect the servers."""

import os
import sys

import click

from polyscreen.cli.output import Output, note, open_workspace, result_options


@click.command()
def up() -> None:
    """Start the database, the broker, a worker and the scheduler, in the background."""
    from polyscreen.screening import stack

    workspace = open_workspace()
    stack.up(workspace)
    Output().emit(stack.status(workspace))


@click.command()
def down() -> None:
    """Stop everything that runs in the background. The data stays."""
    from polyscreen.screening import stack

    stopped = stack.down(open_workspace())
    note(f"Stopped: {', '.join(stopped)}." if stopped else "Nothing was running.")


@click.command()
@result_options
def status(output: Output) -> None:
    """Show the servers, workers, model and jobs."""
    from polyscreen.screening import stack

    output.emit(stack.status(open_workspace()))


@click.command()
def url() -> None:
    """Print the database's URL, for psql and other clients."""
    workspace = open_workspace()
    _ = workspace.db  # a client expects the views to exist
    click.echo(workspace.url)


@click.command()
@click.option(
    "--queues",
    type=click.Choice(["chemistry,models", "chemistry", "models"]),
    default="chemistry,models",
    help="Give a GPU machine `models`, and the machines that feed it `chemistry`.",
)
@click.option("--concurrency", type=click.IntRange(1), help="Processes; one a core, or one a GPU.")
def worker(queues: str, concurrency: int | None) -> None:
    """Run a Celery worker in the foreground."""
    from polyscreen.settings import ONE_PER_CORE, has_gpu, usable_cores

    if not ONE_PER_CORE.items() <= os.environ.items():  # these are read when a program starts
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | ONE_PER_CORE)
    with open_workspace() as workspace:
        _ = workspace.db  # fail now if the database is unusable
    from polyscreen.workers.app import app

    concurrency = concurrency or (1 if queues == "models" and has_gpu() else usable_cores())
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={queues}", f"-c{concurrency}", *quiet])


@click.command()
def beat() -> None:
    """Run the scheduler of literature feeds in the foreground."""
    from polyscreen.workers.app import app

    app.start(["--quiet", "beat"])
