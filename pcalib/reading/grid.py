"""From text to a grid of cells as typed. Arrow splits it, with no Python string for a cell."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice, takewhile
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pcalib.reading.cells import SPACES, is_number, tidied

MARGIN = 100  # titles and notes lie within this many rows of the ends of the file
QUOTED = re.compile(r'("(?<!\w")[^"]*")')


@dataclass(frozen=True)
class Grid:
    """Some rows of a text. A line break within quotes does not end a row."""

    sep: str
    cells: pa.Table  # a short row ends in nulls
    rows: np.ndarray  # their numbers in the file, counted from 1
    widths: np.ndarray  # how many cells each has

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, some: slice) -> "Grid":
        return Grid(self.sep, self.cells[some], self.rows[some], self.widths[some])

    def without(self, dropped: np.ndarray) -> "Grid":
        cells = self.cells.filter(~dropped) if dropped.any() else self.cells
        return Grid(self.sep, cells, self.rows[~dropped], self.widths[~dropped])

    def glance(self, width: int = 60) -> np.ndarray:
        """The first cells of each row, as text: enough to tell what kind of row it is."""
        columns = islice(self.cells.itercolumns(), width)
        cells = tidied(pa.chunked_array([chunk for c in columns for chunk in c.chunks]))
        return cells.to_numpy(object).reshape(-1, len(self)).T

    def row(self, i: int) -> list[str]:
        return list(self[i:][:1].glance(self.widths[i])[0])

    def blank(self, start: int = 0) -> np.ndarray:
        """Which rows hold nothing, from this column on."""
        blank = np.ones(len(self), bool)
        for j in takewhile(lambda _: blank.any(), range(start, self.cells.num_columns)):
            asked = blank & (self.widths > j)
            blank[asked] = pc.equal(
                pc.utf8_trim(self.cells[j].filter(asked), SPACES), ""
            )
        return blank


def split_text(data: bytes, encoding: str, sep: str | None) -> Grid:
    """The rows of a text that are not empty."""
    try:
        utf8 = data if encoding == "utf-8-sig" else data.decode(encoding).encode()
        return _split(utf8.removeprefix(BOM_UTF8), sep)
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        fix = "Give encoding='cp1252' (Western), 'gb18030' (Chinese) or 'utf-16'."
        raise ValueError(f"Row {row} is not {encoding} text. {fix}") from None


def _split(data: bytes, sep: str | None) -> Grid:
    top = b"\n".join(data[:1_000_000].splitlines()[:MARGIN]).decode(errors="ignore")
    if re.fullmatch(r'("(?=.*[,;\t|])([^"\n]|"")*+"(\n+|$))+', top):
        raise ValueError("Each line is wrapped in quotes. Save the file without them.")
    # Within quotes no separator counts, but the digits of a number do.
    masked = QUOTED.sub(lambda m: "0" * len(m[0]) * is_number(m[0][1:-1]), top)
    lines = masked.split("\n")
    sep = sep or max(",;\t| ", key=lambda s: _freed(lines, s)).replace(" ", r"\s+")
    if len(sep.encode()) > 1:
        return _split(*_with_plain_separator(data.decode(), sep))
    if sep != " " and ' "' in top:  # a quote opens a cell after spaces too
        opening = rf' (?<![^\r\n{re.escape(sep)}] ) *"(?!"\w)'
        data = re.sub(opening.encode(), b'"', data)
    grid = _all_rows(data or b"\n", sep, mode(line.count(sep) + 1 for line in lines))
    if len(grid := grid.without(grid.blank())):
        last = grid.cells.columns[grid.widths[-1] - 1][-1].as_py()
        unclosed = (sep + '"' + last.replace('"', '""')).rstrip().encode()
        if data[-len(unclosed) - MARGIN :].rstrip().endswith(unclosed):
            raise ValueError(f"Row {grid.rows[-1]} opens a quotation mark. Close it.")
    return grid


def _freed(lines: list[str], sep: str) -> float:
    """How many digits this separator frees as numbers. A space counts for half."""
    cells = (c.strip(SPACES) for s in lines if sep in s for c in s.split(sep)[:60])
    return sum(map(len, filter(is_number, cells))) / (2 if sep == " " else 1)


def _with_plain_separator(text: str, pattern: str) -> tuple[bytes, str]:
    """The text with one character for each match of the pattern, except within quotes."""
    gap, sep = re.compile(pattern), " " if pattern == r"\s+" else "\t"

    def separated(line: str) -> str:
        if sep == " " and '"' not in line:  # the same, and far quicker
            return " ".join(line.split())
        parts = QUOTED.split(line.strip())
        parts[::2] = [gap.sub(sep, part) for part in parts[::2]]
        return "".join(parts)

    return "\n".join(map(separated, StringIO(text, None))).encode(), sep


def _all_rows(data: bytes, sep: str, usual: int) -> Grid:
    """Arrow takes rows of one width, so the others are set aside and split in turn."""
    others: dict[int, dict[int, str]] = {}  # by width, and then by number

    def set_aside(row: csv.InvalidRow) -> str:
        others.setdefault(row.actual_columns, {})[row.number] = row.text
        return "skip"

    def read(text: bytes, width: int, report: Callable | None = None) -> pa.Table:
        """On all cores, unless other rows are to be reported, with their numbers."""
        rows = csv.ReadOptions(column_names=list(map(str, range(width))))
        rows.use_threads = not report
        rows.block_size = 2**30 if report else 2**20 + 1000 * width
        cells = csv.ParseOptions(delimiter=sep, invalid_row_handler=report)
        cells.newlines_in_values, cells.ignore_empty_lines = b'"' in text, False
        types = csv.ConvertOptions(
            column_types=dict.fromkeys(rows.column_names, "utf8")
        )
        return csv.read_csv(pa.BufferReader(text), rows, cells, types)

    with suppress(pa.ArrowInvalid):
        n = len(table := read(data, usual))
        return Grid(sep, table, np.arange(1, n + 1), np.full(n, usual))
    data.decode()  # raises if the encoding is to blame
    parts = [read(data, usual, set_aside)]
    parts += [
        read("\n".join(t.values()).encode(), w, set_aside) for w, t in others.items()
    ]
    widths = np.repeat([usual, *others], list(map(len, parts)))
    numbers = np.arange(1, len(widths) + 1)
    aside = np.array([number for rows in others.values() for number in rows], int)
    order = np.argsort(np.append(np.delete(numbers, aside - 1), aside), kind="stable")
    if len(widths) * widths.max() > 1e7 + 10 * len(data):  # too many nulls to fill in
        row = widths[order].argmax() + 1
        raise ValueError(f"Row {row} has {widths.max()} cells, far more than the rest.")
    table = pa.concat_tables(parts, promote_options="default")
    return Grid(sep, table.take(order), numbers, widths[order])
