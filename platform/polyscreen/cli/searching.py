"""The commands that read the database."""

from typing import TYPE_CHECKING, Any

import click

from polyscreen.cli.output import Output, note, open_workspace, result_options, wrong_usage
from polyscreen.cli.reading_aids import compact_results
from polyscreen.screening.search import Search
from polyscreen.screening.table import Table

if TYPE_CHECKING:
    from polyscreen.screening.workspace import Workspace

ROWS_TO_READ = 20


@click.command()
@click.argument("bounds", nargs=-1, metavar="[BOUND]...")
@click.option("--without", multiple=True, metavar="F,Cl", help="Elements to exclude.")
@click.option("--only", multiple=True, metavar="C,O", help="The only elements allowed, beside H.")
@click.option("--contains", multiple=True, metavar="PATTERN", help="A SMARTS or a named group.")
@click.option("--lacks", multiple=True, metavar="PATTERN", help="The same, to be absent.")
@click.option("--backbone-contains", multiple=True, metavar="PATTERN", help="In the backbone.")
@click.option("--backbone-lacks", multiple=True, metavar="PATTERN", help="Not in the backbone.")
@click.option("--collection", help="Only polymers loaded into this collection.")
@click.option("--hypothetical/--known", default=None, help="Only generated ones, or none of them.")
@click.option("--copolymer/--homopolymer", default=None)
@click.option("--mentioned/--unmentioned", default=None, help="Whether a stored paper names it.")
@click.option("--max-sa-score", type=float, help="Synthetic accessibility: 1 (easy) to 10.")
@click.option("--near", metavar="POLYMER", help="Rank by nearness to this polymer.")
@click.option("--near-by", multiple=True, metavar="KEY,KEY", help="Nearness by these properties.")
@click.option("--sort", metavar="KEY[:min]", help="A property, a ratio, chance or sa_score.")
@click.option("--pareto", multiple=True, metavar="KEY,KEY[:min]", help="The best trade-offs.")
@click.option("--ignore-domain", is_flag=True, help="Do not rank in-domain predictions first.")
@click.option("--diverse", type=int, metavar="N", help="Pick N unlike polymers from the best.")
@click.option("--limit", type=int, help=f"Rows; by default {ROWS_TO_READ} in a table, else all.")
@click.option("--properties", multiple=True, metavar="KEY,KEY", help="The properties to show.")
@click.option("--show-sql", is_flag=True, help="Print the search as SQL for psql.")
@result_options
def search(output: Output, show_sql: bool, **options: Any) -> None:
    """Find the polymers that meet a specification.

    A BOUND is like "tg > 150 C", "100 C < tg < 200 C" or "permeability_co2 / permeability_ch4 >
    30". With no unit, it is in the property's own. Matches are ranked by their chance of meeting
    every bound.
    """
    from polyscreen.screening.searching import search_sql

    workspace = open_workspace()
    with wrong_usage():
        wanted = Search(**options)
        if wanted.limit is None and wanted.near and not wanted.diverse:
            wanted.limit = ROWS_TO_READ
        if show_sql:
            click.echo(search_sql(workspace, wanted))
        else:
            print_search(workspace, wanted, output)


@click.command()
@click.argument("polymer")
@click.option("--limit", type=click.IntRange(0), default=10, show_default=True)
@result_options
def similar(polymer: str, limit: int, output: Output) -> None:
    """List the nearest neighbours of a polymer, by fingerprint."""
    print_search(open_workspace(), Search(near=polymer, limit=limit), output)


@click.command()
@click.argument("polymer")
@result_options
def show(polymer: str, output: Output) -> None:
    """Show a polymer's predictions, beside any measured values."""
    from polyscreen.screening import showing

    subject = showing.find_subject(open_workspace(), polymer)
    table = showing.show(subject)
    if not output.for_reading:
        output.emit(table)
        return
    output.emit(Table(table.columns[:3], [row[:3] for row in table.rows][:1]))
    for section in (
        _without_blank_columns(subject.entries),
        _without_blank_columns(table.records()),
    ):
        if section.columns:
            click.echo()
            output.emit(section)


@click.command()
@click.argument("query")
@click.option("--write", is_flag=True, help="Allow it to change the database.")
@click.option("--timeout", default=600.0, show_default=True, help="Seconds; 0 for no limit.")
@result_options
def sql(query: str, write: bool, timeout: float, output: Output) -> None:
    """Run one SQL statement, read-only unless asked otherwise."""
    from polyscreen.screening.querying import run_sql

    table = run_sql(open_workspace(), query, write=write, seconds=timeout)
    if table.columns:
        output.emit(table)
    else:
        table.records()
        note("Done.")


def print_search(workspace: "Workspace", wanted: Search, output: Output) -> None:
    from polyscreen.screening import searching
    from polyscreen.store.properties import stored_properties

    if not output.for_reading:
        output.emit(searching.search(workspace, wanted))
        return
    shortened = wanted.limit is None and not wanted.diverse and not wanted.pareto
    if shortened:
        wanted.limit = ROWS_TO_READ
    units = {key: about.unit for key, about in stored_properties(workspace.db).items()}
    asked = len([*wanted.bounds, *wanted.pareto, *wanted.near_by, *wanted.properties])
    table = compact_results(searching.search(workspace, wanted), units, at_least=asked + 1)
    if shortened and len(list(table.rows)) == ROWS_TO_READ:
        table.notes.append(f"The first {ROWS_TO_READ}. Use --limit, or --output for all.")
    output.emit(table)


def _without_blank_columns(records: list[dict[str, Any]]) -> Table:
    repeated = {"id", "psmiles", "name"} if records and "psmiles" in records[0] else set()
    filled = {key: None for row in records for key, cell in row.items() if cell is not None}
    columns = [key for row in records[:1] for key in row if key in filled.keys() - repeated]
    return Table(columns, [[row[key] for key in columns] for row in records])
