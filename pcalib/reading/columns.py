"""From rows of data to columns of numbers and of labels."""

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


def parse_columns(
    grid: Grid, names: list[str], labels: list[str], na_values: object
) -> tuple[pd.DataFrame, cells.Words]:
    """The numbers and the labels, both indexed by row number."""
    head, sep = zip(names, grid[:MARGIN].glance().T, strict=False), grid.sep
    mark = cells.decimal_mark(cell for n, c in head if n not in labels for cell in c)
    absent = [_codes(na_values, name, j) for j, name in enumerate(names)]
    columns, values = grid.cells.columns, np.empty((len(names), len(grid)))

    def as_typed(j: int) -> pd.Series | None:
        """The cells of a column, unless it holds plain numbers, which Arrow reads."""
        name, codes = names[j], absent[j]
        for missing in ([], [*cells.MISSING, *codes]) * (name not in labels):
            with suppress(pa.ArrowInvalid):
                if _read_plain(columns[j], values[j], missing, mark, sep):
                    return None
        column = cells.tidied(columns[j]).set_axis(grid.rows).rename(name)
        misfits.refuse_swallowed_rows(column, sep, len(names))
        return column.mask(column.isin(codes), "") if codes else column

    typed = {c.name: c for c in for_each(as_typed, range(len(names))) if c is not None}
    words = {n: c for n, c in typed.items() if n in labels or cells.holds_labels(c)}
    amounts = {n: c for n, c in typed.items() if n not in words}
    mark = mark or cells.decimal_mark(cell for c in amounts.values() for cell in c)
    table = pd.DataFrame(values.T, grid.rows, names, copy=False).drop(columns=[*words])
    for name, column in amounts.items():
        misfits.named_totals(column, asked=False)
        table[name] = cells.to_numbers(column, mark, sep)
    codes = {
        n: pd.to_numeric(c, "coerce") for n, c in zip(names, absent, strict=True) if c
    }
    return table.mask(table.isin(codes)) if codes else table, words


def _codes(given: Any, name: str, j: int) -> list[str]:
    """The cells that ``na_values`` calls missing in one column."""
    given = given.get(name, given.get(j)) if isinstance(given, dict) else given
    return [
        str(code)
        for code in (given if is_list_like(given) else [given])
        if code is not None
    ]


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
    out[:] = text.cast(pa.float64())
    if (out[:MARGIN] % 1 > 0).any():
        return True
    padded = pc.any(pc.and_(pc.starts_with(text, "0"), out >= 1)).as_py()
    return not padded and not (out[:MARGIN] >= 1e15).any()


def _translated(cells: pa.Array, table: bytes) -> pa.Array:
    """``bytes.translate`` on all the cells at once."""
    valid, offsets, text = cells.buffers()
    buffers = [valid, offsets, pa.py_buffer(text.to_pybytes().translate(table))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
