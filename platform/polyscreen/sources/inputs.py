"""Inputs that may each be a polymer, or a file of them."""

import os
import re
from collections.abc import Iterator, Sequence

from polyscreen.errors import InvalidInput
from polyscreen.sources.table import PolymerRow, read_polymers

Input = str | os.PathLike[str]

_FILE_NAME = re.compile(r"[^*{]+\.(csv|tsv|smi|txt|xlsx?|parquet|jsonl?|gz)", re.IGNORECASE)


def input_rows(
    inputs: Sequence[Input], column: str | None = None, sheet: str | None = None
) -> Iterator[PolymerRow]:
    """A polymer's `line` is its position among the inputs. A missing file is refused at once."""
    files = [is_file(item) for item in inputs]

    def rows() -> Iterator[PolymerRow]:
        for position, (item, file) in enumerate(zip(inputs, files, strict=True), 1):
            if file:
                yield from read_polymers(os.fspath(item), column=column, sheet=sheet)
            else:
                yield PolymerRow(position, str(item).encode(errors="replace").decode())

    return rows()


def is_file(item: object) -> bool:
    """Standard input is written -."""
    if not isinstance(item, str | os.PathLike):
        return False
    # Unlike Path's, these accept a text too long for a file's name.
    if item == "-" or (os.path.exists(item) and not os.path.isdir(item)):  # noqa: PTH110, PTH112
        return True
    if isinstance(item, os.PathLike) or _FILE_NAME.fullmatch(item):
        raise InvalidInput(f"There is no file {os.fspath(item)!r}.")
    return False
