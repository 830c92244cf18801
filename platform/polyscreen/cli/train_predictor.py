"""`polyscreen train predictor`."""

import functools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from polyscreen.cli.output import (
    REJECTIONS_SHOWN,
    SOME_REJECTED,
    Output,
    file_options,
    note,
    open_workspace,
)
from polyscreen.errors import InvalidInput

if TYPE_CHECKING:
    from polyscreen.screening.workspace import Workspace
    from polyscreen.sources.measurements import Measurement


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the new model and its report.",
)
@click.option("--from-scratch", is_flag=True, help="Use nothing of the shipped predictor.")
@click.option(
    "--encoder",
    metavar="DIR_OR_NAME",
    help="Another encoder: ours or polyBERT-format. Implies --from-scratch.",
)
@click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="Ours, or polyBERT's as a baseline, which implies --from-scratch.",
)
@click.option("--tune", is_flag=True, help="Search the networks' settings by Hyperband.")
@click.option("--terms", multiple=True, help="Terms of use of FILES, for the model to carry.")
@click.option("--seed", type=click.IntRange(0), default=0)
@file_options
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
def predictor(
    files: tuple[Path, ...],
    output: Path,
    from_scratch: bool,
    encoder: str | None,
    recipe: Literal["default", "paper"],
    tune: bool,
    terms: tuple[str, ...],
    seed: int,
    format: str,
    **layout: Any,
) -> None:
    """Learn properties from the values in FILES, or else from the stored measurements.

    The new model builds on the shipped one, and keeps all its properties.
    """
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from polyscreen.models.folder import SHIPPED_ENCODER, SHIPPED_PREDICTOR
    from polyscreen.screening.reading import read_polymer
    from polyscreen.sources.measurements import Rejected, read_measurements
    from polyscreen.training.predictor.training import train_predictor

    workspace, rejected = open_workspace(), 0

    def reject(source: str, line: int, reason: str) -> None:
        nonlocal rejected
        rejected += 1
        if rejected <= REJECTIONS_SHOWN:
            note(f"{source}, line {line}: {reason}" if line else f"{source}: {reason}")

    measurements, carried = ([], []) if files else _stored(workspace)
    for file in files:
        for item in read_measurements(file, note=note, **layout):
            if isinstance(item, Rejected):
                reject(file.name, item.line, item.error)
            else:
                measurements.append(item._replace(source=file.name))
        carried += [] if terms else [f"those of {file.name}"]
    if not from_scratch and (encoder or recipe == "paper"):
        from_scratch = True
        note("Training from scratch: the model will have only the properties in these data.")
    scores = train_predictor(
        measurements,
        output,
        encoder=encoder or SHIPPED_ENCODER,
        base=None if from_scratch else SHIPPED_PREDICTOR,
        recipe=recipe,
        tune=tune,
        terms=[*carried, *terms],
        seed=seed,
        read=functools.partial(read_polymer, workspace),
        reject=lambda value, reason: reject(value.source, value.line, reason),
    )
    Output(format).emit(scores)
    note(f"The model and its report are in {output}. Switch to it with `polyscreen models use`.")
    if rejected:
        note(f"Rejected {rejected:,} values.")
        sys.exit(SOME_REJECTED)


def _stored(workspace: "Workspace") -> tuple[list["Measurement"], list[str]]:
    """The stored values that training may use, and their terms."""
    from polyscreen.sources.measurements import Measurement
    from polyscreen.store.measurements import stored_values
    from polyscreen.store.properties import stored_properties

    values: list[Any] = [value for value in stored_values(workspace.db) if value.for_training]
    if not values:
        raise InvalidInput(
            "There are no stored values to learn from. Give a file, or add some with "
            "`polyscreen data fetch` or `polyscreen data import`."
        )
    known = stored_properties(workspace.db)
    return [
        Measurement(0, v.psmiles, known[v.property], v.value, v.method, None, v.source)
        for v in values
    ], [value.terms for value in values if value.terms]
