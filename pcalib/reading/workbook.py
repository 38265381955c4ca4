"""From a workbook to the text of one sheet, with tabs between its cells."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pcalib.reading.cells import STORED, is_number


def sheet_text(path: Path, sheet: str | int | None) -> bytes:
    """The sheet asked for, or the only one with numbers."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(_calculated(path.read_bytes())))
    except CalamineError as error:
        fix = "If it is text, rename it to .csv."
        raise ValueError(f"{path.name} is no workbook ({error}). {fix}") from None
    hidden = SheetVisibleEnum.VeryHidden
    names = [page.name for page in book.sheets_metadata if page.visible != hidden]
    grids, merges = {}, path.suffix.lower() != ".ods"  # calamine reads none from .ods
    for name in (name for i, name in enumerate(names) if sheet in (None, i, name)):
        page = book.get_sheet_by_name(name, load_merged_cells=merges)
        grid = page.to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in (merges and page.merged_cell_ranges) or ():
            for row in grid[top + 1 : bottom + 1]:
                row[left : left + 1] = grid[top][left : left + 1]
        grids[name] = pd.DataFrame(grid, dtype=object).map(_stored_text)
    found = [name for name in grids if any(map(is_number, grids[name].values.flat))]
    if len(found := found or list(grids)[:1]) != 1:
        raise ValueError(f"Choose one of {names}, as in sheet={(found or names)[0]!r}.")
    return grids[found[0]].to_csv(sep="\t", header=False, index=False).encode()


def _stored_text(value: object) -> str:
    is_float = isinstance(value, float)
    return f"{value}{STORED}".removesuffix(f".0{STORED}") if is_float else str(value)


def _calculated(data: bytes) -> bytes:
    """The workbook, less the 0 that stands for the result of an uncalculated formula."""
    book = ZipFile(BytesIO(data)) if b"xl/workbook.xml" in data else None
    if not book or b'fullCalcOnLoad="1"' not in book.read("xl/workbook.xml"):
        return data
    with ZipFile(result := BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(b"</f><v>0</v>", b"</f>"))
    return result.getvalue()
