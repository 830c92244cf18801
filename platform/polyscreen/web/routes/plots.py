"""The data behind the plots."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request

from polyscreen.screening import fingerprint_map, plots
from polyscreen.screening.fingerprint_map import MapPoint
from polyscreen.screening.plots import Histograms, PropertyRange, Scatter
from polyscreen.web.parameters import Filters
from polyscreen.web.workspaces import Lent

router = APIRouter(tags=["Plots"])


class ScatterParameters(Filters):
    x: str
    """A property, or a ratio of two"""
    y: str
    """Another"""


class MapParameters(Filters):
    colour: str = "tg"
    """The property or ratio that each point's `value` holds"""


@dataclass
class Map:
    points: list[MapPoint]
    updating: bool


@dataclass
class Ranges:
    ranges: list[PropertyRange]
    updating: bool


@router.get("/histograms")
def histograms(workspace: Lent, filters: Annotated[Filters, Query()]) -> Histograms:
    """Bin each property over a sample of all polymers, and of the matches."""
    return plots.histograms(workspace, filters.search())


@router.get("/scatter")
def scatter(workspace: Lent, asked: Annotated[ScatterParameters, Query()]) -> Scatter:
    """Sample the matches. /api/search with `pareto` gives their exact front."""
    return plots.scatter(workspace, asked.search(), asked.x, asked.y)


@router.get("/map")
def umap(request: Request, workspace: Lent, asked: Annotated[MapParameters, Query()]) -> Map:
    """Place a sample of the fingerprints by UMAP. While it is `updating`, ask again."""
    places, updating = request.app.state.layout.get(workspace)
    points = fingerprint_map.map_points(workspace, places or {}, asked.search(), asked.colour)
    return Map(points, updating)


@router.get("/bounds")
def property_bounds(request: Request, workspace: Lent) -> Ranges:
    """Give each property's exact minimum, mean and maximum. While `updating`, ask again."""
    ranges, updating = request.app.state.ranges.get(workspace)
    return Ranges(ranges or [], updating)
