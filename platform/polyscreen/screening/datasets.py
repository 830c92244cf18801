"""Listing the public data sets, and fetching one into the database."""

from collections import Counter
from pathlib import Path

from polyscreen.progress import Progress
from polyscreen.screening.measurements import Tally, store_values
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.sources import datasets
from polyscreen.sources.datasets import Dataset
from polyscreen.sources.table import PolymerRow
from polyscreen.store.measurements import set_for_training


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
