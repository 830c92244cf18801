"""The operations that give one row for each input, in order, and need no database."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import psycopg

from polyscreen.chemistry.polymer import Polymer, parse_polymer
from polyscreen.chemistry.polymer import sweep as sweep_pair
from polyscreen.errors import InvalidInput
from polyscreen.properties.registry import PROPERTIES, find_property
from polyscreen.screening.parallel import batches_of, map_on_all_cores
from polyscreen.screening.reading import read_polymer, unit_of
from polyscreen.screening.search import as_list
from polyscreen.screening.search_planning import require_model
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.settings import Settings, has_gpu
from polyscreen.sources.table import PolymerRow
from polyscreen.store.connection import describe_error
from polyscreen.store.models import PREDICTION_SUFFIXES

if TYPE_CHECKING:
    from polyscreen.screening.model_folders import ModelFolders

BATCH_ROWS = 1000

Cells = Callable[[list[Polymer]], Sequence[Sequence[Any]]]


def canonicalize(workspace: Workspace, rows: Iterable[PolymerRow]) -> Table:
    return _mapped(workspace, rows, [], None)


def fingerprint(workspace: Workspace, rows: Iterable[PolymerRow], model: Path | None) -> Table:
    folders = _folders(workspace, model)

    def cells(polymers: list[Polymer]) -> list[list[Any]]:
        values = folders.fingerprints([polymer.composition for polymer in polymers])
        return [[vector] for vector in _rounded(values, digits=5)]

    return _mapped(workspace, rows, ["fingerprint"], cells)


def predict(
    workspace: Workspace,
    rows: Iterable[PolymerRow],
    model: Path | None = None,
    properties: Sequence[str] = (),
) -> Table:
    folders = _folders(workspace, model)
    modelled = {about.key: about for about in folders.predictor.properties}
    chosen = [find_property(text, {**PROPERTIES, **modelled}) for text in as_list(properties)]
    for about in chosen:
        require_model(about, list(modelled), folders.predictor.unavailable)
    keys = list(dict.fromkeys(about.key for about in chosen or modelled.values()))
    return _mapped(
        workspace,
        rows,
        prediction_columns(keys),
        lambda polymers: prediction_cells(folders, keys, polymers),
    )


def sweep(
    workspace: Workspace,
    first: str,
    second: str,
    steps: int = 10,
    model: Path | None = None,
    properties: Sequence[str] = (),
) -> Table:
    """Predictions from pure `second` to pure `first`, in equal steps of mole fraction."""
    polymers = sweep_pair(second, first, steps + 1, lambda name: unit_of(workspace, name))
    rows = [PolymerRow(0, polymer.psmiles, None, None, None) for polymer in polymers]
    table = predict(workspace, rows, model, properties)
    return Table(
        ["fraction_1", "psmiles", *table.columns[3:]],
        [[step / steps, row[1], *row[3:]] for step, row in enumerate(table.rows)],
    )


def polymerize(monomer: str, partner: str | None = None) -> Table:
    """Each reading, the likeliest first. `unit` is the monomer's own, for use in a copolymer."""
    from polyscreen.chemistry import monomers

    readings = monomers.polymerize(monomer, partner)
    return Table(
        ["psmiles", "unit", "mechanism"],
        [(parse_polymer(r.psmiles).psmiles, r.psmiles, r.mechanism) for r in readings],
    )


def predicted_units(workspace: Workspace, model: Path | None) -> dict[str, str]:
    return {about.key: about.unit for about in _folders(workspace, model).predictor.properties}


def prediction_columns(keys: Sequence[str]) -> list[str]:
    return [key + suffix for key in keys for suffix in PREDICTION_SUFFIXES]


def prediction_cells(
    folders: "ModelFolders", keys: Sequence[str], polymers: Sequence[Polymer]
) -> list[list[Any]]:
    modelled = [about.key for about in folders.predictor.properties]
    fingerprints = folders.fingerprints([polymer.composition for polymer in polymers])
    *numbers, in_domain = folders.predictor.predict(fingerprints)
    blocks = [*(_rounded(block, digits=6) for block in numbers), in_domain]
    cells = np.stack([block.astype(object) for block in blocks], axis=2)
    return list(cells[:, [modelled.index(key) for key in keys]].reshape(len(polymers), -1).tolist())


def _rounded(values: Any, digits: int) -> Any:
    """To significant digits, which spares the reader a float's noise."""
    values = values.astype(np.float64)
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-12))))
    return np.where(scale > 1, np.round(values * scale) / scale, np.round(values))


def _folders(workspace: Workspace, model: Path | None) -> "ModelFolders":
    from polyscreen.screening.model_folders import folders_at, folders_in_use

    return folders_at(workspace.settings, model) if model else folders_in_use(workspace.settings)


def _mapped(
    workspace: Workspace, rows: Iterable[PolymerRow], columns: list[str], cells: Cells | None
) -> Table:
    work = partial(_map_batch, workspace.settings, len(columns), cells)
    # A GPU is for one process.
    results = map_on_all_cores(
        work, batches_of(rows, BATCH_ROWS), lambda: not (cells and has_gpu())
    )
    return Table(["input", "psmiles", "error", *columns], (row for rows in results for row in rows))


def _map_batch(
    settings: Settings, width: int, cells: Cells | None, batch: list[PolymerRow]
) -> list[list[Any]]:
    with Workspace(settings) as workspace:
        read = [_read(workspace, row) for row in batch]
    polymers = [polymer for polymer in read if isinstance(polymer, Polymer)]
    computed = iter(cells(polymers)) if cells and polymers else repeat(())
    return [
        [row.text, polymer.psmiles, None, *next(computed)]
        if isinstance(polymer, Polymer)
        else [row.text, None, f"Line {row.line}: {polymer}", *[None] * width]
        for row, polymer in zip(batch, read, strict=True)
    ]


def _read(workspace: Workspace, row: PolymerRow) -> Polymer | str:
    try:
        return row.error or read_polymer(workspace, row.text)
    except InvalidInput as error:
        return str(error)
    except psycopg.OperationalError as error:  # the structures among the rows need no database
        return (
            f"This is not a repeat unit, and was not looked up as a name. {describe_error(error)}"
        )
