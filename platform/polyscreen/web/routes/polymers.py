"""One polymer, or a list of them, whether stored or not."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from polyscreen.chemistry.drawing import draw
from polyscreen.chemistry.polymer import parse_polymer
from polyscreen.export.cells import plain_row
from polyscreen.screening import mapping, showing
from polyscreen.screening.contributions import Contributions, contributions
from polyscreen.screening.model_folders import active_folders
from polyscreen.screening.profile import Profile, profile
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.table import PolymerRow
from polyscreen.web.answers import Rows, rows_of
from polyscreen.web.parameters import PolymerText, Strict
from polyscreen.web.workspaces import Lent

router = APIRouter(tags=["Polymers"])

Pixels = Annotated[int, Query(ge=40, le=2000)]

# RDKit styles each line itself, which the page's own policy would forbid.
_DRAWING_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "Cache-Control": "private, max-age=86400",
}


class Inputs(Strict):
    inputs: Annotated[list[str], Field(max_length=10_000)]
    """Structures or names. None is taken for the name of a file."""

    def rows(self) -> list[PolymerRow]:
        return [PolymerRow(position, text) for position, text in enumerate(self.inputs, 1)]


class PredictionInputs(Inputs):
    properties: list[str] = Field(default=[])
    """All that have a model, if none"""


@router.post("/canonicalize")
def canonicalize(workspace: Lent, body: Inputs) -> Rows:
    """Give the canonical form of each input."""
    return rows_of(mapping.canonicalize(workspace, body.rows()))


@router.post("/fingerprint")
def fingerprint(workspace: Lent, body: Inputs) -> Rows:
    """Give the 600 numbers of each input."""
    table = mapping.fingerprint(_with_active_model(workspace), body.rows(), None)
    return rows_of(Table(table.columns, map(plain_row, table.rows)))


@router.post("/predict")
def predict(workspace: Lent, body: PredictionInputs) -> Rows:
    """Predict each input's properties, with 90% intervals. It stores nothing."""
    table = mapping.predict(_with_active_model(workspace), body.rows(), None, body.properties)
    return rows_of(table)


@router.get("/sweep")
def sweep(
    workspace: Lent,
    first: PolymerText,
    second: PolymerText,
    steps: Annotated[int, Query(ge=1, le=200)] = 10,
) -> Rows:
    """Predict the copolymers of a pair, in equal steps of mole fraction."""
    return rows_of(mapping.sweep(_with_active_model(workspace), first, second, steps))


@router.get("/polymerize")
def polymerize(monomer: str, partner: str | None = None) -> Rows:
    """List the repeat units that a monomer, or a pair, can give; the likeliest first."""
    return rows_of(mapping.polymerize(monomer, partner))


@router.get("/show")
def show(workspace: Lent, polymer: PolymerText) -> Rows:
    """List a polymer's predictions, beside any measured values."""
    return rows_of(showing.show(showing.find_subject(workspace, polymer)))


@router.get("/polymer")
def polymer(workspace: Lent, polymer: PolymerText) -> Profile:
    """Gather a polymer's names, groups, collections and values."""
    return profile(workspace, polymer)


@router.get("/contributions")
def part_contributions(workspace: Lent, polymer: PolymerText, property: str) -> Contributions:
    """Say how the prediction changes when each part of the repeat unit is taken out."""
    return contributions(workspace, polymer, property)


@router.get("/drawing", response_class=Response)
def drawing(
    psmiles: Annotated[str, Query(description="A repeat unit, drawn as written, or a copolymer")],
    width: Pixels = 320,
    height: Pixels = 200,
) -> Response:
    """Draw a repeat unit, as SVG."""
    key = parse_polymer(psmiles).psmiles if "{" in psmiles else psmiles
    return Response(draw(key, width, height), 200, _DRAWING_HEADERS, "image/svg+xml")


def _with_active_model(workspace: Workspace) -> Workspace:
    active_folders(workspace)  # another machine may have switched it
    return workspace
