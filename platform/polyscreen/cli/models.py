"""`polyscreen models`."""

import click

from polyscreen.cli.jobs import queue_option, report
from polyscreen.cli.output import Output, note, open_workspace, result_options
from polyscreen.progress import progress_bar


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
    from polyscreen.screening.switching import use_model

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
