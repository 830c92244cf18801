"""Measured and computed values from users' tables, wide or long, in the registry's units."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from polyscreen.errors import InvalidInput
from polyscreen.properties.aliases import fold
from polyscreen.properties.numbers import split_number
from polyscreen.properties.registry import PROPERTIES, Method, Property, find_property
from polyscreen.properties.units import convert, is_unit_of
from polyscreen.sources.delimited import Row
from polyscreen.sources.headings import is_missing
from polyscreen.sources.layout import Table, open_table
from polyscreen.sources.quantities import (
    LONGEST_HEADING,
    dielectric_key,
    invent_property,
    match_by_method,
    split_method,
    split_unit,
    states_method,
    unit_in,
)
from polyscreen.sources.table import PolymerRow, find_polymer_columns

ANY_PROPERTY = "*"  # the key in `units` of a unit for every value that lacks one
MOST_NEW_PROPERTIES = 100

_UNCERTAINTY = re.compile(r"(?:±|\+/?-) ?[\d.,]+ ?")
_BY_FREQUENCY = ("dielectricconstant", "dk", "permittivity", "relativepermittivity")
_FREQUENCY = Property("frequency", "Frequency", "Hz", "condition")
_TEMPERATURE = Property("temperature", "Temperature", "K", "condition")
_ROOM_TEMPERATURE = (288, 309)


class Measurement(NamedTuple):
    line: int
    polymer: str  # a structure, a copolymer or a name
    property: Property
    value: float  # in the property's unit
    method: Method
    name: str | None
    source: str


class Rejected(NamedTuple):
    """The fields are headings of the long format, so that a file of these can be read again."""

    line: int
    input: str
    name: str | None
    property: str
    value: str
    unit: str | None
    method: str | None
    source: str
    error: str


@dataclass(frozen=True)
class _Values:
    """A column of numbers."""

    index: int
    mark: str | None
    unit_index: int | None
    name: str | None = None  # of the property; None if each row names its own
    method: Method | None = None


def read_measurements(
    path: Path | str,
    *,
    column: str | None = None,
    sheet: str | None = None,
    mapping: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    method: Method | None = None,
    source: str | None = None,
    properties: Mapping[str, Property] = PROPERTIES,
    note: Callable[[str], object] = lambda message: None,
) -> Iterator[Measurement | Rejected]:
    """Stream a file's values. A file that cannot be understood is refused before any row.

    `mapping` gives the property for a heading, or for a word in the `property` column. `units`
    (by heading or property), `method` and `source` fill in what the file leaves unsaid. `note`
    hears of columns left out and of new properties.
    """
    table = open_table(path, sheet, [*([column] if column else []), *(mapping or {})])
    source = source or ("standard input" if str(path) == "-" else Path(path).name)
    reader = _Reader(table, column, mapping or {}, units or {}, method, source, properties, note)
    return (item for row in table.rows for item in reader.read(row))


def measurement(
    row: PolymerRow, known: Property, value: float, method: Method, source: str
) -> Measurement:
    """A value in the property's unit, checked against its physical range."""
    if not known.minimum <= value <= known.maximum:
        raise InvalidInput(
            f"{value:g} {known.unit} is outside the physical range of {known.key}, "
            f"{known.minimum:g} to {known.maximum:g}. Check the unit."
        )
    return Measurement(row.line, row.text, known, value, method, row.name, source)


class _Reader:
    def __init__(
        self,
        table: Table,
        column: str | None,
        mapping: Mapping[str, str],
        units: Mapping[str, str],
        method: Method | None,
        source: str,
        properties: Mapping[str, Property],
        note: Callable[[str], object],
    ) -> None:
        self.table, self.method, self.source, self.note = table, method, source, note
        self.properties, self.most = dict(properties), len(properties) + MOST_NEW_PROPERTIES
        self.mapping = {fold(word): key for word, key in mapping.items()}
        self.units = {fold(word): unit for word, unit in units.items()}
        self.polymers = find_polymer_columns(table, column)
        self.property_index = table.find("property", "propertyname", "prop")
        self.method_index = table.find("method")
        self.source_index = table.find("source", "doi", "reference", "ref")
        self.frequency = self._column_headed(r"(test)? ?_?freq(uency)?")
        self.temperature = self._column_headed(r"(test)? ?_?temp(erature)?")
        self.resolved: dict[tuple[str, Method | None], Property] = {}
        self.heading_units: dict[tuple[int, str], str | None] = {}
        for key in mapping.values():
            if fold(key) not in _BY_FREQUENCY and not match_by_method(key, method, properties):
                find_property(key, properties)
        long = self._column_headed("values?") if self.property_index is not None else None
        self.columns = [long] if long else self._wide_columns(mapping)
        for values in self.columns:
            self._require_unit(values)

    def read(self, row: Row) -> Iterator[Measurement | Rejected]:
        polymer, cells = self.polymers.read(row), row.cells
        source = _cell(cells, self.source_index) or self.source
        given = [v for v in self.columns if v.name is None or not is_missing(cells[v.index])]
        for values in given or (self.columns[:1] if row.error else []):
            name = values.name or _cell(cells, self.property_index) or ""
            name = self.mapping.get(fold(name), name)
            unit, stated = _cell(cells, values.unit_index), _cell(cells, self.method_index)
            try:
                method = values.method or self._method(stated)
                stated = method or stated
                known = self._resolve(name, method or self.method, values, cells)
                name, unit = known.key, unit or self._unit(values, known)
                if method and states_method(known) and method != known.method:
                    raise InvalidInput(f"{known.key} cannot come from the method {method}.")
                stated = method = (
                    known.method if states_method(known) else method or self.method or known.method
                )
                if polymer.error:
                    raise InvalidInput(polymer.error)
                yield measurement(polymer, known, self._value(values, cells, known), method, source)
            except InvalidInput as error:
                value, reason = cells[values.index], polymer.error or str(error)
                yield Rejected(
                    row.line, polymer.text, polymer.name, name, value, unit, stated or self.method,
                    source, reason,
                )  # fmt: skip

    def _method(self, cell: str | None) -> Method | None:
        method = split_method(cell)[1] if cell else None
        if cell and not method and not self.method:
            raise InvalidInput(f"The method {cell!r} is none of experiment, dft and md.")
        return method

    def _resolve(
        self, name: str, method: Method | None, values: _Values, cells: list[str]
    ) -> Property:
        if not name:
            raise InvalidInput("The row names no property.")
        if fold(name) in _BY_FREQUENCY and self.frequency and method in (None, "experiment"):
            if self.temperature and _cell(cells, self.temperature.index):
                kelvin = self._value(self.temperature, cells, _TEMPERATURE)
                if not _ROOM_TEMPERATURE[0] <= kelvin <= _ROOM_TEMPERATURE[1]:
                    raise InvalidInput(f"Measured at {kelvin:g} K, not at room temperature.")
            name = dielectric_key(self._value(self.frequency, cells, _FREQUENCY))
        if (name, method) not in self.resolved:
            known = match_by_method(name[:LONGEST_HEADING], method, self.properties)
            unit = _cell(cells, values.unit_index) or self.units.get(fold(name))
            self.resolved[name, method] = known or self._invent(name, unit)
        return self.resolved[name, method]

    def _invent(self, name: str, unit: str | None) -> Property:
        if len(self.properties) >= self.most:
            raise InvalidInput(f"A file may bring at most {MOST_NEW_PROPERTIES} new properties.")
        known = invent_property(name[:LONGEST_HEADING], unit, self.properties)
        self.note(f"{name!r} is a new property: {known.key}, in {known.unit}.")
        return self.properties.setdefault(known.key, known)

    def _value(self, values: _Values, cells: list[str], known: Property) -> float:
        if is_missing(cells[values.index]):
            raise InvalidInput(f"The row has no {known.key}.")
        number, rest = split_number(cells[values.index], values.mark)
        own = _UNCERTAINTY.sub("", rest).strip()
        if re.match(r"(?:-|to |\.\.) ?[-\d]", own):
            raise InvalidInput(f"{cells[values.index]!r} is a range, not one value.")
        unit = own or _cell(cells, values.unit_index) or self._unit(values, known)
        if unit is None:
            raise InvalidInput(_no_unit(known.key, known))
        return convert(number, unit, known)

    def _unit(self, values: _Values, known: Property) -> str | None:
        """The unit of a value that has none beside it."""
        if (values.index, known.key) not in self.heading_units:
            heading = self.table.columns[values.index]
            named = (
                unit
                for word, unit in self.units.items()
                if word == fold(heading)
                or match_by_method(self.mapping.get(word, word), known.method, self.properties)
                == known
            )
            own, given = unit_in(heading, known), next(named, None)
            if own and given and convert(1, own, known) != convert(1, given, known):
                raise InvalidInput(f"The heading {heading!r} contradicts the unit {given}.")
            default = "1" if known.unit == "1" else self.units.get(fold(ANY_PROPERTY))
            self.heading_units[values.index, known.key] = own or given or default
        return self.heading_units[values.index, known.key]

    def _require_unit(self, values: _Values) -> None:
        """Refuse the whole file when no value in a column can have a unit."""
        cells = self.table.values(values.index)
        known = match_by_method(values.name or "", values.method or self.method, self.properties)
        if not known or values.unit_index is not None or not cells:
            return
        if unit := self._unit(values, known):
            convert(1, unit, known)
        elif not any(
            re.search(r"\d\D*[^\W\d]|[%℃℉]", re.sub(r"\d[eE][-+]?\d", "", c)) for c in cells
        ):
            heading = self.table.columns[values.index]
            raise InvalidInput(f"{self.table.origin}: {_no_unit(heading, known)}")

    def _column_headed(self, pattern: str) -> _Values | None:
        heading = re.compile(rf"{pattern}(?: ?[(\[/].*|_[A-Za-z]{{1,3}})?", re.IGNORECASE)
        found = (i for i, column in enumerate(self.table.columns) if heading.fullmatch(column))
        index = next(found, None)
        return None if index is None else self._values(index, shares_unit="value" in pattern)

    def _values(
        self,
        index: int,
        name: str | None = None,
        method: Method | None = None,
        shares_unit: bool = False,
    ) -> _Values:
        heading = fold(self.table.columns[index])
        own = (f"{heading}unit", f"{heading}units", f"unit{heading}")
        unit_index = self.table.find(*own, *(("unit", "units") if shares_unit else ()))
        return _Values(index, self.table.decimal_mark(index), unit_index, name, method)

    def _wide_columns(self, mapping: Mapping[str, str]) -> list[_Values]:
        table, polymers = self.table, self.polymers
        mapped = {table.index(heading): key for heading, key in mapping.items()}
        taken = {polymers.structure, polymers.name, polymers.external_id}
        taken |= polymers.comonomers.indices if polymers.comonomers else set()
        found: dict[int, tuple[str, Method | None]] = {}
        left_out = []
        for index, heading in enumerate(table.columns):
            rest, method = split_method(heading[:LONGEST_HEADING])
            if index in mapped:
                found[index] = mapped[index], method
            elif index in taken or not heading:
                continue
            elif name := self._named_in(heading[:LONGEST_HEADING], rest, method or self.method):
                found[index] = name, method
            elif table.is_numeric(index):
                left_out.append(index)
        bracketed = {
            index: parts
            for index in left_out
            if (parts := re.fullmatch(r"(.+?) *[(\[](.+)[)\]]", table.columns[index]))
        }
        if not found and len(bracketed) == 1:
            index, parts = bracketed.popitem()
            found[index] = self._invent(parts[1], parts[2]).key, None
        conditions = {values.index for values in (self.frequency, self.temperature) if values}
        labels = [table.label(i) for i in left_out if i not in found and i not in conditions]
        listed = ", ".join(labels[:20]) + (" and more" if len(labels) > 20 else "")
        advice = "Name a column's property with --map COLUMN=KEY, and declare a new one with --new."
        if not found:
            columns = f" These hold numbers: {listed}." if labels else ""
            raise InvalidInput(f"No column of {table.origin} names a property.{columns} {advice}")
        if labels:
            self.note(f"Left out, as they name no known property and unit: {listed}. {advice}")
        return [self._values(i, *found[i], shares_unit=len(found) == 1) for i in found]

    def _named_in(self, heading: str, rest: str, method: Method | None) -> str | None:
        """The property, if the heading holds nothing else but a unit and a method."""
        if heading in self.properties or (fold(rest) in _BY_FREQUENCY and self.frequency):
            return heading
        for name, unit in [(rest, None), *split_unit(rest)]:
            name = re.sub(r"(?i)[ _]values?$", "", name)
            known = match_by_method(name, method, self.properties)
            if known and (unit is None or is_unit_of(unit, known)):
                return name
        return None


def _cell(cells: list[str], index: int | None) -> str | None:
    return None if index is None or is_missing(cells[index]) else cells[index].replace("\0", "")


def _no_unit(heading: str, known: Property) -> str:
    return (
        f"{heading!r} has no unit, and none is guessed. Put it in the heading, as in "
        f'"{heading} ({known.unit})", or give it with --unit "{known.key}={known.unit}".'
    )
