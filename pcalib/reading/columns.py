"""From rows of data to columns of numbers and of labels."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_list_like

from pcalib.core.machine import for_each
from pcalib.reading import cells, misfits
from pcalib.reading.grid import MARGIN, Grid

WHOLE = re.compile(r"(-?\d+)(\.0)?")
PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf", re.I)


def parse_columns(
    grid: Grid, names: list[str], labels: list[str], na_values: object
) -> tuple[pd.DataFrame, cells.Words]:
    """The numbers and the labels, both indexed by row number."""
    sep, mark = grid.sep, _mark(grid[:MARGIN], names, labels)
    if not mark and sep != ",":
        mark = _mark(grid[:: 1 + len(grid) // MARGIN], names, labels)
    absent = [_codes(na_values, name, j) for j, name in enumerate(names)]
    columns, values = grid.cells.columns, np.empty((len(names), len(grid)))

    def as_typed(j: int) -> pd.Series | None:
        """The cells of a column, unless it holds plain numbers, which Arrow reads."""
        first = (columns[j][0].as_py() or "").strip()
        blanks = [*cells.MISSING, *absent[j]]
        likely = names[j] not in labels and (cells.is_number(first) or first in blanks)
        attempts = [blanks] if absent[j] else [[], blanks]  # to mask nothing is quicker
        for missing in attempts if likely else []:
            with suppress(pa.ArrowInvalid):
                if _read_plain(columns[j], values[j], missing, mark, sep):
                    return None
        misfits.refuse_swallowed_rows(grid, j, len(names))
        column = cells.tidied(columns[j]).set_axis(grid.rows).rename(names[j])
        return column.mask(column.isin(absent[j]), "") if absent[j] else column

    each = for_each if len(grid) > 2000 else map  # threads would slow short columns
    typed = {c.name: c for c in each(as_typed, range(len(names))) if c is not None}
    words = {n: c for n, c in typed.items() if n in labels or cells.holds_labels(c)}
    amounts = {n: c for n, c in typed.items() if n not in words}
    mark = mark or cells.decimal_mark(cell for c in amounts.values() for cell in c)
    for name, codes, x in zip(names, absent, values, strict=True):
        if name in amounts:
            misfits.named_totals(amounts[name], asked=False)
            x[:] = cells.to_numbers(amounts[name], mark, sep)
        for code in filter(PLAIN.fullmatch, codes):
            x[x == float(code)] = np.nan
    table = pd.DataFrame(values.T, grid.rows, names, copy=False)
    return table.drop(columns=list(words)), words


def _mark(sample: Grid, names: list[str], labels: list[str]) -> str | None:
    head = zip(names, sample.glance().T, strict=False)
    return cells.decimal_mark(c for n, some in head if n not in labels for c in some)


def _codes(given: Any, name: str, j: int) -> list[str]:
    """The cells that ``na_values`` calls missing in one column: -99 stands for -99.0 too."""
    given = given.get(name, given.get(j)) if isinstance(given, dict) else given
    if given is None:
        return []
    codes = [str(code).strip() for code in (given if is_list_like(given) else [given])]
    whole = [match[1] for code in codes if (match := WHOLE.fullmatch(code))]
    return [*codes, *whole, *(f"{code}.0" for code in whole)]


def _read_plain(
    text: pa.ChunkedArray, out: np.ndarray, missing: list, mark: str | None, sep: str
) -> bool:
    """Write the numbers to ``out``, and say whether they can be read in one way only."""
    if missing:
        text = pc.ascii_trim(text, " \t")
        text = pc.if_else(pc.is_in(text, pa.array(missing)), None, text)
    if mark == "," or (mark is None and sep != ","):  # a point may part thousands
        marks = bytes.maketrans(b".,", b"?." if mark else b"??")
        text = pa.chunked_array([_translated(chunk, marks) for chunk in text.chunks])
    np.concatenate(text.cast(pa.float64()).chunks, out=out)
    if (out[:MARGIN] % 1 > 0).any() or pc.max(pc.binary_length(text)).as_py() == 1:
        return True
    padded = pc.and_(pc.starts_with(text, "0"), out >= 1), pc.starts_with(text, "00")
    return not (pc.any(pc.or_(*padded)).as_py() or (out[:MARGIN] >= 1e15).any())


def _translated(cells: pa.Array, table: bytes) -> pa.Array:
    """``bytes.translate`` on all the cells at once."""
    valid, offsets, text = cells.buffers()
    buffers = [valid, offsets, pa.py_buffer(text.to_pybytes().translate(table))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
