"""The commands that bring in measured values and public data."""

import json
import sys
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import click

from polyscreen.cli.output import (
    REJECTIONS_SHOWN,
    SOME_REJECTED,
    Command,
    Output,
    check_destination,
    file_options,
    note,
    open_workspace,
    result_options,
    wrong_usage,
)
from polyscreen.progress import progress_bar
from polyscreen.screening.table import Table


@click.group()
def data() -> None:
    """Import your own measurements, and fetch public data sets."""


@data.command("list")
@result_options
def list_datasets(output: Output) -> None:
    """List the public data sets, with their properties and terms."""
    from polyscreen.screening.datasets import list_datasets

    if not output.for_reading:
        output.emit(list_datasets())
        return
    for row in list_datasets().records():  # too wide for a table
        click.echo(f"{row['name']}: {row['description']} ({row['megabytes']} MB)")
        lines = {
            "holds": ", ".join(row["properties"]) or row["holds"],
            "terms": row["terms"],
            "credit": row["credit"],
        }
        for label, text in lines.items():
            click.echo(click.wrap_text(text, 100, f"  {label:8}", " " * 10))


@data.command()
@click.argument("names", nargs=-1)
@click.option("--accept-non-commercial", is_flag=True, help="Agree to non-commercial terms.")
@click.option("--train-on-raw", is_flag=True, help="Let training use OpenPoly, errors and all.")
@result_options
def fetch(
    names: tuple[str, ...], accept_non_commercial: bool, train_on_raw: bool, output: Output
) -> None:
    """Download the data sets NAMES from their publishers, check them and store them.

    With no name, fetch every set of property values whose terms you have accepted. To download
    from a mirror, set POLYSCREEN_DATA_MIRROR to its URL.
    """
    from polyscreen.screening.datasets import fetch_dataset
    from polyscreen.sources.datasets import DATASETS, find_dataset, require_consent

    with wrong_usage():
        chosen = [find_dataset(name) for name in dict.fromkeys(names)]
        for dataset in chosen:
            require_consent(dataset, accept_non_commercial)
    for dataset in [] if names else DATASETS.values():
        if dataset.non_commercial and not accept_non_commercial:
            note(f"Skipping {dataset.name}, which needs --accept-non-commercial.")
        elif dataset.holds == "values":
            chosen.append(dataset)
    workspace, rows = open_workspace(), []
    for dataset in chosen:
        note(f"{dataset.name}: {dataset.credit}. Terms: {dataset.terms}.")
        with progress_bar(dataset.name) as progress:
            tally = fetch_dataset(
                workspace,
                dataset,
                accept_non_commercial=accept_non_commercial,
                train_on_raw=train_on_raw,
                progress=progress,
            )
        rows += [(dataset.name, *row) for row in tally.rows()]
        if tally.rejected:
            note(f"Left out {tally.rejected:,} with a wrong structure or an impossible value.")
        if not dataset.for_training and not train_on_raw:
            note(f"Training will not use {dataset.name}, unless it is fetched with --train-on-raw.")
    output.emit(Table(["source", "property", "method", "values", "added", "known"], rows))


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """NAME=VALUE options as a dictionary. A unit alone stands for every property."""
    pairs = {}
    for text in given:
        name, sign, value = text.rpartition("=")
        if not name.strip() and (sign or option.name != "units"):
            raise click.BadParameter(f"Write {option.metavar}, not {text!r}.")
        pairs[name.strip() or "*"] = value.strip()
    return pairs


def _pair_option(flag: str, name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(flag, name, metavar=metavar, help=help, multiple=True, callback=_pairs)


@data.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@_pair_option("--unit", "units", "[KEY=]UNIT", "The unit of values that have none: tg=C.")
@_pair_option("--map", "mapping", "COLUMN=KEY", "A column's property; with no KEY, leave it out.")
@_pair_option("--new", "new", "KEY=UNIT", "Declare a property of your own: conductivity=S/cm.")
@click.option("--log", metavar="KEY", multiple=True, help="A --new one that spans many decades.")
@click.option(
    "--method",
    type=click.Choice(["experiment", "dft", "md"], case_sensitive=False),
    help="For values whose method the file does not give; by default the property's usual one.",
)
@click.option("--source", help="For values whose source the file does not give; else its name.")
@click.option("--terms", help="Terms of use, which pass to a model trained on these values.")
@click.option("--collection", help="A name for these polymers; by default the file's.")
@click.option(
    "--rejects",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the rejected values to this file, to mend and import again.",
)
@file_options
@result_options
def import_values(
    file: str,
    new: dict[str, str],
    log: tuple[str, ...],
    rejects: Path | None,
    output: Output,
    **options: Any,
) -> None:
    """Store the values in FILE: a column for each property, or `property` and `value` columns."""
    from polyscreen.properties.registry import new_property
    from polyscreen.screening.measurements import import_values
    from polyscreen.sources.measurements import Rejected

    check_destination(rejects)
    with wrong_usage():
        if undeclared := set(log) - new.keys():
            raise click.UsageError(f"--log {min(undeclared)} needs a --new of that name.")
        own = [
            new_property(key, unit, scale="log10" if key in log else "linear")
            for key, unit in new.items()
        ]
    with tempfile.TemporaryFile("w+") as spool:
        with progress_bar("Importing") as progress:
            tally = import_values(
                open_workspace(),
                file,
                reject=lambda rejected: print(json.dumps(rejected), file=spool),
                new=own,
                note=note,
                progress=progress,
                **options,
            )
        spool.seek(0)
        for line in islice(spool, REJECTIONS_SHOWN):
            row = Rejected(*json.loads(line))
            note(f"Line {row.line}: {row.error} [{row.input[:200]}]")
        if rejects:
            spool.seek(0)
            Output("csv", rejects).emit(Table(Rejected._fields, map(json.loads, spool)))
    output.emit(tally.table())
    if tally.rejected:
        advice = "" if rejects else " With --rejects FILE they are written out, to be mended."
        note(f"Rejected {tally.rejected:,} values.{advice}")
        sys.exit(SOME_REJECTED)
