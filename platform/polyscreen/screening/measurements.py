"""Storing measured and simulated values, from users' files and from the public data sets."""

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
from polyscreen.sources import datasets
from polyscreen.sources.datasets import Dataset
from polyscreen.sources.measurements import Measurement, Rejected, read_measurements
from polyscreen.sources.table import PolymerRow
from polyscreen.store.measurements import StoredValue, add_values, set_for_training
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


def list_datasets() -> Table:
    return Table(
        ["name", "holds", "megabytes", "terms", "description", "credit", "properties"],
        [
            (
                dataset.name,
                dataset.holds,
                round(sum(file.size for file in dataset.files) / 1e6, 2),
                dataset.terms,
                dataset.description,
                dataset.credit,
                dataset.properties,
            )
            for dataset in datasets.DATASETS.values()
        ],
    )


def fetch_dataset(
    workspace: Workspace,
    dataset: Dataset,
    *,
    accept_non_commercial: bool = False,
    train_on_raw: bool = False,
    progress: Progress | None = None,
) -> Tally:
    """Download, check and store a public set. Rows that are wrong at the source are counted."""
    folder = workspace.settings.home / "downloads"
    datasets.download_dataset(dataset, folder, accept_non_commercial)
    if dataset.holds == "structures":
        return _load_structures(workspace, dataset, folder, progress)
    if dataset.holds == "names":
        return _add_names(workspace, dataset, folder)
    for_training = dataset.for_training or train_on_raw
    tally = store_values(
        workspace,
        datasets.read_values(dataset, folder),
        dataset.name,
        lambda rejected: None,
        terms=dataset.terms,
        for_training=for_training,
        progress=progress,
    )
    set_for_training(workspace.db, dataset.name, dataset.terms, for_training)
    return tally


def _load_structures(
    workspace: Workspace, dataset: Dataset, folder: Path, progress: Progress | None
) -> Tally:
    from polyscreen.screening.loading import load

    structures = datasets.read_structures(dataset, folder)
    job = load(
        workspace,
        (PolymerRow(number, text) for number, text in enumerate(structures, 1)),
        dataset.name,
        hypothetical=True,
        progress=progress,
    )
    what: tuple[str, str | None] = ("polymers", None)
    return Tally(Counter({what: job.added + job.known}), Counter({what: job.added}), job.rejected)


def _add_names(workspace: Workspace, dataset: Dataset, folder: Path) -> Tally:
    from polyscreen.names.records import DictionaryEntry
    from polyscreen.screening.names import add_dictionary

    entries = [DictionaryEntry(*entry) for entry in datasets.read_names(dataset, folder)]
    added = add_dictionary(workspace.db, entries, dataset.name)
    what: tuple[str, str | None] = ("names", None)
    return Tally(Counter({what: sum(len(e.names) for e in entries)}), Counter({what: added}))
