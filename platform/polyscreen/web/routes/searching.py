"""Searching, and what a search form needs to know."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse

from polyscreen.chemistry.substructure import GROUPS
from polyscreen.errors import InvalidInput
from polyscreen.properties.registry import Property
from polyscreen.screening import searching
from polyscreen.screening.search import Search
from polyscreen.screening.suggestions import Suggestions, suggest
from polyscreen.store.models import find_model
from polyscreen.store.polymers import collection_names
from polyscreen.store.properties import stored_properties
from polyscreen.store.time_limits import limit_statements
from polyscreen.web.answers import EXPORT_SECONDS, FileFormat, Rows, download, rows_of
from polyscreen.web.parameters import Count, PolymerText, SearchParameters
from polyscreen.web.workspaces import Lent

router = APIRouter(tags=["Searching"])

USUAL_ROWS = 100
MOST_ROWS = 10_000


class ExportParameters(SearchParameters):
    format: FileFormat = "csv"


@dataclass
class Statement:
    sql: str


@dataclass
class Vocabulary:
    properties: list[Property]
    modelled: list[str]
    unavailable: dict[str, str]
    groups: list[str]
    collections: list[str]


@router.get("/search")
def search(workspace: Lent, parameters: Annotated[SearchParameters, Query()]) -> Rows:
    """Find the polymers that meet a specification: the best 100, or `limit` up to 10,000."""
    wanted = parameters.search()
    is_cut = wanted.limit is None and not wanted.diverse
    if is_cut:
        wanted.limit = USUAL_ROWS
    if (wanted.limit or 0) > MOST_ROWS:
        raise InvalidInput(f"The limit is at most {MOST_ROWS:,}. /api/export gives any number.")
    answer = rows_of(searching.search(workspace, wanted))
    if is_cut and len(answer.rows) == USUAL_ROWS:
        answer.notes.append(f"The first {USUAL_ROWS}. Use `limit`, or /api/export for all.")
    return answer


@router.get("/export", response_class=FileResponse)
def export(workspace: Lent, parameters: Annotated[ExportParameters, Query()]) -> FileResponse:
    """Download every match of a search as a file."""
    limit_statements(workspace.db, EXPORT_SECONDS)
    return download(searching.search(workspace, _whole(parameters)), "polymers", parameters.format)


@router.get("/search/sql")
def search_sql(workspace: Lent, parameters: Annotated[SearchParameters, Query()]) -> Statement:
    """Give a search as SQL, to run in psql."""
    return Statement(searching.search_sql(workspace, _whole(parameters)))


@router.get("/similar")
def similar(workspace: Lent, polymer: PolymerText, limit: Count = 10) -> Rows:
    """List the nearest neighbours of a polymer, by fingerprint."""
    return rows_of(searching.search(workspace, Search(near=polymer, limit=limit)))


@router.get("/suggestions")
def suggestions(workspace: Lent, text: Annotated[str, Query(max_length=5000)]) -> Suggestions:
    """Say what a half-typed name, structure or bound may mean."""
    return suggest(workspace, text)


@router.get("/vocabulary")
def vocabulary(workspace: Lent) -> Vocabulary:
    """List the properties, named groups and collections that a search can use."""
    db = workspace.db
    model, properties = find_model(db, "active"), list(stored_properties(db).values())
    return Vocabulary(properties, model.keys, model.unavailable, list(GROUPS), collection_names(db))


def _whole(parameters: SearchParameters) -> Search:
    wanted = parameters.search()
    if wanted.limit is None and wanted.near and not wanted.diverse:
        wanted.limit = USUAL_ROWS  # every polymer is near, to some degree
    return wanted
