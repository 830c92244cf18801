"""Storing measured and simulated values, with their polymers."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from polyscreen.errors import InvalidInput
from polyscreen.progress import Progress
from polyscreen.properties.registry import Property
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.measurements import Measurement, Rejected, read_measurements
from polyscreen.sources.table import PolymerRow
from polyscreen.store.measurements import StoredValue, add_values
from polyscreen.store.properties import add_properties, stored_properties

_CHUNK_VALUES = 2000


@dataclass
class Tally:
    """Counts by what was stored: a property's key and the method, or polymers, or names."""

    read: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    added: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    rejected: int = 0

    def rows(self) -> list[tuple[Any, ...]]:
        return [(*what, n, self.added[what], n - self.added[what]) for what, n in self.read.items()]

    def table(self) -> Table:
        return Table(["property", "method", "values", "added", "known"], self.rows())


def import_values(
    workspace: Workspace,
    path: Path | str,
    *,
    reject: Callable[[Rejected], object],
    new: Iterable[Property] = (),
    collection: str | None = None,
    terms: str | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Tally:
    """Store a file's values and their polymers. Doing it twice changes nothing.

    `reading` holds the options of `read_measurements`, and `new` the properties to declare.
    """
    from polyscreen.screening.loading import default_collection

    properties = stored_properties(workspace.db)
    for own in new:
        if (known := properties.setdefault(own.key, own)).unit != own.unit:
            raise InvalidInput(f"{own.key} is a property already, and is kept in {known.unit}.")
    values = read_measurements(path, properties=properties, **reading)
    name = default_collection(path) if collection is None else collection
    return store_values(workspace, values, name, reject, terms=terms, progress=progress)


def store_values(
    workspace: Workspace,
    values: Iterable[Measurement | Rejected],
    collection: str,
    reject: Callable[[Rejected], object],
    *,
    terms: str | None = None,
    for_training: bool = True,
    progress: Progress | None = None,
) -> Tally:
    from polyscreen.screening.loading import check_writable

    check_writable(workspace, collection)
    db, tally, remaining = workspace.db, Tally(), iter(values)
    while chunk := list(islice(remaining, _CHUNK_VALUES)):
        keys, reasons = _store_polymers(workspace, chunk, collection)
        groups: dict[tuple[Property, str], list[StoredValue]] = {}
        for item in chunk:
            if isinstance(item, Measurement) and _row(item) in reasons:
                item = item.rejected(reasons[_row(item)])
            if isinstance(item, Rejected):
                tally.rejected += 1
                reject(item)
                continue
            psmiles, known = keys[_row(item)], item.property
            groups.setdefault((known, item.method), []).append(
                StoredValue(
                    psmiles, known.key, item.value, item.method, item.source, terms, for_training
                )
            )
        add_properties(db, {known: None for known, _ in groups})
        for (known, method), group in groups.items():
            tally.read[known.key, method] += len(group)
            tally.added[known.key, method] += add_values(db, group)
        if progress:
            progress(tally.read.total() + tally.rejected, None)
    return tally


def _row(item: Measurement) -> PolymerRow:
    """With no line, so that all the values of one polymer share it."""
    return PolymerRow(0, item.polymer, item.name, item.external_id)


def _store_polymers(
    workspace: Workspace, chunk: list[Measurement | Rejected], collection: str
) -> tuple[dict[PolymerRow, str], dict[PolymerRow, str]]:
    """Each polymer's canonical form, or else why it has none."""
    from polyscreen.screening.storing import store_polymers

    distinct = list({_row(item): None for item in chunk if isinstance(item, Measurement)})
    rows = [row._replace(line=place) for place, row in enumerate(distinct)]
    stored, refused = store_polymers(workspace, rows, collection)
    return (
        {distinct[place]: psmiles for place, (_, psmiles) in stored.items()},
        {distinct[rejection.line]: rejection.reason for rejection in refused},
    )
