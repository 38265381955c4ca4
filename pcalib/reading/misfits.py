"""Rows and values that look like data but are not: totals, headers and codes."""

import re

import numpy as np
import pandas as pd

from pcalib.reading import cells
from pcalib.reading.grid import Grid

SUMMARY = re.compile(
    r"(?i)((sub-?|grand )?totals?|[合总總小][计計]|sum|summe|gesamt|mean|average|avg|median"
    r"|平均值?|std|std\.? ?dev)\W*(\(.*\))?"
)
NINES = [99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999]


def named_totals(column: pd.Series, asked: bool) -> list[int]:
    """Refuse subtotals anywhere, and a first or last row called Total or Mean.

    If the column is asked for in ``labels``, return such a row: its numbers decide.
    """
    suspects, ends = [], column.index.isin([column.index[0], *column.index[-2:]])
    likely = column[ends | column.str.match("(?i)sub|grand|total|[合总總小]")]
    for name in filter(SUMMARY.fullmatch, likely.unique()):
        row, *more = column.index[column == name]
        # "Average" on many rows is a category; "Total" on many is a subtotal.
        if re.search("(?i)total|[计計]" if more else "(?i)^sub|^小", name):
            raise ValueError(f"Row {row} is a subtotal. Delete it, or give skiprows.")
        if not more and row in column.index[ends]:
            if not asked:
                problem = f"looks like a total or an average. Give skiprows=[{row - 1}]"
                raise cells.cell_error(column, name, problem)
            suspects.append(row)
    return suspects


def refuse_swallowed_rows(grid: Grid, j: int, p: int) -> None:
    """Refuse a cell in column j that holds a line break and a row's worth of separators."""
    if "\n" in (text := cells.run_together(grid.cells[j])) or "\r" in text:
        for row, cell in zip(grid.rows, grid.cells[j].to_pylist(), strict=True):
            if cell and cell.count(grid.sep) >= p - 1 > 0 and re.search("[\r\n]", cell):
                raise ValueError(f"Row {row} opens a quotation mark. Close it.")


def refuse_totals(table: pd.DataFrame, words: cells.Words, asked: list[str]) -> None:
    """Refuse a first or last row that sums the others, or a suspect that sums them up."""
    suspects = [row for n in words for row in named_totals(words[n], n in asked)]
    (n, p), half = table.shape, table.sum() / 2
    for row, x in table.iloc[[*table.index.searchsorted(suspects), 0, -1]].iterrows():
        sums = ((x - half).abs() < 1e-4 * half.abs()).sum()
        found = n > 4 and sums >= max(2, 0.7 * p)
        if row in suspects and n > 2:
            usual = table.drop(suspects).agg(["sum", "mean", "median", "std"])
            near = ((usual - x).abs() < 0.02 * usual.abs()).any()
            found = sums or 2 * near.sum() >= x.count()
        if found:
            fix = f"Delete it, or give skiprows=[{row - 1}]."
            raise ValueError(f"Row {row} is the sum or the average of the rest. {fix}")


def refuse_code_row(table: pd.DataFrame, labels: pd.Series) -> None:
    """Refuse a first row of whole numbers that differs from the rest in size and in kind."""
    row, x, rest = table.index[0], table.to_numpy()[0], table.to_numpy()[1:100]
    names = list(labels.head(100))
    digits = [bool(re.search(r"\d", name)) for name in names]
    odd = cells.is_axis(x) or digits == [False] + [True] * len(rest)
    outside = ((x < rest).all(axis=0) | (x > rest).all(axis=0)).mean() > 0.5
    codes = len(set(x)) > 1 and (x == x.round()).all() and (rest % 1 > 0).any()
    titled = "".join(names[:1]).endswith(":")  # such as "Codes:"
    if titled or (len(rest) > 2 and codes and odd and outside):
        fix = f"Give skiprows=[{row - 1}] or, if it is an observation, give header=0."
        raise ValueError(f"Row {row} looks like codes or a second header. {fix}")


def refuse_missing_codes(table: pd.DataFrame) -> None:
    """Refuse a value such as -99 or 9999 that lies far beyond the rest of its column."""
    ends = np.stack([np.fmin.reduce(table.values), np.fmax.reduce(table.values)])
    for side, j in np.argwhere(np.isin(abs(ends), NINES)):
        name, code = table.columns[j], ends[side, j]
        rest = table[name][table[name] != code].dropna()
        if len(rest) > 2 and (rest - code).abs().min() > 3 * np.ptp(rest):
            fix = f"Give na_values=[{code:g}] or, if it is a measurement, na_values=[]"
            raise cells.cell_error(table[name], float(code), f"may mean missing. {fix}")
