"""Progress bars, on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from polyscreen.screening.table import Table

# Takes the rows done, and the rows in all if that is known.
Progress = Callable[[int, int | None], None]


@contextlib.contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """Quick work shows nothing. In a log file, the bar is redrawn every ten seconds."""
    from tqdm import tqdm

    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    with tqdm(
        desc=description,
        unit=" polymers",
        leave=False,
        smoothing=0,
        miniters=0,
        delay=0.5 if watched else 10,
        mininterval=0.2 if watched else 10,
    ) as bar:

        def update(done: int, total: int | None) -> None:
            if total and not bar.total:  # a retried job's earlier rows are no part of the rate
                bar.n = bar.initial = done
            bar.total = total
            bar.update(done - bar.n)

        yield update


def with_progress(table: Table, description: str, total: int | None = None) -> Table:
    def rows() -> Iterator[Sequence[Any]]:
        with progress_bar(description) as update:
            for done, row in enumerate(table.rows):
                if done % 100 == 0:
                    update(done, total)
                yield row

    return Table(table.columns, rows(), table.notes)
