"""The commands that map each input to a row, with no database."""

from pathlib import Path

import click

from polyscreen.cli.output import (
    Output,
    file_options,
    open_workspace,
    result_options,
)
from polyscreen.cli.reading_aids import one_row_per_property
from polyscreen.progress import with_progress

inputs_argument = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A trained predictor's folder, instead of the model in use.",
)
properties_option = click.option(
    "--properties", default="", metavar="KEY,KEY", help="Only these properties."
)


@click.command()
@inputs_argument
@file_options
@result_options
def canonicalize(inputs: list[str], column: str | None, sheet: str | None, output: Output) -> None:
    """Print the canonical form of each polymer. INPUT is a PSMILES, a name or a file."""
    from polyscreen.screening import mapping
    from polyscreen.sources.inputs import input_rows

    table = mapping.canonicalize(open_workspace(), input_rows(inputs, column, sheet))
    output.emit(with_progress(table, "Canonicalizing"))


@click.command()
@inputs_argument
@model_option
@file_options
@result_options
def fingerprint(
    inputs: list[str], model: Path | None, column: str | None, sheet: str | None, output: Output
) -> None:
    """Print the 600-number fingerprint of each polymer. INPUT is a PSMILES, a name or a file."""
    from polyscreen.screening import mapping
    from polyscreen.sources.inputs import input_rows

    table = mapping.fingerprint(open_workspace(), input_rows(inputs, column, sheet), model)
    output.emit(with_progress(table, "Fingerprinting"))


@click.command()
@inputs_argument
@model_option
@properties_option
@file_options
@result_options
def predict(
    inputs: list[str],
    model: Path | None,
    properties: str,
    column: str | None,
    sheet: str | None,
    output: Output,
) -> None:
    """Predict properties, with 90% intervals. INPUT is a PSMILES, a name or a file."""
    from polyscreen.screening import mapping
    from polyscreen.sources.inputs import input_rows

    workspace = open_workspace()
    table = mapping.predict(workspace, input_rows(inputs, column, sheet), model, properties)
    if output.for_reading:
        table = one_row_per_property(table, mapping.predicted_units(workspace, model))
    output.emit(with_progress(table, "Predicting"))


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--steps", type=click.IntRange(1, 1000), default=10, show_default=True)
@model_option
@properties_option
@result_options
def sweep(
    first: str, second: str, steps: int, model: Path | None, properties: str, output: Output
) -> None:
    """Predict the copolymers of a pair, from one homopolymer to the other."""
    from polyscreen.cli.reading_aids import compact_results
    from polyscreen.screening import mapping

    workspace = open_workspace()
    table = mapping.sweep(workspace, first, second, steps, model, properties)
    if output.for_reading:
        units = mapping.predicted_units(workspace, model)
        table = compact_results(table, units, at_least=properties.count(",") + 1)
    output.emit(table)


@click.command()
@click.argument("monomer")
@click.argument("partner", required=False)
@result_options
def polymerize(monomer: str, partner: str | None, output: Output) -> None:
    """List the repeat units that a monomer, or a pair of them, can give. They are SMILES."""
    from polyscreen.screening import mapping

    output.emit(mapping.polymerize(monomer, partner))
