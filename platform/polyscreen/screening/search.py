"""What a chemist can ask of a search. Every face fills in the same `Search`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from polyscreen.errors import InvalidInput

MOST_TERMS = 100
MOST_DIVERSE = 1000

_LISTS_BY_COMMA = ("without", "only", "near_by", "pareto", "properties")


@dataclass
class Search:
    """A list may also be given as one text; elements and properties may be joined by commas."""

    # "tg > 150 C", "100 C < tg < 200 C", "permeability_co2 / permeability_ch4 > 30"
    bounds: Sequence[str] = ()
    # Element symbols
    without: Sequence[str] = ()
    only: Sequence[str] = ()
    # SMARTS or named groups
    contains: Sequence[str] = ()
    lacks: Sequence[str] = ()
    backbone_contains: Sequence[str] = ()
    backbone_lacks: Sequence[str] = ()
    collection: str | None = None
    hypothetical: bool | None = None
    copolymer: bool | None = None
    mentioned: bool | None = None
    max_sa_score: float | None = None
    # A polymer, and the properties by which to measure nearness instead of the fingerprint
    near: str | None = None
    near_by: Sequence[str] = ()
    # Goals: a property or ratio with ":max" (the default) or ":min"; "chance"; "sa_score"
    sort: str | None = None
    pareto: Sequence[str] = ()
    # Rank a prediction outside its model's domain like any other
    ignore_domain: bool = False
    # Pick this many unlike polymers from the best matches
    diverse: int | None = None
    limit: int | None = None
    # The properties to show beside those that the search uses; all of them if empty
    properties: Sequence[str] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.default == ():
                value = as_list(value, by_comma=field.name in _LISTS_BY_COMMA)
                if len(value) > MOST_TERMS:
                    raise InvalidInput(f"A search takes at most {MOST_TERMS} of `{field.name}`.")
                setattr(self, field.name, value)
        if self.limit is not None and not 0 <= self.limit < 2**31:
            raise InvalidInput(f"The limit is a count of rows, not {self.limit}.")
        if self.diverse is not None and not 1 <= self.diverse <= MOST_DIVERSE:
            raise InvalidInput(f"A diverse pick has from 1 to {MOST_DIVERSE} polymers.")
        if self.near_by and not self.near:
            raise InvalidInput("Nearness by properties needs a polymer to be near to.")
        if len(self.pareto) == 1:
            raise InvalidInput("A Pareto front needs two goals or more.")


def as_list(value: str | Iterable[str] | None, by_comma: bool = True) -> list[str]:
    texts = [value] if isinstance(value, str) else list(value or ())
    if by_comma:
        texts = [part for text in texts for part in re.split("[,;]", text)]
    return [text.strip() for text in texts if text.strip()]
