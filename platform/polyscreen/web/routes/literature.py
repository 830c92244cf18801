"""Feeds, papers and the polymers that they mention."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from polyscreen.screening import literature
from polyscreen.screening.literature import reports
from polyscreen.screening.literature.mentions import find_names
from polyscreen.web.answers import Done, Rows, rows_of
from polyscreen.web.parameters import Count, Id, Strict
from polyscreen.web.uploads import BODY_IS_A_FILE, LARGEST_READ_AT_ONCE, Upload
from polyscreen.web.workspaces import Lent

router = APIRouter(tags=["Literature"])

FEED_SECONDS = 60

Days = Annotated[int, Query(ge=1, le=100_000)]


class Feed(Strict):
    service: str
    """crossref, openalex, europepmc or arxiv"""
    query: str
    every: str = "daily"
    """hourly, weekly, 6h, 3d..."""
    since: date | None = None
    filter: str = ""


@router.get("/feeds")
def list_feeds(workspace: Lent) -> Rows:
    """List the feeds, and how their last runs ended."""
    return rows_of(reports.list_feeds(workspace))


@router.post("/feeds", status_code=201)
def add_feed(workspace: Lent, body: Feed) -> Done:
    """Save a search of a literature service. Nothing is contacted until it runs."""
    return Done(message=f"Saved feed {literature.add_feed(workspace, **body.model_dump())}.")


@router.delete("/feeds/{feed}")
def remove_feed(workspace: Lent, feed: Id) -> Done:
    """Remove a feed. Its papers and polymers stay."""
    literature.remove_feed(workspace, feed)
    return Done(message=f"Removed feed {feed}.")


@router.post("/feeds/{feed}/run")
def run_feed(workspace: Lent, feed: Id) -> Rows:
    """Run a feed now, for about a minute at most. It keeps its place."""
    return rows_of(literature.run_feeds(workspace, [feed], seconds=FEED_SECONDS))


@router.get("/papers")
def papers(
    workspace: Lent, polymer: str | None = None, days: Days | None = None, limit: Count = 100
) -> Rows:
    """List the papers that mention a polymer, or all papers; the latest first."""
    return rows_of(reports.list_papers(workspace, polymer, days=days, limit=limit))


@router.get("/papers/new-polymers")
def new_polymers(workspace: Lent, days: Days = 7) -> Rows:
    """List the polymers that no stored paper mentioned until lately."""
    return rows_of(reports.new_polymers(workspace, days))


@router.post("/uploads/papers", max_body_size=LARGEST_READ_AT_ONCE, openapi_extra=BODY_IS_A_FILE)
def import_papers(file: Upload, workspace: Lent) -> Rows:
    """Store the papers of the RIS, BibTeX, PubMed or text file in the body."""
    table, rejected = literature.import_papers(workspace, [file])
    table.rows = [(file.name, *row[1:]) for row in table.rows]
    return rows_of(table, [text.replace(str(file), file.name) for text in rejected])


@router.post("/uploads/mentions", openapi_extra=BODY_IS_A_FILE)
def find_mentions(file: Upload) -> Rows:
    """List the polymers that the text in the body mentions. It stores nothing."""
    table, rejected = find_names(file)
    return rows_of(table, [text.replace(str(file), file.name) for text in rejected])
