"""What cells mean: numbers, labels, or a mistake to report.

A column of cells is a Series of text, named as in the file and indexed by row number.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from unicodedata import is_normalized

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Words = dict[str, pd.Series]  # the columns of labels, as typed
STORED = "\f"  # follows a workbook's own numbers, whose point is beyond doubt
SPACES = " \t\n\xa0\u3000"  # to strip from a cell; STORED is not among them
ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
ABSENT = {"NA", "na", "N/A", "n/a", "n.a.", "<NA>", "NaN", "nan", "NULL", "null"}
ABSENT |= {"#NA", "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"}
MISSING = {"", "-", "--", "–", "—", ".", "..", ":", "?", "None"} | ABSENT | ERRORS
DATE = r"\d{4}-\d\d-\d\d"
UNIT = pd.to_datetime(["2000"]).unit  # as fine as this pandas keeps times
VOTERS = 2000  # so many distinct cells decide whether a column holds words
GROUPING = "'’ \xa0\u202f\u2009"  # may part thousands, whatever the decimal mark
# Meant as a quantity, though perhaps no number: <0.1, 12 kg, (300), 1.5 ± 0.2, USD 5.
QUANTITY = re.compile(
    r"([^\w#]*|(USD|EUR|GBP|CHF|CNY|JPY|[A-Z]+\$) ?)\d[\d,\s]*+(\.\d+)?+"
    r"(?!(st|nd|rd|th|[年月]|-\w+)$)(\D*|\s*[±(].*|[^\d/]+/\w+)"
)


def _number_pattern(mark: str, thousands: str) -> re.Pattern[str]:
    """The pattern of a number such as -$1,234.5 or 12,5 %."""
    sign, unit = "([-+−–]?)", "([$€£¥￥₹₩%％]?)"
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+|\d+|(?=[{mark}]\d)"
    digits = rf"(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+−]?\d+)?|(?i:inf(?:inity)?)"
    return re.compile(rf"{sign}{unit} ?{sign}({digits})\s*{unit}")


POINT, COMMA = _number_pattern(".", ","), _number_pattern(",", ".")


def run_together(cells: pa.ChunkedArray) -> str:
    """All the cells as one string, in which a rare character is quickly sought."""
    return str(cells.combine_chunks().buffers()[2] or b"", "utf-8")


def tidied(cells: pa.ChunkedArray) -> pd.Series:
    """The cells without stray spaces, and with one spelling for accents and line breaks."""
    text = run_together(cells := pc.utf8_trim(cells.fill_null(""), SPACES + "\r"))
    if "\r" in text or "．" in text or not is_normalized("NFC", text):
        respelt = cells.to_pandas().str.normalize("NFC").str.replace("．", ".")
        return respelt.str.replace("\r\n?", "\n", regex=True)
    return cells.to_pandas()


def is_number(cell: str) -> bool:
    return bool(POINT.fullmatch(cell) or COMMA.fullmatch(cell))


def is_axis(x: np.ndarray) -> bool:
    """Whether the numbers are years in order, 0, 1, 2, …, or five or more even steps."""
    steps = np.diff(x)
    if np.isin(x, range(1800, 2200)).all():
        return bool((steps > 0).all() or (steps < 0).all())
    if len(x) < 5:
        return len(x) > 2 and list(x) == list(range(len(x)))
    return (abs(steps - steps.mean()) < abs(steps.mean()) / 2).all()


def cell_error(cells: pd.Series, cell: object, problem: str) -> ValueError:
    place = f"Row {(cells == cell).idxmax()}, column {cells.name!r}"
    fix = f"If this column labels the rows, give labels=[{cells.name!r}]."
    return ValueError(f"{place}: {cell!r} {problem}. {fix}")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of most of the cells that only one decimal mark can explain."""
    typed = (cell for cell in cells if STORED not in cell and not cell.isdecimal())
    lead = sum(bool(POINT.fullmatch(c)) - bool(COMMA.fullmatch(c)) for c in typed)
    return None if lead == 0 else "." if lead > 0 else ","


def holds_labels(cells: pd.Series) -> bool:
    """Whether the cells are words, digits padded with zeros, or too long for a float."""
    varied = cells.iloc[:: 1 + len(cells) // VOTERS].nunique() > VOTERS / 2
    unique = cells.array if varied else cells.unique()
    distinct = set(unique[:: 1 + len(unique) // VOTERS]) - MISSING
    if distinct and all(cell.isdecimal() or cell in MISSING for cell in unique):
        lengths = {len(cell) for cell in unique if cell not in MISSING}
        padded = min(filter(re.compile(r"0\d").match, unique), default="")
        if padded and min(lengths) < 3 and lengths != {2}:
            raise cell_error(cells, padded, "has a leading zero. Remove it")
        return bool(padded) or min(lengths) >= 16
    candidates = set(filter(re.compile(r"[A-Z]{0,3}\W*\d|-?[Ii]nf").match, distinct))
    amounts = set(filter(QUANTITY.fullmatch, candidates))
    if not (numbers := set(filter(is_number, candidates))):  # 1KA, 2KB, but not 12 kg
        units = {re.sub(r"[\d.,\s]", "", cell) for cell in amounts}
        return amounts != distinct or len(units) > 1
    amounts |= numbers  # words must outweigh them, both in variety and in number
    share = cells.isin(amounts).sum() / cells.isin(distinct).sum()
    decimals = any(re.fullmatch(r"\W?\d+[.,]\d+\s*", cell) for cell in amounts)
    return max(share, len(amounts) / len(distinct)) < 0.5 and not decimals


def to_numbers(cells: pd.Series, mark: str | None, sep: str) -> pd.Series:
    """The cells' values. If no mark is known, 1.234 must be beyond doubt."""
    filled = [cell for cell in cells.unique() if cell not in MISSING]
    usual = mark or ("," if sep == ";" else ".")
    trusted = usual if sep == "," or all(usual in cell for cell in filled) else None
    doubtful = re.compile(rf"\W*\d{{1,3}}([.,])\d{{3}}[^\w{STORED}]*")
    values, unit = {}, None
    for cell in filled:
        point = usual == "." or STORED in cell
        match = (POINT if point else COMMA).fullmatch(cell)
        if not match or (match[1] and match[3]):
            fix = f"Correct it or, if it means missing, give na_values=[{cell!r}]"
            raise cell_error(cells, cell, f"is not a number such as 12{usual}5. {fix}")
        if not mark and (doubt := doubtful.fullmatch(cell)) and doubt[1] != trusted:
            fix = "Remove any thousands separators, or give it a fourth decimal, 0"
            raise cell_error(cells, cell, f"is ambiguous. {fix}")
        sign, before, late_sign, digits, after = match.groups()
        digits = re.sub(f"[{GROUPING}{',' if point else '.'}]", "", digits)
        digits = re.sub("[−–]", "-", sign + late_sign + digits)
        values[cell] = float(digits.replace(",", "."))
        if values[cell]:  # zero is zero in any unit
            if unit not in (None, before + after):
                raise cell_error(cells, cell, "is not in the unit of the cells above")
            unit = before + after
    return cells.map(values).astype(float)


def to_labels(cells: pd.Series) -> pd.Index:
    """The cells as integers or datetimes where that loses nothing, otherwise as text."""
    empty, na = cells == "", cells == "NA"
    filled = cells[~empty & ~na]
    # Among codes such as FR or EMEA, NA is Namibia or North America.
    coded = na.any() and filled.str.fullmatch("[A-Z]{2,4}").any()
    labels = cells.str.strip().mask(empty if coded else empty | na)
    if all(map(re.compile(r"(0|-?[1-9]\d{0,17})(\.0)?").fullmatch, filled)):
        whole = labels.str.removesuffix(".0").astype("Int64")
        if whole.nunique() == filled.nunique():
            return pd.Index(whole, "Int64" if whole.hasnans else "int64")
    if re.match(DATE, filled.iloc[0]):
        with suppress(ValueError):  # far quicker, but only for times with no zone
            times = pa.array(labels).cast("timestamp[us]")
            return pd.Index(times.to_pandas()).as_unit(UNIT)
        if filled.str.match(DATE).all():
            with suppress(ValueError):  # 2020-02-30 is no date, and stays text
                return pd.to_datetime(pd.Index(labels), format="ISO8601")
    return pd.Index(labels)
