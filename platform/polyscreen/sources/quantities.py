"""What a heading or a cell says was measured: the property, the method and the unit."""

import math
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from polyscreen.errors import InvalidInput
from polyscreen.properties.aliases import LOG_FREQUENCIES, fold
from polyscreen.properties.registry import (
    Method,
    Property,
    find_property,
    match_property,
    new_property,
)
from polyscreen.properties.units import is_unit_of

LONGEST_HEADING = 120

_METHOD_WORDS: dict[Method, str] = {
    "experiment": r"exp(?:t|tl|eriment(?:al)?)?|measure(?:d|ment)|dsc|dmt?a|tga|tma",
    "dft": r"dft|density functional theory|hse(?:06)?|pbe|b3lyp",
    "md": r"md|molecular dynamics",
}
_METHOD = re.compile(
    r"[(\[]?(?<![^\W_])(?:"
    + "|".join(f"(?P<{method}>{words})" for method, words in _METHOD_WORDS.items())
    + r")(?![^\W_])\.?(?:[)\]](?=$|[ _/,]))?",
    re.IGNORECASE,
)
_ENDINGS: dict[Method, str] = {"experiment": "_exp", "dft": "_dft", "md": "_md"}
_UNIT_START = re.compile(r"[ _,/(\[]|(?<![ _,/(\[])(?=[°℃℉%])")


def split_method(text: str) -> tuple[str, Method | None]:
    """`Tg (K) exp` is `Tg (K)` by experiment."""
    found = _METHOD.search(text)
    if not found:
        return text, None
    method = next(method for method in _METHOD_WORDS if found[method])
    return f"{text[: found.start()]} {text[found.end() :]}".strip(" _,"), method


def split_unit(heading: str) -> Iterator[tuple[str, str]]:
    """Every way to read the heading as a name and then a unit, the shortest name first."""
    if heading.startswith("%"):
        yield heading[1:], "%"
    for found in _UNIT_START.finditer(heading):
        unit = re.sub(r"^[ _,/]*(?:in )?", "", heading[found.start() :]).strip(" _,")
        if re.fullmatch(r"\(.*\)|\[.*\]", unit):
            unit = unit[1:-1]
        if found.start() and unit:
            # An identifier has no slash: density_g_cm3.
            yield heading[: found.start()], unit.strip(" ,")
            if "_" in unit:
                yield heading[: found.start()], unit.replace("_", "/", 1)


def unit_in(heading: str, target: Property) -> str | None:
    """The unit at the end of a heading, whatever comes before it."""
    units = (unit for _, unit in split_unit(split_method(heading[:LONGEST_HEADING])[0]))
    return next((unit for unit in units if unit != "1" and is_unit_of(unit, target)), None)


def match_by_method(
    name: str, method: Method | None, properties: Mapping[str, Property]
) -> Property | None:
    """`density` by MD is `density_md`. A name that states its own method keeps it."""
    found = match_property(name, properties)
    if method is None or split_method(name)[1]:
        return found
    stem = found.key.removesuffix(_ENDINGS[found.method]) if found else name
    return match_property(stem + _ENDINGS[method], properties) or found


def states_method(known: Property) -> bool:
    return known.key.endswith(_ENDINGS[known.method])


def invent_property(name: str, unit: str | None, properties: Mapping[str, Property]) -> Property:
    """A property that the registry lacks, unless the name looks like a slip for one that it has."""
    folded = fold(name)
    near = [
        known
        for known in properties.values()
        if abs(len(fold(known.key)) - len(folded)) < 2
        and get_close_matches(folded, [fold(known.key)], cutoff=0.8)
    ]
    family = [known for known in properties.values() if fold(known.key).startswith(folded)]
    similar = near + (family if len(family) > 1 else [])
    if not unit or any(is_unit_of(unit, known) for known in similar):
        try:
            return find_property(name, properties)
        except InvalidInput as error:
            raise InvalidInput(
                f"{str(error).partition(' The properties')[0]} Name the property with "
                f'--map "{name}=KEY", or declare a new one with --new KEY=UNIT.'
            ) from None
    key = re.sub(r"[\W_]+", "_", name.lower()).strip("_")
    return new_property(key, unit, label=None if name == key else name)


def dielectric_key(hertz: float) -> str:
    """The key of the dielectric constant at this frequency, give or take a quarter."""
    for power in LOG_FREQUENCIES:
        if hertz > 0 and abs(math.log10(hertz) - float(power.replace("_", "."))) < 0.1:
            return f"dielectric_constant_{power}"
    raise InvalidInput(
        f"No dielectric constant is kept at {hertz:g} Hz, only at "
        f"{', '.join(LOG_FREQUENCIES.values())}."
    )
