"""read_table on tables as people save them."""

import datetime
from importlib.resources import files

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from pcalib.reading import read_table

CLEAN = "town,area,people\nAyr,1.5,1200\nEly,-2.25,34000\nRye,3,560\n"
TOWNS = pd.DataFrame(
    {"area": [1.5, -2.25, 3], "people": [1200.0, 34000, 560]},
    index=pd.Index(["Ayr", "Ely", "Rye"], name="town"),
)


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return read_table(tmp_path / "table.csv", **options)

    return read


def column(*cells, separator="\t"):
    """A table whose column x holds these cells."""
    rows = [f"r{i}{separator}{cell}{separator}7" for i, cell in enumerate(cells)]
    return "\n".join([separator.join(["row", "x", "y"]), *rows])


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "comments": "# towns, counties, states\n#\n" + CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Towns\n\n" + CLEAN,
    "padded title": "Towns,,\n,,\n" + CLEAN,
    "title with a comma": "Towns, 2020\n" + CLEAN,
    "export details": "Date:,2020-01-01\nRows:,3\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n"),
    "empty columns": "".join(f",{r},\n" for r in CLEAN.replace(",", ",,").split()),
    "data rows end in a comma": CLEAN.replace("0\n", "0,\n"),
    "footnotes": CLEAN + "Source: census, 2020\nAll rights reserved\n",
    "padded footnote": CLEAN + ",,\nAreas are in square miles,,\n",
    "thousands": CLEAN.replace("1200", '"1,200"').replace("34000", '"34,000"'),
    "thousands points": "town;area;people\nAyr;1,5;1.200\nEly;-2,25;34.000\nRye;3;560",
    "thousands spaces": CLEAN.replace("34000", "34\u202f000"),
    "percent": CLEAN.replace("0\n", "0 %\n"),
    "currency": "town,area,people\nAyr,£1.5,1200\nEly,-£2.25,34000\nRye,£3,560",
    "Unicode minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("560", "５６０").replace(".", "．"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_table_however_saved(read, text):
    assert_frame_equal(read(text), TOWNS, check_exact=True)


REFUSED = {
    "The file is empty": " \n,,\n",
    "one row": "a,b\n",
    "Row 1 .* no header": "Ayr,1.5,1200\nEly,2,34\n",
    "Row 1 holds numbers": "Ann,1990,2005\nBo,1985,2001\n",
    "Row 1 holds numbers, so": "1,2,3,4,5\n2,4,6,8,10\n",
    "Row 1 names two columns 'area'": CLEAN.replace("people", "area"),
    "Row 2 .* units": CLEAN.replace("people\n", "people\n,km2,\n"),
    "Row 2 holds words": CLEAN.replace("people\n", "people\n,-,-\n"),
    "Row 2 .* second header": "place,size,count\n" + CLEAN,
    "Row 3 has 2 cells": CLEAN.replace(",34000", ""),
    "Row 3 has 4 cells": CLEAN.replace("34000", "34,000"),
    "Row 5 has 1 cells": CLEAN + "Wye",
    "Row 3 opens a quotation": 'x,y,z\n1,2,a\n3,4,"',
    "Row 2 opens a quotation": 'x,y,z\n1,2,"a\n3,4,b\n5,6,c\n',
    "Row 2 opens a quotation mark": 'x,y,z\n1,2,"a\n3,4,b"\n5,6,c\n',
    "Row 5, column 'town': 'Total' looks": CLEAN + "Total,2.25,35760\n",
    "Row 5, column 'town': 'Mean:' looks": CLEAN + "Mean:,0.75,11920\n",
    "Row 4, column '年': '合计' looks": "年,值\n2001,1\n2002,3\n合计,4\n",
    "Row 6 is the sum": CLEAN + "Wye,1,40\nEngland,3.25,35800\n",
    "Row 2 .*sep=';' for one column": "x\n1,5\n2,25\n3\n",
    "No column holds numbers": "a,b\nu,v\nw,z\n",
    "Row 2 .* correct it": ",a\nu,n.d.\nv,3\n",
    "Row 3 .* units": CLEAN.replace("people\n", "people\n\nname,km2,n\n"),
}


@pytest.mark.parametrize(("message", "text"), REFUSED.items(), ids=REFUSED)
def test_doubtful_layout_is_refused_with_its_place(read, message, text):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("cells", "bad"),
    [
        (["1.5", "2.5", "3.O"], 2),
        (["1", "<0.1", "2"], 1),
        (["n.d.", "n.d.", "4", "n.d."], 0),
        (["n.d.", "BDL", "trace", "0.4"], 0),
        (["12 kg", "13 kg", "15 kg"], 0),
        (["1.5 ± 0.2", "2.5 ± 0.1"], 0),
        (["USD 5", "USD 6"], 0),
        (["1.5", "2,5", "3.5"], 1),
        (["1", "1_0", "3"], 1),
        (["1", "10²", "3"], 1),
        (["12%", "0.5"], 1),
        (["$12", "€5"], 1),
        (["5", "07", "12"], 1),
        (["987", "1,234"], 1),
        (["987", "1.234"], 1),
    ],
)
def test_doubtful_cell_is_named_and_labels_is_a_way_out(read, cells, bad):
    with pytest.raises(ValueError, match=r"labels=\['x'\]") as error:
        read(column(*cells))
    assert str(error.value).startswith(f"Row {bad + 2}, column 'x': {cells[bad]!r}")
    assert list(read(column(*cells), labels="x").index.get_level_values("x")) == cells


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (",", ["1.234", "5"], [1.234, 5]),
        (";", ["1,234", "5,678"], [1.234, 5.678]),
        ("\t", ["1.234", "5.678"], [1.234, 5.678]),
        (";", ["1.2340", "5.678"], [1.234, 5.678]),
        (";", ["1.234", "5.678.000"], [1234, 5678000]),
        (";", ["1,234", "0,678"], [1.234, 0.678]),
        ("\t", ["1,234", "5.5"], [1234, 5.5]),
        (",", ["1", "", "NA", " n/a ", "#DIV/0!", "-"], [1, nan, nan, nan, nan, nan]),
        (",", ["", ""], [nan, nan]),
        (",", ["1e-3", "-inf", "+.5"], [0.001, -np.inf, 0.5]),
        (",", ["1700000000000", "1700000000001"], [1.7e12, 1.7e12 + 1]),
    ],
)
def test_numbers(read, separator, cells, values):
    assert_array_equal(read(column(*cells, separator=separator))["x"], values)


@pytest.mark.parametrize("name", ["Total", "Mean"])
def test_labels_admits_an_observation_named_like_a_summary(read, name):
    text = CLEAN + f"{name},7,90\n"
    with pytest.raises(ValueError, match=r"labels=\['town'\]"):
        read(text)
    assert list(read(text, labels="town").loc[name]) == [7, 90]


@pytest.mark.parametrize(
    "rows",
    [
        "Total,2.25,35760",
        "Total,1.9,35760",  # a weighted rate beside a count
        "Mean,0.75,11900",
        "Median,1.5,1200",
        "Total,2.25,35760\nMean,0.75,11920",
        "Subtotal,7,90\nWye,1,2",
        "Total,7,90\nWye,1,2\nTotal,1,2",
    ],
)
def test_labels_does_not_admit_a_true_summary(read, rows):
    with pytest.raises(ValueError, match="Row 5.* Delete"):
        read(CLEAN + rows, labels="town")


def test_a_clearer_number_some_rows_down_settles_the_mark(read):
    table = read("a,b\n" + '"1,234",2\n' * 30 + '"2,345",0.5\n')
    assert list(table.iloc[-1]) == [2345, 0.5]


def test_unsettled_points_between_semicolons_are_refused(read):
    with pytest.raises(ValueError, match="'12.345' is ambiguous"):
        read("Jahr;Einwohner\n2020;12.345\n2021;12.400\n")


@pytest.mark.parametrize(
    "cells",
    [
        ["02139", "10001", "94305"],
        ["007", "008", "1000"],
        ["9007199254740993", "9007199254740995"],
        ["FR", "NA", "DE"],
        ["Na", "None", "null"],
        ["True", "False"],
        ["Civic", "911", "Golf"],
        ["Poor", "Average", "Good", "Average"],
        ["2020-01-31", "2020-02-30"],
        ["2020-01", "2020-02"],
        ["2020-01-31", "2020/02/01"],
        ["2020-01-31", "2020-02"],
        ["1KA", "1KB", "2MA"],
        ["192.0.2.11", "192.0.2.12"],
        ["31.01.2020", "29.02.2020"],
        ["1/2/2020", "1/3/2020"],
        ["12:30", "13:45"],
        ["2020年", "2021年"],
        ["=1+1", "<b>", "_x"],
    ],
)
def test_labels_go_to_the_index_as_typed(read, cells):
    table = read(column(*cells))
    assert [str(label) for label in table.index.get_level_values("x")] == cells
    assert list(table) == ["y"]


def test_missing_labels_and_rows_without_numbers_are_kept(read):
    table = read("sex,x,y\nmale,1,2\n,3,4\nNA,NA,NA\nfemale,,\n")
    assert list(table.index.isna()) == [False, True, True, False]
    assert_array_equal(table, [[1, 2], [3, 4], [nan, nan], [nan, nan]])


def test_accents_are_spelt_one_way(read):
    table = read("cafe\u0301,x\ne\u0301,1\né,2\n", labels="café")
    assert list(table.index) == ["é", "é"]


def test_labels_option(read):
    assert list(read(CLEAN, labels="people").index[0]) == ["Ayr", 1200]
    with pytest.raises(ValueError, match="No column is named 'Town'.*'town'"):
        read(CLEAN, labels=["Town"])


@pytest.mark.parametrize("header", [",a,b", '"a","b"', "Unnamed: 0,a,b", "index,a,b"])
def test_saved_row_numbers(read, header):
    table = read(header + '\n"1",5,6\n"2",7,9\n')
    assert table.to_dict() == {"a": {1: 5, 2: 7}, "b": {1: 6, 2: 9}}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2019,2020\nA,1,2\nB,3,5", ["2019", "2020"]),
        ("id,400,402,404,406,408\nA,1,2,4,3,1", ["400", "402", "404", "406", "408"]),
        ("0,1,2\n5,3,4\n6,1,2", ["0", "1", "2"]),
        ("城市,面积,人口\n北京,1,2\n上海,3,5", ["面积", "人口"]),
        ("a,,c\n1,2,3\n4,5,7", ["a", "column 2", "c"]),
        (",b\n1.5,2\n4.5,5", ["column 1", "b"]),
        ("index,b\n100,2\n104,5", ["index", "b"]),
        (",L,,R,\nid,x,y,x,y\nA,1,2,3,4", ["L x", "L y", "R x", "R y"]),
    ],
)
def test_column_names(read, text, names):
    assert list(read(text)) == names


@pytest.mark.parametrize(("encoding", "row"), [("gb18030", 3), ("utf-16", 1)])
def test_another_encoding(read, encoding, row):
    text = CLEAN.replace("Ely", "北京")
    with pytest.raises(ValueError, match=f"Row {row} .*'{encoding}'"):
        read(text, encoding)
    assert read(text, encoding, encoding=encoding).index[1] == "北京"


def test_workbook(tmp_path):
    day = datetime.date(2020, 1, 31)
    rows = [["Title"], [], [None, "day", "code", 2019, 2020]]
    rows += [[None, day, "007", 1.234, "#DIV/0!"], [None, day, "012", 5, "2,5"]]
    table = read_table(workbook(tmp_path / "a.XLSX", data=rows))
    assert table.index[0] == (pd.Timestamp(day), "007")
    assert list(table) == ["2019", "2020"]
    assert_array_equal(table, [[1.234, nan], [5, 2.5]])
    rows.append([None, day, "013", "oops", 1])
    with pytest.raises(ValueError, match="Row 6, column '2019': 'oops'"):
        read_table(workbook(tmp_path / "a.xlsx", data=rows))


def test_text_numbers_in_a_workbook(tmp_path):
    rows = [["a", "b", "c"], [1.234, "3.750", "2,5"], ["1,5", "4.000", 0.125]]
    table = read_table(workbook(tmp_path / "a.xlsx", about=[["Read me"]], data=rows))
    assert_array_equal(table, [[1.234, 3750, 2.5], [1.5, 4000, 0.125]])
    with pytest.raises(ValueError, match="'3,750' is ambiguous"):
        read_table(workbook(tmp_path / "a.xlsx", data=[["a"], [1.5], ["3,750"]]))


def test_several_sheets(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[["a"], [1]], two=[["b"], [2]])
    for sheet in (None, "three", 9):
        with pytest.raises(ValueError, match="'one', 'two'.*sheet="):
            read_table(path, sheet=sheet)
    assert (
        list(read_table(path, sheet="two")) == list(read_table(path, sheet=2)) == ["b"]
    )


def test_text_under_a_workbook_name(tmp_path):
    (tmp_path / "a.xlsx").write_text(CLEAN)
    with pytest.raises(ValueError, match="rename it to .csv"):
        read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("k", [0, 1, 2, 3])
@pytest.mark.parametrize("levels", [1, 2])
def test_what_pandas_saves_reads_back(tmp_path, suffix, k, levels):
    index = pd.MultiIndex.from_product([["a", "b"], ["u", "v"]], names=["g", "h"])
    groups = [(g, f"PC{m + 1}") for g in ("score", "cos2") for m in range(k)]
    columns = pd.MultiIndex.from_tuples(groups) if k else ["PC1", "PC2"]
    values = np.random.default_rng(0).normal(size=(4, len(columns))).round(9)
    frame = pd.DataFrame(values, index if levels == 2 else index.droplevel(), columns)
    path = tmp_path / f"a.{suffix}"
    frame.to_csv(path) if suffix == "csv" else frame.to_excel(path)
    frame.columns = [" ".join(pair) for pair in groups] or columns
    assert_frame_equal(read_table(path), frame, check_exact=True)


@pytest.mark.parametrize(("separator", "mark"), [",.", ";,"])
def test_long_table_round_trips_exactly(read, separator, mark):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(700, 200)) * 10.0 ** rng.integers(-300, 300, (700, 200))
    values[rng.random(values.shape) < 0.01] = nan
    text = pd.DataFrame(values).to_csv(sep=separator, decimal=mark)
    assert_array_equal(read(text + "Source: a generator\n"), values)


@pytest.mark.parametrize("name", ["penguins", "statecrime", "meats", "elnino"])
def test_shipped_data(name):
    path = files("pcalib") / "data" / f"{name}.csv"
    expected = pd.read_csv(path).select_dtypes("number")
    table = read_table(path)
    assert list(table) == list(expected)
    np.testing.assert_allclose(table, expected, rtol=1e-15)


@pytest.mark.parametrize(
    "name", ["id", "ID", "Id", "patient_id", "PlotID", "sample_no", "Case No.", "学号"]
)
def test_an_id_is_a_label(read, name):
    table = read(f"x,{name}\n1.5,1007\n2.5,12\n4,530\n")
    assert list(table) == ["x"]
    assert (table.index.name, list(table.index)) == (name, [1007, 12, 530])


@pytest.mark.parametrize(
    ("name", "last"),
    [("lipid", 5), ("NO", 5), ("votes_no", 5), ("atomic_number", 5), ("ID", 5.5)],
)
def test_a_measurement_is_not_taken_for_an_id(read, name, last):
    assert list(read(f"{name},x\n1,1.5\n2,2.5\n{last},4\n")) == [name, "x"]


@pytest.mark.parametrize(("name", "last"), [("pipe_ID", 12), ("student_number", 30)])
def test_a_doubtful_id_is_refused_with_the_way_out(read, name, last):
    text = f"{name},x\n10,1.5\n12,2.5\n{last},4\n"
    with pytest.raises(ValueError, match=rf"labels=\['{name}'\].*rename"):
        read(text)
    assert list(read(text, labels=name)) == ["x"]
