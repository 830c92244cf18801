"""A polymer's identity, from any of the ways it can be written."""

from collections.abc import Callable
from dataclasses import dataclass

from polyscreen.chemistry.canonical import canonicalize


@dataclass(frozen=True)
class Polymer:
    psmiles: str
    composition: tuple[tuple[str, float], ...]


def parse_polymer(text: str, lookup: Callable[[str], str | None] | None = None) -> Polymer:
    key = canonicalize((lookup(text) if lookup and "*" not in text else None) or text)
    return Polymer(key, ((key, 1.0),))
