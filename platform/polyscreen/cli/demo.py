"""A first look: fill the database, and ask it two questions."""

import shlex
import shutil
import sys

import click

from polyscreen.cli.output import Output, note, open_workspace
from polyscreen.cli.searching import print_search
from polyscreen.progress import progress_bar
from polyscreen.screening.search import Search

BOUNDS = ["tg > 200 C", "band_gap_bulk > 3.5"]


@click.command()
@click.option("--candidates", type=click.IntRange(0), default=20_000, show_default=True)
def demo(candidates: int) -> None:
    """Load the catalogue and generated candidates, and show two searches."""
    from polyscreen.screening import generating, loading

    workspace = open_workspace()
    note("Loading the catalogue of well-known polymers.")
    with progress_bar("Loading") as progress:
        known = loading.load_catalogue(workspace, progress)
    if candidates:
        note(f"Generating {candidates:,} candidates from fragments of those {known.total}.")
        recipe = generating.plan_generation(workspace, candidates)
        with progress_bar("Generating") as progress:
            generating.generate(workspace, recipe, progress=progress)

    program = "polyscreen" if shutil.which("polyscreen") else shlex.quote(sys.argv[0])
    click.echo(f"\n$ {program} search {shlex.join(BOUNDS)} --without F,Cl --limit 8")
    print_search(workspace, Search(BOUNDS, without="F,Cl", limit=8, properties="tg"), Output())
    click.echo(f"\n$ {program} similar PET --limit 8")
    print_search(workspace, Search(near="PET", limit=8, properties="tg"), Output())
    click.echo(
        f"""
Go on in SQL:
  psql "$({program} url)"
    SELECT name, psmiles, tg FROM candidates WHERE tg > 450 AND band_gap_bulk > 4;
    SELECT * FROM nearest('PET', 10);
With no psql at hand:  {program} sql "SELECT * FROM property_bounds"
In the browser:        {program} serve
Stop the database:     {program} down"""
    )
