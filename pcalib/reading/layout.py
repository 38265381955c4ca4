"""Which rows of a grid are the header, and which the data."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from pcalib.reading.cells import MISSING, is_axis, is_number
from pcalib.reading.grid import MARGIN, Grid

Named = tuple[list[str], Grid]  # the names of the columns, and the rows of data
UNNAMED = re.compile(r"Unnamed: [\d.]+|\.\.\.\d+")  # as pandas and R rename a blank
NOTE = re.compile(r"[*†©`]|# |(sources?|notes?|注|註|.*[来來]源)\s*[:：]", re.I)


def refuse_wrapped_lines(grid: Grid) -> None:
    lone = grid.widths.max() == 1 and grid.opening().startswith('"')
    if lone and all(
        re.search("[,;\t|]", cell) for cell in grid[:MARGIN].glance(1).flat
    ):
        raise ValueError("Each line is wrapped in quotes. Save the file without them.")


def find_header(grid: Grid, labels: list[str]) -> list[int]:
    """The positions of the one or two rows that name the columns."""
    head, rows, widths = grid[:MARGIN].glance(), grid.rows, grid.widths
    filled = (cells := head[:, (head != "").any(axis=0)]) != ""
    numbers, counts = np.vectorize(is_number, [bool])(cells), filled.sum(axis=1)
    words = ~numbers & ~np.isin(cells, list(MISSING)) | (cells == "-") & ~filled[:, :1]
    over = np.array([numbers[i + 1 : i + 6].any(axis=0) for i in range(len(head))])
    naming = (words & over).any(axis=1) & ~(numbers & over).any(axis=1)
    for i in range(len(head) - 1):  # a title is mostly empty, or stands above names
        sparse = 2 * counts[i] <= counts.max() and (filled[i, 0] or not filled[i, -1])
        apart = rows[i + 1] > rows[i] + 1 or widths[i] < widths[i + 1]
        fuller = apart & (counts > counts[i]) | cells[i, 0].endswith(":")
        if not sparse and not (naming & filled[:, 0] & fuller)[i + 1 : i + 6].any():
            break
    repeats = pd.Index(cells[i, filled[i]]).has_duplicates
    if extra := list(takewhile(lambda k: naming[k], range(i + 1, len(head)))):
        if repeats or not filled[i : i + 2, 0].any():
            return [i, i + 1]
        raise ValueError(
            f"Row {rows[i + 1]} holds words above numbers. If it holds data, "
            "correct it. If it holds units or a second header, leave it out with "
            f"skiprows={(rows[extra] - 1).tolist()}."
        )
    named = (words & over)[i].any() or not over[i].any() or {*cells[i]} & {*labels}
    if named or (not filled[i, 0] and (words[i + 1, 0] or cells[i + 1, 0] == "0")):
        return [i - 1, i] if i and repeats and counts[i - 1] > 1 else [i]
    pair = pd.DataFrame(cells[i : i + 2, over[i] & filled[i]]).replace(
        ",", ".", regex=True
    )
    this, below = pair.map(pd.to_numeric, errors="coerce").to_numpy()
    if is_axis(this) and not is_axis(below):
        return [i]
    raise ValueError(
        f"Row {rows[i]} holds numbers, so there seems to be no header. If so, give "
        f"header=None. If these are names, give header=0, skiprows={rows[i] - 1}. "
        r"If names stand above, give sep=r'\s+' for spaces, or sep=';' for one column."
    )


def split_header(grid: Grid, header: list[int]) -> Named:
    """The name of each column, or "", and the rows below the header."""
    if (start := max(header, default=-1) + 1) >= len(grid):
        raise ValueError(f"There is no data under header={start - 1}.")
    *groups, names = [grid.row(i) for i in header] or [[]]
    names = ["" if UNNAMED.fullmatch(name) else name.strip() for name in names]
    for group in reversed(groups):  # a group's name applies until the next one
        above = pd.Series(group, dtype=object).replace("", None).ffill().fillna("")
        names = [n and f"{above.get(j, '')} {n}".strip() for j, n in enumerate(names)]
    if groups:  # pandas gives the names of the index a row of their own
        pairs = list(zip(names, grid.row(start), strict=False))
        if len(pairs) == len(names) and not any(map(all, pairs)):
            names, start = ["".join(pair) for pair in pairs], start + 1
    if len(twice := (named := pd.Index(filter(None, names)))[named.duplicated()]):
        row = grid.rows[header[-1]]
        raise ValueError(f"Row {row} names two columns {twice[0]!r}. Rename one.")
    return names, grid[start:]


def data_rows(names: list[str], grid: Grid) -> Named:
    """A name for each column, and the rows less any footnotes. Ragged rows are refused."""
    rows, widths, end = grid.rows, grid.widths, len(grid)
    least = max((j for j, name in enumerate(names, 1) if name), default=widths[0])
    tail = grid[-MARGIN:].glance()
    for i, cells in zip(range(end - 1, 0, -1), tail[::-1], strict=False):
        text, *rest = [cell for cell in cells if cell] or [""]
        values = any(is_number(cell) or cell in MISSING for cell in rest)
        if is_number(text) or (values and widths[i] >= least):
            break
        apart = rows[i] > rows[i - 1] + 1 and not values
        end = i if NOTE.match(text) or (apart and len(text.split()) > 3) else end
    grid, p = grid[:end], len(names)
    if np.median(grid.widths) == p + 1 > 2 and not grid.blank(p).all():
        names, least = ["", *names], least + 1  # R gives its row names no header
    names = names + [""] * (least - len(names))
    for i in np.flatnonzero((grid.widths < least) | ~grid.blank(len(names)))[:1]:
        fix = f"Correct it or its quotes, or give sep or skiprows=[{rows[i] - 1}]."
        raise ValueError(f"Row {rows[i]} has {widths[i]} cells, not {least}. {fix}")
    return names, grid
