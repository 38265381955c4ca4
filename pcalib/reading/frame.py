"""The frame that a file holds: numbers in the columns, labels in the index."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from pcalib.reading import cells, columns, layout, misfits
from pcalib.reading.grid import split_text
from pcalib.reading.workbook import sheet_text

WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id([\W_]+(no|number))?|.*(编号|編號|序号|序號|学号|學號)"
    r"|(case|customer|participant|patient|record|row|sample|serial|student|subject)[\W_]*"
    r"(id|no|nr|(?P<perhaps_a_count>num|number)))\W*|.*[a-z]I[Dd]"
)


@np.errstate(invalid="ignore")  # a cell may be infinite
def read_table(
    path: str | PathLike[str],
    *,
    labels: str | int | Iterable[str | int] = (),
    encoding: str = "utf-8-sig",
    sheet: str | int | None = None,
    sep: str | None = None,
    header: int | list[int] | Literal["infer"] | None = "infer",
    skiprows: int | Iterable[int] = 0,
    na_values: object = None,
) -> pd.DataFrame:
    r"""Read a text file or a workbook: numbers in the columns, labels in the index.

    Text, dates, codes such as 00123, saved row numbers and IDs such as ``patient_id``
    are labels. Missing cells stay missing. What could be read in two ways, such as a
    word among numbers or a row of totals, raises a ``ValueError`` that gives the place
    and the fix.

    Parameters
    ----------
    path : str or path
        The file. A text file may be compressed, as in ``survey.csv.gz``.
    labels : name or list of names
        Further columns for the index, such as a year or a group's code.
    encoding : str
        The encoding of a text file, such as ``"cp1252"`` or ``"gb18030"``.
    sheet : str or int, optional
        A sheet's name, or its position from 0. Needed if several sheets hold numbers.
    sep : str, optional
        The separator in a text file, such as ``";"``, or ``r"\s+"`` for any white space.
        By default it is found from the cells.
    header : int, list of int, None or "infer"
        The row of names, counted from 0 among the rows that are neither empty nor
        skipped. Several rows are joined. ``None`` means that there is no header.
    skiprows : int or list of int
        How many rows to leave out at the top, or which rows, counted from 0.
    na_values : value, list or dict, optional
        Further cells that mean missing, such as ``[-99]``. A dict gives them by column.

    Returns
    -------
    DataFrame of float64, shape (n, p)
        The columns of numbers, with the labels as the levels of its index.

    Examples
    --------
    >>> from importlib.resources import files
    >>> from pcalib import read_table
    >>> birds = read_table(files("pcalib") / "data" / "penguins.csv", labels="year")
    >>> birds.shape, list(birds.index.names)
    ((344, 4), ['species', 'island', 'sex', 'year'])
    """
    asked = [labels] if isinstance(labels, str | int | np.integer) else labels
    wanted = [normalize("NFC", str(label).strip()) for label in asked]
    if (path := Path(path).expanduser()).suffix.lower() in WORKBOOKS:
        data, sep, encoding = sheet_text(path, sheet), "\t", "utf-8"
    else:
        with get_handle(path, "rb", compression="infer", is_text=False) as file:
            data = file.handle.read()
    grid = split_text(data, encoding, sep)
    skipped = skiprows if isinstance(skiprows, Iterable) else range(skiprows)
    grid = grid[~np.isin(grid.rows - 1, list(skipped))]
    comment = "#" if header is None else "#( |$)"  # "#CHROM" opens a header
    while header in (None, "infer") and len(grid) and re.match(comment, grid.opening()):
        grid = grid[1:]
    if len(grid) < 2:
        problem = "has one row" if len(grid) else "is empty"
        raise ValueError(f"The file {problem}. It needs a header, and data under it.")
    layout.refuse_wrapped_lines(grid)
    top = layout.find_header(grid, wanted) if header == "infer" else header
    positions = [] if top is None else np.ravel(top).tolist()
    given, grid = layout.data_rows(*layout.split_header(grid, positions))
    names = [name or f"column {j}" for j, name in enumerate(given, 1)]
    if absent := [label for label in wanted if label not in names]:
        raise ValueError(f"No column is named {absent[0]!r}. Some are {names[:20]}.")

    table, words = columns.parse_columns(grid, names, wanted, na_values)
    unnamed = set(names) - set(given)
    table = table.drop(columns=[n for n in unnamed - {*words} if not table[n].count()])
    levels = _id_columns(table, set() if header is None else unnamed)
    table = table.drop(columns=list(levels))
    if table.empty:
        raise ValueError(f"No column holds numbers. Is sep right? Found: {names[:20]}.")
    misfits.refuse_totals(table, words, wanted)
    if header == "infer":
        misfits.refuse_code_row(table, next(iter(words.values()), pd.Series()))
    if na_values is None:
        misfits.refuse_missing_codes(table)
    levels |= {name: cells.to_labels(column) for name, column in words.items()}
    titles = {name: None if name in unnamed else name for name in names}
    index = [levels[name].rename(titles[name]) for name in names if name in levels]
    return table.set_index(index) if index else table.reset_index(drop=True)


def _id_columns(table: pd.DataFrame, unnamed: set[str]) -> dict[str, pd.Index]:
    """The IDs, saved row numbers and unnamed times among the numbers."""
    ids: dict[str, pd.Index] = {}
    for j, name in enumerate(table):
        if not (named := ID_NAME.fullmatch(name)) and j > len(ids):
            continue
        x = pd.Index(table[name])
        whole = not (x > np.floor(x)).any()
        if named and whole and (named["perhaps_a_count"] or x.dropna().has_duplicates):
            fix = f"If it labels the rows, give labels=[{name!r}]. If not, rename it."
            raise ValueError(f"Column {name!r} may be an ID or a measurement. {fix}")
        counts = x[0] in (0, 1) and (np.diff(x) == 1).all()
        saved = name in unnamed or (counts and name in ("index", "level_0", "rownames"))
        if whole and (named or saved):
            ids[name] = x.astype("Int64" if x.hasnans else "int64")
        elif saved and len(x) > 2 and x.is_monotonic_increasing:
            ids[name] = x
    return ids
