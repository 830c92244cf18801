"""`db.data`: measured values and public data sets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from polyscreen.client.frames import Folder, as_frame, log, working
from polyscreen.properties.registry import new_property
from polyscreen.screening import datasets, measurements
from polyscreen.screening.workspace import Workspace
from polyscreen.sources.datasets import find_dataset
from polyscreen.sources.measurements import Rejected


class Data:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def import_values(
        self, file: Folder, *, new: Mapping[str, str] | None = None, **options: Any
    ) -> pd.DataFrame:
        """Store a file's values. The result's `attrs["rejected"]` lists the bad ones.

        `new` gives the units of properties of your own. The options are `units` and `mapping`
        (dictionaries), `method`, `source`, `terms`, `collection`, `column` and `sheet`.
        """
        rejected: list[Rejected] = []
        with working("Importing") as progress:
            tally = measurements.import_values(
                self._workspace,
                Path(file),
                reject=rejected.append,
                new=[new_property(key, unit) for key, unit in (new or {}).items()],
                note=log.warning,
                progress=progress,
                **options,
            )
        if rejected:
            log.warning("%d values were rejected; attrs['rejected'] lists them.", len(rejected))
        counts = as_frame(tally.table())
        counts.attrs["rejected"] = [row._asdict() for row in rejected]
        return counts

    def fetch(
        self, name: str, *, accept_non_commercial: bool = False, train_on_raw: bool = False
    ) -> pd.DataFrame:
        with working(name) as progress:
            tally = datasets.fetch_dataset(
                self._workspace,
                find_dataset(name),
                accept_non_commercial=accept_non_commercial,
                train_on_raw=train_on_raw,
                progress=progress,
            )
        return as_frame(tally.table())

    def list(self) -> pd.DataFrame:
        return as_frame(datasets.list_datasets())
