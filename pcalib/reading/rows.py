"""Splitting text into rows and cells, by Arrow, with no Python string for a cell."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pcalib.core.machine import for_each, require_memory

Part = tuple[pa.Table, np.ndarray]  # rows of one width, and their numbers from 0
PIECE = 2**22  # bytes for one thread at a time


def all_rows(data: bytes, sep: str, usual: int) -> tuple[pa.Table, np.ndarray]:
    """The cells of UTF-8 text, and each row's width. Empty and absent cells are null."""
    size, view = PIECE + 1000 * usual, memoryview(data)
    breaks = {data.find(b"\n", at) for at in range(size, len(data), size)}
    cuts = sorted({-1, *breaks, len(data) - data.endswith(b"\n")})
    pieces = [view[a + 1 : b] for a, b in pairwise(cuts)]
    try:
        found = for_each(lambda piece: _parts(piece, sep, usual), pieces)
    except ValueError:  # a cut within quotes, or a fault whose row is to be found
        found = [_parts(view, sep, usual)]
    tables: list[pa.Table] = []
    numbers = []
    for parts in found:
        before = sum(map(len, tables))
        tables += [table for table, rows in parts if len(rows)]
        numbers += [before + rows for _, rows in parts]
    order = np.argsort(np.concatenate(numbers), kind="stable")
    widths = np.repeat([t.num_columns for t in tables], list(map(len, tables)))[order]
    nulls, keys = pa.nulls(len(order), pa.string()), _keys(p := widths.max())
    padded = (t.columns + [nulls[: len(t)]] * (p - t.num_columns) for t in tables)
    whole = pa.concat_tables(pa.table(columns, keys) for columns in padded)
    return picked(whole, order), widths


def picked(table: pa.Table, rows: np.ndarray) -> pa.Table:
    """Some rows of a table. A few runs of rows are not copied."""
    if np.array_equal(rows, np.arange(len(table))):
        return table
    if len(breaks := np.flatnonzero(np.diff(rows) != 1) + 1) > 100 or not len(rows):
        require_memory(len(rows) * table.num_columns, "Correct the longest row.")
        return table.take(rows)
    return pa.concat_tables(table.slice(r[0], len(r)) for r in np.split(rows, breaks))


def _parts(text: memoryview, sep: str, usual: int) -> list[Part]:
    """Arrow takes rows of one width, so the others are set aside and split in turn."""
    others: dict[int, dict[int, str]] = {}  # by width, and then by number

    def set_aside(row: csv.InvalidRow) -> str:
        others.setdefault(row.actual_columns, {})[row.number - 1] = row.text
        return "skip"

    str(text, "utf-8")  # raises at the first byte that is not text
    end = "end" + sep * usual  # a last row, which an open quote would swallow
    table = _of_width(b"\n".join([text, end.encode()]), sep, usual, set_aside)
    last = len(table) + sum(map(len, others.values())) - 1
    if others.get(usual + 1, {}).pop(last, None) != end:
        raise ValueError(f"Row {last + 1} opens a quotation mark. Close it.")
    parts = [
        (_of_width("\n".join(rows.values()).encode(), sep, width), np.array([*rows]))
        for width, rows in others.items()
        if rows
    ]
    aside = [number for rows in others.values() for number in rows]
    return [(table, np.delete(np.arange(last), aside)), *parts]


def _of_width(text: bytes, sep: str, p: int, other: Callable | None = None) -> pa.Table:
    """On one thread: Arrow's own threads number no rows, and can hang after an error."""
    keys = _keys(p)
    rows = csv.ReadOptions(column_names=keys, use_threads=False, block_size=2**30)
    cells = csv.ParseOptions(delimiter=sep, invalid_row_handler=other)
    cells.newlines_in_values, cells.ignore_empty_lines = len(text) > 2**30, False
    types = csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()))
    types.check_utf8, types.strings_can_be_null, types.null_values = False, True, [""]
    return csv.read_csv(pa.BufferReader(text), rows, cells, types)


def _keys(width: int) -> list[str]:
    return list(map(str, range(width)))
