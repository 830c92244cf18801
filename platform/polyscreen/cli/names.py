"""`polyscreen names`."""

from pathlib import Path

import click

from polyscreen.cli.literature import find
from polyscreen.cli.output import (
    Output,
    file_options,
    note,
    open_workspace,
    result_options,
)

_dry_run = click.option("--dry-run", is_flag=True, help="Store nothing.")


@click.group()
def names() -> None:
    """Resolve, cluster and curate polymer names."""


names.add_command(find)


@names.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@_dry_run
@file_options
@result_options
def resolve(
    inputs: tuple[str, ...], dry_run: bool, column: str | None, sheet: str | None, output: Output
) -> None:
    """Find the polymer of each name. INPUT is a name, or a file of names.

    A new name starts a cluster, and a doubtful one is queued for review.
    """
    from polyscreen.screening.names.lists import resolve_names
    from polyscreen.sources.inputs import input_rows

    rows = input_rows(inputs, column, sheet)
    output.emit(resolve_names(open_workspace(), rows, store=not dry_run))


@names.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@_dry_run
@file_options
@result_options
def cluster(
    file: str, dry_run: bool, column: str | None, sheet: str | None, output: Output
) -> None:
    """Group a file's names by polymer, on likely links as well as certain ones."""
    from polyscreen.screening.names.lists import cluster_names
    from polyscreen.sources.inputs import input_rows

    rows = input_rows([file], column, sheet)
    output.emit(cluster_names(open_workspace(), rows, store=not dry_run))


@names.command()
@click.option("--accept", type=int, multiple=True, metavar="ID", help="They are one polymer.")
@click.option("--reject", type=int, multiple=True, metavar="ID", help="They are two.")
@click.option("--limit", type=click.IntRange(0, 10**9), help="List only the likeliest.")
@result_options
def review(
    accept: tuple[int, ...], reject: tuple[int, ...], limit: int | None, output: Output
) -> None:
    """List the doubtful links, or decide on some."""
    from polyscreen.screening.names.curation import decide_review, review_queue

    if set(accept) & set(reject):
        raise click.UsageError("A link cannot be both accepted and rejected.")
    workspace = open_workspace()
    for number in dict.fromkeys(accept + reject):
        note(decide_review(workspace, number, accept=number in accept))
    if not accept and not reject:
        output.emit(review_queue(workspace, limit))


@names.command()
@click.argument("name")
@click.argument("other")
def merge(name: str, other: str) -> None:
    """Declare two names, or cluster ids, one polymer. It also settles an ambiguous name."""
    from polyscreen.screening.names.curation import merge_names

    note(merge_names(open_workspace(), name, other))


@names.command()
@click.argument("leaving", nargs=-1, required=True, metavar="NAME...")
@click.option("--psmiles", help="The structure of the new cluster.")
def split(leaving: tuple[str, ...], psmiles: str | None) -> None:
    """Move names out of their cluster, together into a new one."""
    from polyscreen.screening.names.curation import split_names

    note(split_names(open_workspace(), leaving, psmiles))


@names.command()
@click.argument("decision", type=int, required=False)
def undo(decision: int | None) -> None:
    """Take back a merge, split or review; by default the latest."""
    from polyscreen.screening.names.curation import undo_decision

    note(undo_decision(open_workspace(), decision))


@names.command()
@result_options
def history(output: Output) -> None:
    """List your merges, splits and reviews."""
    from polyscreen.screening.names.curation import decision_history

    output.emit(decision_history(open_workspace()))


@names.command()
@click.argument("model", metavar="DIR|shipped")
def use(model: str) -> None:
    """Judge doubtful names with a model from `train names`, or with the shipped one."""
    from polyscreen.screening.names.curation import use_name_model

    use_name_model(open_workspace(), None if model == "shipped" else Path(model))
    note(f"Doubtful names are now scored by {model}.")
