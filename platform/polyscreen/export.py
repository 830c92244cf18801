"""The one writer of results: rows stream to the terminal or to a file, in bounded memory."""

import csv
import gzip
import json
import math
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, time
from decimal import Decimal
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Protocol

from polyscreen.errors import InvalidInput, PolyscreenError

Rows = Iterator[list[Any]]

XLSX_ROWS = 1_048_576
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767
_CELLS_IN_BATCH = 500_000
_ROWS_TO_MEASURE = 500
_NUMBERS = {int, float, type(None)}
_PLAIN = {str, bool, *_NUMBERS}

# A spreadsheet would run these. One that has an apostrophe gets another, so that it reads back.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][-+]?\d+)?")


class TextSink(Protocol):
    def write(self, text: str, /) -> object: ...


def write_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    destination: Path | None = None,
    format: str = "table",
) -> int:
    """Write to standard output in `format`, or to a file by its extension. Returns the row count.

    A file appears whole or not at all.
    """
    counter = count()
    plain = (
        [cell if type(cell) in _PLAIN and cell == cell else _plain(cell) for cell in row]
        for row, _ in zip(rows, counter, strict=False)
    )
    if destination is None:
        _TEXT_WRITERS[format](columns, plain, sys.stdout)
        return next(counter)
    kind = file_format(destination, format)
    with replacing(destination) as path:
        if kind in _FILE_WRITERS:
            _FILE_WRITERS[kind](columns, plain, path)
        else:
            opener: Any = gzip.open if destination.suffix.lower() == ".gz" else open
            with opener(path, "wt", encoding="utf-8", errors="replace", newline="") as stream:
                _TEXT_WRITERS[kind](columns, plain, stream)
    return next(counter)


def file_format(destination: Path, format: str = "table") -> str:
    """The format of a file, from its extension. Call it before long work, to fail early."""
    name = destination.name.lower()
    extension = Path(name.removesuffix(".gz")).suffix[1:]
    if not extension and format != "table":
        return format
    if extension in _TEXT_WRITERS or (extension in _FILE_WRITERS and not name.endswith(".gz")):
        return extension
    raise InvalidInput(
        f"Cannot tell a format from the name {destination.name!r}. End it with .csv, .tsv, .smi, "
        ".json or .jsonl (and .gz to compress those), .parquet or .xlsx."
    )


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    try:
        if destination.exists() and not destination.is_file():  # a pipe or a device
            yield destination
            return
        target = destination.resolve()
        with tempfile.TemporaryDirectory(prefix=".polyscreen-", dir=target.parent) as folder:
            yield (draft := Path(folder, target.name))
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise PolyscreenError(f"Cannot write {destination}: {error.strerror or error}.") from error


def _plain(cell: Any) -> Any:
    """One of None, bool, int, float, str, date, time, list and dict."""
    if cell is None or type(cell) in (str, int, bool):
        return cell
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(cell)
    if isinstance(cell, Decimal):
        whole = cell.is_finite() and cell == cell.to_integral_value() and abs(cell) < 2**63
        return int(cell) if whole else _plain(float(cell))
    if isinstance(cell, date | time):
        return cell
    if isinstance(cell, dict):
        return {str(key): _plain(value) for key, value in cell.items()}
    if isinstance(cell, bytes | memoryview):
        return cell.hex()
    if isinstance(cell, list | tuple | set | frozenset) or getattr(cell, "ndim", None):
        return [_plain(item) for item in cell]
    if hasattr(cell, "dtype"):  # through text, a 32-bit 0.1 does not become 0.10000000149
        return _plain(float(str(cell)) if cell.dtype.kind == "f" else cell.item())
    return str(cell)


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        return _json(cell)
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def _json(value: Any) -> str:
    def finite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and math.isinf(value) else value

    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:  # JSON has no infinity
        return _json(finite(value))


def _distinct(columns: Sequence[str]) -> list[str]:
    """SQL may give two columns one name, and a record would keep only the last."""
    names: dict[str, None] = {}
    for column in columns:
        spellings = chain([column], (f"{column}_{number}" for number in count(2)))
        names[next(name for name in spellings if name not in names)] = None
    return list(names)


def _write_delimited(
    columns: Sequence[str], rows: Rows, stream: TextSink, delimiter: str, header: bool = True
) -> None:
    def inert(cell: Any) -> str:
        runs = isinstance(cell, str) and FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)
        return f"'{cell}" if runs else _text(cell)

    class UnixLines:
        """The csv module quotes a carriage return only if its lines end with one."""

        def write(self, line: str) -> None:
            stream.write(line[:-2] + "\n")

    writer = csv.writer(UnixLines(), delimiter=delimiter)
    for row in chain([list(columns)] * header, rows):
        writer.writerow([cell if type(cell) in _NUMBERS else inert(cell) for cell in row])


def _write_json_lines(columns: Sequence[str], rows: Rows, stream: TextSink) -> None:
    names = _distinct(columns)
    for row in rows:
        stream.write(_json(dict(zip(names, row, strict=True))) + "\n")


def _write_json(columns: Sequence[str], rows: Rows, stream: TextSink) -> None:
    names, before = _distinct(columns), "[\n"
    for row in rows:
        stream.write(before + _json(dict(zip(names, row, strict=True))))
        before = ",\n"
    stream.write("\n]\n" if before == ",\n" else "[]\n")


def _write_table(columns: Sequence[str], rows: Rows, stream: TextSink) -> None:
    """Aligned columns. A long cell pushes its line aside rather than being cut."""
    first = list(islice(rows, _ROWS_TO_MEASURE))
    by_column = list(zip(columns, *first, strict=True))
    widths = [max(_width(_shown(cell)) for cell in cells) for cells in by_column]
    numeric = [any(type(cell) in (int, float) for cell in cells) for cells in by_column]
    for row in chain([list(columns), ["-" * width for width in widths]], first, rows):
        cells = []
        for cell, width, to_right in zip(map(_shown, row), widths, numeric, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if to_right else cell + padding)
        stream.write("  ".join(cells).rstrip() + "\n")


def _shown(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if 1e4 <= abs(cell) < 1e15 else f"{cell:.5g}"
    if isinstance(cell, list):
        return ", ".join(map(_shown, cell))
    return printable(_text(cell))


def printable(text: str) -> str:
    """The text with escapes in place of the characters that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else " " if character.isspace() else
        ascii(character)[1:-1] for character in text
    )  # fmt: skip


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
        if not unicodedata.combining(character)
    )


def _write_xlsx(columns: Sequence[str], rows: Rows, path: Path) -> None:
    from xlsxwriter import Workbook

    def refuse(limit: str) -> InvalidInput:
        return InvalidInput(f"An xlsx sheet holds at most {limit}. Write .csv or .parquet instead.")

    if len(columns) > XLSX_COLUMNS:
        raise refuse(f"{XLSX_COLUMNS:,} columns")
    options = {"constant_memory": True, "use_zip64": True}
    with path.open("wb") as stream, Workbook(stream, options) as workbook:
        sheet = workbook.add_worksheet("Results")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 18)
        for line, row in enumerate(chain([list(columns)], rows)):
            if line == XLSX_ROWS:
                raise refuse(f"{XLSX_ROWS:,} rows")
            for place, cell in enumerate(row):
                if isinstance(cell, bool):
                    sheet.write_boolean(line, place, cell)
                elif (type(cell) is float and math.isfinite(cell)) or (
                    type(cell) is int and abs(cell) < 1e15  # Excel rounds longer ones
                ):
                    sheet.write_number(line, place, cell)
                elif len(text := _text(cell)) > XLSX_CHARACTERS:
                    raise refuse(f"{XLSX_CHARACTERS:,} characters in a cell")
                elif text.startswith("<r>"):  # xlsxwriter would copy it out as markup
                    sheet.write_rich_string(line, place, text[0], text[1], text[2:])
                elif text:
                    sheet.write_string(line, place, text)


def _write_parquet(columns: Sequence[str], rows: Rows, path: Path) -> None:
    """Batches wait on disk until every column's type is known, as the first may be all empty."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def array(cells: Sequence[Any], kind: Any = None) -> Any:
        if kind != pa.string() and dict not in map(type, cells):
            with suppress(pa.ArrowException, OverflowError):
                return pa.array(cells, kind)
        return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())

    def wider(one: Any, other: Any) -> Any:
        try:
            schemas = [pa.schema({"": one}), pa.schema({"": other})]
            return pa.unify_schemas(schemas, promote_options="permissive").types[0]
        except pa.ArrowException:
            return pa.string()

    names, kinds, batches = _distinct(columns), [pa.null()] * len(columns), 0
    with tempfile.TemporaryFile() as spool:
        while batch := _batch(rows):
            table = pa.table([array(cells) for cells in zip(*batch, strict=True)], names=names)
            kinds = list(map(wider, kinds, table.schema.types))
            with pa.ipc.new_stream(spool, table.schema) as stream:
                stream.write_table(table)
            batches += 1
        spool.seek(0)
        schema = pa.schema(zip(names, kinds, strict=True))
        with pq.ParquetWriter(path, schema) as writer:
            for _ in range(batches):
                arrays = [
                    cells if cells.type == kind else array(cells.to_pylist(), kind)
                    for cells, kind in zip(pa.ipc.open_stream(spool).read_all(), kinds, strict=True)
                ]
                writer.write_table(pa.table(arrays, schema=schema))


def _batch(rows: Rows) -> list[list[Any]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row) + sum(len(cell) for cell in row if type(cell) is list)
        if size >= _CELLS_IN_BATCH:
            break
    return batch


_TEXT_WRITERS: dict[str, Callable[[Sequence[str], Rows, TextSink], None]] = {
    "table": _write_table,
    "csv": partial(_write_delimited, delimiter=","),
    "tsv": partial(_write_delimited, delimiter="\t"),
    "txt": partial(_write_delimited, delimiter="\t"),
    "smi": partial(_write_delimited, delimiter="\t", header=False),
    "json": _write_json,
    "jsonl": _write_json_lines,
}
_FILE_WRITERS = {"xlsx": _write_xlsx, "parquet": _write_parquet}
