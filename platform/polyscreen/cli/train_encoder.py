"""`polyscreen train encoder`."""

import sys
from pathlib import Path

import click

from polyscreen.cli.output import SOME_REJECTED, Output, note
from polyscreen.screening.table import Table

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, type=_FILE)
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The new encoder's folder.",
)
@click.option(
    "--preset",
    type=click.Choice(["compact", "paper"]),
    default="compact",
    show_default=True,
    help="Our recipe, or polyBERT's shape taught by masked tokens alone.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    default=90,
    show_default=True,
    help="Time to train for, once the corpus is ready.",
)
@click.option("--steps", type=click.IntRange(1), help="Train for this many steps instead.")
@click.option(
    "--share",
    type=click.FloatRange(0, 1, min_open=True),
    default=1.0,
    help="Keep this random share of the rows of FILES.",
)
@click.option(
    "--known",
    multiple=True,
    type=_FILE,
    help="Real polymers, which count six times and are recombined. May be repeated.",
)
@click.option(
    "--hypothetical",
    type=click.IntRange(0),
    default=0,
    help="Add this many generated polymers, and the catalogue.",
)
@click.option(
    "--start-from",
    "start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Go on from this encoder's tokenizer and weights.",
)
@click.option("--column", help="The column that holds the polymers.")
@click.option(
    "--device", type=click.Choice(["cpu", "cuda"]), help="[default: cuda if there is a GPU]"
)
@click.option(
    "--processes", type=click.IntRange(1), help="[default: one for each GPU, or each core]"
)
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
def encoder(
    files: tuple[Path, ...],
    output: Path,
    preset: str,
    minutes: float,
    steps: int | None,
    share: float,
    known: tuple[Path, ...],
    hypothetical: int,
    start: Path | None,
    column: str | None,
    device: str | None,
    processes: int | None,
    seed: int,
    format: str,
) -> None:
    """Pretrain an encoder on the polymers in FILES. Run it again to resume."""
    if not (files or known or hypothetical):
        raise click.UsageError("Give a file of polymers, or --hypothetical N.")
    from polyscreen.training.encoder.polymers import Selection
    from polyscreen.training.encoder.pretrain import pretrain

    report = pretrain(
        Selection(files, share, known, hypothetical, column),
        output,
        say=note,
        preset=preset,
        minutes=minutes,
        steps=steps,
        processes=processes,
        device=device,
        seed=seed,
        start=start,
    )
    Output(format).emit(Table(["measure", "value"], list(report.items())))
    note(f"The encoder is in {output}. Fit a predictor to it with `train predictor --encoder`.")
    if report["rejected_rows"]:
        note(f"{report['rejected_rows']:,} rows were rejected; `canonicalize FILE` says why.")
        sys.exit(SOME_REJECTED)
