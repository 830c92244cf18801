"""The commands that follow the literature."""

import sys
from datetime import datetime
from pathlib import Path

import click

from polyscreen.cli.output import (
    SOME_REJECTED,
    Output,
    note,
    open_workspace,
    result_options,
    wrong_usage,
)
from polyscreen.screening.table import Table

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_DAYS = click.IntRange(1, 100_000)


@click.group()
def literature() -> None:
    """Follow the literature, and store the polymers that papers mention."""


@literature.command()
@click.argument("service")
@click.argument("query")
@click.option("--every", default="daily", show_default=True, help="hourly, weekly, 6h, 3d...")
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="The first day; else a week ago.")
@click.option("--filter", default="", help="Crossref's or OpenAlex's own, as in issn:0024-9297.")
def add(service: str, query: str, every: str, since: datetime | None, filter: str) -> None:
    """Save a search of SERVICE: crossref, openalex, europepmc or arxiv."""
    from polyscreen.screening.literature import add_feed

    with wrong_usage():
        first = since.date() if since else None
        feed = add_feed(open_workspace(), service, query, every=every, since=first, filter=filter)
    note(
        f"Saved feed {feed}. `polyscreen up` runs it on schedule, `polyscreen literature run` now."
    )


@literature.command("list")
@result_options
def list_feeds(output: Output) -> None:
    """List the feeds, and how their last runs ended."""
    from polyscreen.screening.literature import reports

    output.emit(reports.list_feeds(open_workspace()))


@literature.command()
@click.argument("feed", type=int)
def remove(feed: int) -> None:
    """Remove a feed. Its papers and polymers stay."""
    from polyscreen.screening.literature import remove_feed

    remove_feed(open_workspace(), feed)
    note(f"Removed feed {feed}.")


@literature.command()
@click.argument("feeds", type=int, nargs=-1)
@result_options
def run(feeds: tuple[int, ...], output: Output) -> None:
    """Run these feeds now, or all of them."""
    from polyscreen.screening.literature import run_feeds

    table = run_feeds(open_workspace(), feeds)
    output.emit(table)
    if failed := [run for run in table.records() if run["error"]]:
        for each in failed:
            note(f"Feed {each['feed']} stopped early, and keeps its place. {each['error']}")
        sys.exit(1)


@literature.command("import")
@click.argument("files", type=_FILE, nargs=-1, required=True)
@result_options
def import_files(files: tuple[Path, ...], output: Output) -> None:
    """Store the papers in RIS, BibTeX or PubMed exports, or in plain text files."""
    from polyscreen.screening.literature import import_papers

    _emit(output, *import_papers(open_workspace(), files))


@literature.command()
@click.option("--days", type=_DAYS, default=7, show_default=True)
@result_options
def new(days: int, output: Output) -> None:
    """List the polymers that no stored paper mentioned before this week."""
    from polyscreen.screening.literature.reports import new_polymers

    output.emit(new_polymers(open_workspace(), days))


@literature.command()
@click.argument("polymer", required=False)
@click.option("--days", type=_DAYS, help="Only those stored in the last so many days.")
@click.option("--limit", type=click.IntRange(0, 10**9))
@result_options
def papers(polymer: str | None, days: int | None, limit: int | None, output: Output) -> None:
    """List the papers that mention POLYMER, a name or a structure, or all papers; latest first."""
    from polyscreen.screening.literature.reports import list_papers

    output.emit(list_papers(open_workspace(), polymer, days=days, limit=limit))


@click.command()
@click.argument("file", type=_FILE)
@result_options
def find(file: Path, output: Output) -> None:
    """List the polymers that a text or an export of references mentions. It stores nothing."""
    from polyscreen.screening.literature.mentions import find_names

    _emit(output, *find_names(file))


def _emit(output: Output, table: Table, rejected: list[str]) -> None:
    output.emit(table)
    for problem in rejected:
        note(problem)
    if rejected:
        sys.exit(SOME_REJECTED)
