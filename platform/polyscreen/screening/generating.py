"""Generating hypothetical polymers, into the database or as a stream."""

import contextlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path

from polyscreen.chemistry.elements import element_symbol
from polyscreen.chemistry.fragments import FragmentLibrary, Limits
from polyscreen.chemistry.polymer import parse_polymer
from polyscreen.chemistry.traits import traits
from polyscreen.errors import InvalidInput, InvalidPolymer
from polyscreen.progress import Progress
from polyscreen.screening.jobs import creating_job, run
from polyscreen.screening.loading import check_writable
from polyscreen.screening.parallel import map_on_all_cores
from polyscreen.screening.proposing import Recipe, shortfall_note
from polyscreen.screening.reading import read_polymer
from polyscreen.screening.search import as_list
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.catalogue import catalogue
from polyscreen.sources.inputs import is_file
from polyscreen.sources.table import read_polymers
from polyscreen.store import chunks, jobs
from polyscreen.store.jobs import Job
from polyscreen.store.polymers import collection_members

log = logging.getLogger(__name__)

# A file, a collection's name, or structures; by default the catalogue.
Parents = str | Path | list[str] | None

MOST_GENERATED = 1_000_000_000
MOST_PARENTS = 100_000


def plan_generation(
    workspace: Workspace,
    count: int,
    *,
    seed: int = 0,
    parents: Parents = None,
    elements: Sequence[str] = (),
    min_atoms: int = Limits().min_atoms,
    max_atoms: int = Limits().max_atoms,
    enumerate: bool = False,
) -> Recipe:
    """Break up the parents, and check the limits."""
    if not 0 <= count <= MOST_GENERATED:
        raise InvalidInput(f"The count must lie between 0 and {MOST_GENERATED:,}.")
    known = list(islice(_parents(workspace, parents), MOST_PARENTS + 1))
    if not 0 < len(known) <= MOST_PARENTS:
        raise InvalidInput(
            f"Fragments come from 1 to {MOST_PARENTS:,} polymers, but this source has "
            f"{'more' if known else 'none'}."
        )
    library = FragmentLibrary.from_polymers(known).to_json()
    allowed = [element_symbol(text) for text in as_list(elements)] or None
    recipe = Recipe(count, library, seed, allowed, min_atoms, max_atoms, enumerate)
    recipe.draw(0, 1)
    return recipe


def generate(
    workspace: Workspace,
    recipe: Recipe,
    collection: str = "generated",
    *,
    queue: bool = False,
    progress: Progress | None = None,
) -> Job:
    db = workspace.db
    check_writable(workspace, collection)
    parameters = {"collection": collection, "hypothetical": True, "recipe": asdict(recipe)}
    with creating_job(workspace, "generate", collection, parameters, queue) as job:
        batches = recipe.next_batches(proposed=0, distinct=0)
        chunks.add_chunks(db, job, "chemistry", ({"range": batch} for batch in batches))
        jobs.count(db, job, total=recipe.count, proposed=recipe.count)
    return run(workspace, job, progress)


def generated_table(recipe: Recipe) -> Table:
    """The same polymers as `generate` stores, with no database."""
    notes: list[str] = []
    return Table(["psmiles", "sa_score"], _distinct(recipe, notes), notes)


def _distinct(recipe: Recipe, notes: list[str]) -> Iterator[tuple[str, float]]:
    proposed = distinct = 0
    # SQLite's temporary database is a set that spills to disk.
    with contextlib.closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE seen (psmiles text PRIMARY KEY) WITHOUT ROWID")
        while batches := list(recipe.next_batches(proposed, distinct)):
            proposed = batches[-1][1]
            for described in map_on_all_cores(partial(_describe, recipe), batches):
                for psmiles, sa_score in described:
                    if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [psmiles]).rowcount:
                        distinct += 1
                        yield psmiles, sa_score
    if distinct < recipe.count:
        notes.append(shortfall_note(distinct))


def _describe(recipe: Recipe, batch: tuple[int, int]) -> list[tuple[str, float]]:
    described = []
    for text in recipe.draw(*batch):
        with contextlib.suppress(InvalidPolymer):
            polymer = parse_polymer(text)
            described.append((polymer.psmiles, round(traits(polymer).sa_score, 3)))
    return described


def _parents(workspace: Workspace, source: Parents) -> Iterable[str]:
    if source is None:
        yield from (entry.psmiles for entry in catalogue())
    elif isinstance(source, list):
        yield from source
    elif is_file(source):
        for row in read_polymers(source):
            try:
                if row.error:
                    raise InvalidPolymer(row.error)
                yield read_polymer(workspace, row.text).psmiles
            except InvalidPolymer as error:
                log.warning("Line %d gives no fragments: %s", row.line, error)
    else:
        yield from collection_members(workspace.db, str(source), MOST_PARENTS + 1)
