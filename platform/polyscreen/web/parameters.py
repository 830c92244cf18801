"""A `Search` in a URL. A mistyped parameter is refused, as ignoring it would give wrong results."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from polyscreen.screening.search import Search

Id = Annotated[int, Field(ge=0, lt=2**31)]
Count = Annotated[int, Field(ge=0, le=10_000)]
PolymerText = Annotated[
    str, Field(min_length=1, max_length=5000, description="A PSMILES, a copolymer, a name or an id")
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


class Filters(Strict):
    bounds: list[str] = []
    """Such as `tg > 150 C` or `permeability_co2 / permeability_ch4 > 30`"""
    without: list[str] = []
    """Elements to exclude, such as `F,Cl`"""
    only: list[str] = []
    """The only elements allowed, beside hydrogen"""
    contains: list[str] = []
    """A SMARTS or a named group that must be present"""
    lacks: list[str] = []
    """One that must be absent"""
    backbone_contains: list[str] = []
    """One that must be in the backbone"""
    backbone_lacks: list[str] = []
    """One that must not be in the backbone"""
    collection: str | None = None
    """Only polymers loaded into this collection"""
    hypothetical: bool | None = None
    """Only generated polymers, or only known ones"""
    copolymer: bool | None = None
    """Only copolymers, or only homopolymers"""
    mentioned: bool | None = None
    """Whether a stored paper names it"""
    max_sa_score: float | None = None
    """Synthetic accessibility, from 1 (easy) to 10"""

    def search(self) -> Search:
        return Search(**self.model_dump(include=set(SearchParameters.model_fields)))


class SearchParameters(Filters):
    near: str | None = None
    """Rank by nearness to this polymer"""
    near_by: list[str] = []
    """Measure nearness by these properties, not by the fingerprint"""
    sort: str | None = None
    """A property, a ratio, `chance` or `sa_score`, with `:max` or `:min`"""
    pareto: list[str] = []
    """Keep only the best trade-offs between these goals"""
    ignore_domain: bool = False
    """Rank a prediction outside its model's domain like any other"""
    diverse: int | None = None
    """Pick this many unlike polymers from the best"""
    limit: int | None = None
    """The most rows to give"""
    properties: list[str] = []
    """The properties to show beside those that the search uses; all if none"""
