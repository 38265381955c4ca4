"""From text to a grid of cells as typed, with its separator found."""

import re
from codecs import BOM_UTF8, lookup
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcalib.reading.cells import SPACES, is_number, tidied
from pcalib.reading.rows import all_rows, picked

MARGIN = 100  # titles and notes lie within this many rows of the ends of the file
QUOTED = re.compile(r'("(?<!\w")[^"]*")')


@dataclass(frozen=True)
class Grid:
    """Some rows of a text. A line break within quotes does not end a row."""

    sep: str
    top: str  # the start of the text
    cells: pa.Table  # null where a cell is empty, or its row has ended
    rows: np.ndarray  # their numbers in the file, counted from 1
    widths: np.ndarray  # how many cells each has

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, some: slice | np.ndarray | list[int]) -> "Grid":
        cells = picked(self.cells, np.arange(len(self))[some])
        return Grid(self.sep, self.top, cells, self.rows[some], self.widths[some])

    def run(self, start: int, stop: int) -> pa.ChunkedArray:
        """Some columns, end to end."""
        some = self.cells.select(range(start, min(stop, self.widths.max())))
        return pa.chunked_array([chunk for c in some.columns for chunk in c.chunks])

    def glance(self, width: int = 60) -> np.ndarray:
        """The first cells of each row, as text: enough to tell what kind of row it is."""
        return tidied(self.run(0, width)).to_numpy(object).reshape(-1, len(self)).T

    def row(self, i: int) -> list[str]:
        return list(self[[i]].glance(self.widths[i])[0])

    def blank(self, start: int = 0) -> np.ndarray:
        """Which rows hold nothing, from this column on. One column settles most."""
        blank = np.ones(len(self), bool)
        for stop in start + 1, self.widths.max():
            if (asked := blank & (self.widths > start)).any():
                cells = pc.utf8_trim(self[asked].run(start, stop).fill_null(""), SPACES)
                empty = np.asarray(pc.equal(cells, ""))
                blank[asked] = empty.reshape(-1, asked.sum()).all(axis=0)
        return blank

    def opening(self) -> str:
        """The first row up to its second cell, in quotes if it was typed in them."""
        cell = self.cells[0][0].as_py() or ""
        quoted = '"' + cell.replace('"', '""') + '"'
        following = self.sep if self.widths[0] > 1 else ""
        return quoted if quoted in self.top else cell + following


def split_text(data: bytes, encoding: str, sep: str | None) -> Grid:
    """The rows of a text that are not empty."""
    try:
        if not lookup(encoding).name.startswith("utf-8"):
            data = data.decode(encoding).encode()
        return _split(data.removeprefix(BOM_UTF8), sep)
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        fix = "Give encoding='cp1252' (Western), 'gb18030' (Chinese) or 'utf-16'."
        raise ValueError(f"Row {row} is not {encoding} text. {fix}") from None


def _split(data: bytes, sep: str | None) -> Grid:
    top = data[:1_000_000].decode(errors="ignore").replace("．", ".")
    head = "".join(islice(StringIO(top, None), MARGIN))
    # Within quotes no separator counts, but the digits of a number do.
    head = QUOTED.sub(lambda m: "0" * len(m[0]) * is_number(m[0][1:-1]), head)
    lines = head.rstrip("\n").split("\n")
    sep = sep or max(",;\t| ", key=lambda s: _freed(lines, s)).replace(" ", r"\s+")
    if len(sep.encode()) > 1:
        return _split(*_with_plain_separator(data, sep))
    if sep != " " and b'"' in data and b" " in data and b' "' in data:  # as in a, "b"
        cell = rf'(?<![^\r\n{re.escape(sep)}]) *("[^"]*(?:""[^"]*)*")'
        data = re.sub(cell.encode(), rb"\1", data)
    usual = mode(line.count(sep) + 1 for line in lines)
    cells, widths = all_rows(data, sep, usual)
    grid = Grid(sep, top, cells, np.arange(1, len(widths) + 1), widths)
    return grid[~grid.blank()]


def _freed(lines: list[str], sep: str) -> float:
    """How many digits this separator frees as numbers. A space counts for half."""
    cells = (c.strip(SPACES) for s in lines if sep in s for c in s.split(sep)[:60])
    return sum(map(len, filter(is_number, cells))) / (2 if sep == " " else 1)


def _with_plain_separator(data: bytes, pattern: str) -> tuple[bytes, str]:
    """The text with one character for each match of the pattern, except within quotes."""
    gap, sep = re.compile(pattern), " " if pattern == r"\s+" else "\t"

    def separated(line: bytes) -> bytes:
        if sep == " " and line.isascii():  # two quicker ways to the same result
            if b"\t" not in line and b"  " not in line:
                return line.strip()
            if b'"' not in line:
                return b" ".join(line.split())
        parts = QUOTED.split(line.decode().strip())
        parts[::2] = [gap.sub(sep, part) for part in parts[::2]]
        return "".join(parts).encode()

    if not data.isascii():
        data.decode()  # to report a bad byte at its place in the file
    return b"\n".join(map(separated, data.splitlines())), sep
