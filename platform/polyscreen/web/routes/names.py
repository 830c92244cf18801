"""Resolving names, and a user's decisions about them."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from polyscreen.screening.names import curation, lists
from polyscreen.web.answers import Done, Rows, rows_of
from polyscreen.web.parameters import Count, Id, Strict
from polyscreen.web.routes.polymers import Inputs
from polyscreen.web.workspaces import Lent

router = APIRouter(prefix="/names", tags=["Names"])


class Names(Inputs):
    store: bool = False
    """Keep new names, and queue the doubtful ones for review"""


class Merge(Strict):
    name: str
    other: str


class Split(Strict):
    names: Annotated[list[str], Field(min_length=1, max_length=1000)]
    psmiles: str | None = None
    """The structure of the new cluster"""


@router.post("/resolve")
def resolve(workspace: Lent, body: Names) -> Rows:
    """Find the polymer of each name."""
    return rows_of(lists.resolve_names(workspace, body.rows(), body.store))


@router.post("/cluster")
def cluster(workspace: Lent, body: Names) -> Rows:
    """Group names by polymer, on likely links as well as certain ones."""
    return rows_of(lists.cluster_names(workspace, body.rows(), body.store))


@router.get("/reviews")
def reviews(workspace: Lent, limit: Count = 100) -> Rows:
    """List the doubtful links, the likeliest first."""
    return rows_of(curation.review_queue(workspace, limit))


@router.post("/reviews/{review}/{verdict}")
def decide(workspace: Lent, review: Id, verdict: Literal["accept", "reject"]) -> Done:
    """Declare the two names of a doubtful link one polymer, or two."""
    return Done(message=curation.decide_review(workspace, review, verdict == "accept"))


@router.post("/merge")
def merge(workspace: Lent, body: Merge) -> Done:
    """Declare two names, or cluster ids, one polymer."""
    return Done(message=curation.merge_names(workspace, body.name, body.other))


@router.post("/split")
def split(workspace: Lent, body: Split) -> Done:
    """Move names out of their cluster, together into a new one."""
    return Done(message=curation.split_names(workspace, body.names, body.psmiles))


@router.get("/decisions")
def history(workspace: Lent) -> Rows:
    """List the merges, splits and reviews."""
    return rows_of(curation.decision_history(workspace))


@router.post("/decisions/{decision}/undo")
def undo(workspace: Lent, decision: Id) -> Done:
    """Take back a merge, split or review."""
    return Done(message=curation.undo_decision(workspace, decision))
