"""read_table on files as instruments and agencies publish them, and the options that it names."""

import re
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from numpy import nan
from numpy.testing import assert_array_equal

from pcalib import read_table
from pcalib.reading import rows

ROWS = "s1,1.5,20.25,3.5\ns2,2.5,21.5,3.25\ns3,1.75,19.5,4.5\ns4,2.25,22.5,3.75\n"
HEADER = "sample,a,b,c\n"
VALUES = [[1.5, 20.25, 3.5], [2.5, 21.5, 3.25], [1.75, 19.5, 4.5], [2.25, 22.5, 3.75]]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "table.txt").write_text(text, "utf-8")
        return read_table(tmp_path / "table.txt", **options)

    return read


WAYS_OUT = {
    "codes": (HEADER + "Codes:,2,5,4\n" + ROWS, "skiprows=[1]", {"skiprows": [1]}),
    "second axis": (
        HEADER + "nm,700,710,720\n" + ROWS,
        "skiprows=[1]",
        {"skiprows": [1]},
    ),
    "no header": (ROWS, "header=None", {"header": None}),
    "comments": ("# log\n# s,a,b,c\n#\n" + ROWS, "header=None", {"header": None}),
    "uneven axis": ("sample,9090.9,6666.7,5263.2\n" + ROWS, "header=0", {"header": 0}),
    "mixed separators": (
        "sample\ta b c\n" + ROWS.replace(",", "\t"),
        r"sep=r'\s+'",
        {"sep": r"\s+"},
    ),
    "three header rows": (
        HEADER + 'Who,First,Second,Third\nw,"{""k"":1}",y,z\n' + ROWS,
        "skiprows=[1, 2]",
        {"skiprows": [1, 2]},
    ),
    "short row": (HEADER + ROWS + "end,4\n", "skiprows=[5]", {"skiprows": [5]}),
    "total": (HEADER + ROWS + "Total,8,83.75,15\n", "skiprows=[5]", {"skiprows": [5]}),
}


@pytest.mark.parametrize(("text", "advice", "options"), WAYS_OUT.values(), ids=WAYS_OUT)
def test_a_refusal_names_the_option_that_gets_past_it(read, text, advice, options):
    with pytest.raises(ValueError, match=re.escape(advice)):
        read(text)
    table = read(text, **options)
    assert_array_equal(table, VALUES)
    assert list(table.index) == ["s1", "s2", "s3", "s4"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y,z,w\n1,2,3,4\n" + HEADER + ROWS, {"skiprows": 2}),
        ("x,y,z,w\n\n1,2,3,4\n" + HEADER + ROWS, {"header": 2}),
        ((HEADER + ROWS).replace(",", "~"), {"sep": "~"}),
        ((HEADER + ROWS).replace(",", "::"), {"sep": "::"}),
        ('"a" "b" "c"\n' + re.sub(r"s(\d)", r'"s \1"', ROWS).replace(",", " "), {}),
    ],
)
def test_layouts_and_options_as_in_pandas(read, text, options):
    table = read(text, **options)
    assert list(table) == ["a", "b", "c"]
    assert_array_equal(table, VALUES)


def test_several_header_rows_are_joined_and_too_many_are_refused(read):
    assert list(read("x,L,,R\n" + HEADER + ROWS, header=[0, 1])) == [
        "L a",
        "L b",
        "R c",
    ]
    with pytest.raises(ValueError, match="no data under header=4"):
        read(HEADER + ROWS, header=4)


def test_without_a_header_whole_numbers_are_a_variable(read):
    table = read("#log\n1,2.5\n2,3.5\n3,1.5\n", header=None)
    assert table.to_dict("list") == {"column 1": [1, 2, 3], "column 2": [2.5, 3.5, 1.5]}


def test_an_extreme_first_row_is_an_observation(read):
    rows = (
        "China,1400,9600\nChad,17.5,1284\nFiji,0.9,18.3\nPeru,34.5,1285\nMali,22.6,1240"
    )
    assert list(read("land,people,area\n" + rows).loc["China"]) == [1400, 9600]
    assert len(read(HEADER + "nm,700,710,720\n" + ROWS, header=0)) == 5


def test_unnamed_times_are_labels(read):
    rows = "0\t3\t1\t4\t1\t5\n30.25\t9\t2\t6\t5\t3\n60.5\t5\t8\t9\t7\t9\n"
    table = read("#Laser=\tgreen\n\t10.5\t12.5\t14.5\t16.5\t18.5\n" + rows)
    assert list(table.index) == [0, 30.25, 60.5]
    assert list(table) == ["10.5", "12.5", "14.5", "16.5", "18.5"]


@pytest.mark.parametrize(
    "na_values", [-99.99, "-99.99", [-99.99], {-99.99}, {"b": [-99.99]}, {2: -99.99}]
)
def test_a_code_for_missing(read, na_values):
    text = HEADER + ROWS.replace("21.5", "-99.99")
    with pytest.raises(
        ValueError, match=r"Row 3, column 'b': -99.99 .*na_values=\[-99.99\]"
    ):
        read(text)
    assert_array_equal(read(text, na_values=na_values)["b"], [20.25, nan, 19.5, 22.5])
    assert read(text, na_values=[]).loc["s2", "b"] == -99.99


def test_nines_among_similar_values_are_a_measurement(read):
    assert list(read("mark\n70\n99\n55\n82\n")["mark"]) == [70, 99, 55, 82]


def test_a_colon_is_missing_and_a_flag_is_refused(read):
    text = "unit,geo\t2015 \t2016 \nPC,AA\t: \t41 \nPC,BB\t90 \t93 b\n"
    with pytest.raises(ValueError, match="Row 3, column '2016': '93 b'.*na_values"):
        read(text)
    assert_array_equal(read(text, na_values=["93 b"]), [[nan, 41], [90, nan]])


def test_lines_wrapped_in_quotes_get_a_short_refusal(read):
    with pytest.raises(ValueError, match="^Each line is wrapped in quotes.{,40}$"):
        read('",""a"",""b"""\n"r0,1.5,2"\n"r1,2.5,3"\n')


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed(tmp_path, suffix):
    path = tmp_path / f"table.csv.{suffix}"
    pd.DataFrame(VALUES, columns=list("abc")).to_csv(path, index=False)
    assert_array_equal(read_table(path), VALUES)


@pytest.mark.parametrize(
    "cell",
    ["POLYGON((" + "1.5 2.5, " * 20000 + "))", 'a\n"b"'],
    ids=["180 kB", "two lines"],
)
def test_a_quoted_cell_is_kept_whole(read, cell):
    frame = pd.DataFrame({"wkt": [cell, "x", "y"], "a": [1, 2, 4], "b": [3, 1, 2]})
    table = read(frame.to_csv(index=False))
    assert list(table.index) == [cell, "x", "y"]
    assert_array_equal(table, frame[["a", "b"]])


def test_what_first_appears_far_down_still_counts(read):
    text = "zip,x\n" + "".join(f"{90000 - i},{i % 7}.5\n" for i in range(300))
    assert read(text + "02139,1\n").index[-1] == "02139"
    with pytest.raises(ValueError, match="Row 302, column 'x': 'oops'"):
        read(text + "12139,oops\n")


def test_iso_dates_become_datetimes(read):
    table = read("when,x\n2020-01-31,1\n,2\n2020-02-29T12:30:00,4\n")
    assert table.index.equals(
        pd.DatetimeIndex(["2020-01-31", None, "2020-02-29 12:30"])
    )


def test_a_time_keeps_its_zone_and_its_nanoseconds(read):
    for time in "2020-01-31T12:30:00+08:00", "2020-01-31 12:30:00.123456789":
        assert read(f"when,x\n{time},1\n").index[0] == pd.Timestamp(time)


@pytest.mark.parametrize("name", ["é {}, more", "é {}\n, more"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_that_is_split_in_many_pieces(tmp_path, monkeypatch, name, end):
    monkeypatch.setattr(rows, "PIECE", 0)
    path, names = tmp_path / "a.csv", list(map(name.format, range(2000)))
    frame = pd.DataFrame({"a": range(2000), "b": 0.5, "c": 1.0}, names, dtype=float)
    text = frame.to_csv(index_label="name", lineterminator="\n")
    ragged = text.replace("1.0\n", "1.0,\n\n", 500)
    for whole in text, ragged, f"A title\n\n{text}\nSource: a loop\n":
        path.write_text(whole, "utf-8", newline=end)
        assert read_table(path).equals(frame)
    line = text.count("\n") + 1
    for last, message in [
        (b"\xe9,1,2,3\n", f"Row {line} is not utf-8"),
        (b'"z,1,2,3\n', "Row 2002 opens a quotation"),
        (b"z,1,2\n", "Row 2002 has 3 cells"),
    ]:
        path.write_bytes(text.replace("\n", end).encode() + last)
        with pytest.raises(ValueError, match=message):
            read_table(path)


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_ditto_marks_swallow_no_row(read, end):
    text = 'site,a,b\nOslo,1.5,2\n",2.5,7\n",3.1,4\nRome,4.2,5\n'
    with pytest.raises(ValueError, match="Row 3 opens a quotation"):
        read(text.replace("\n", end))


def test_a_code_for_missing_matches_its_own_value_alone(read):
    table = read("a;b\n1,5;2\n-999,9;-99\n2,5;-99,90\n", na_values=["-999,9", -99.9])
    assert_array_equal(table, [[1.5, 2], [nan, -99], [2.5, nan]])
    assert read("g,a\n1,2\n-99.0,3\n", labels="g", na_values=[-99]).index.hasnans


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ('"Title\n\nmore"\n', {"skiprows": 1}),
        ("\ufeff# run,1,2,3\n", {"encoding": "utf-8"}),
        ("# a,,,\n,,,\n# run,1,2,3\n", {}),
        ("# " + "word," * 500 + "\n", {}),
    ],
)
def test_what_stands_above_takes_no_row_and_adds_none(read, top, options):
    assert_array_equal(read(top + ROWS, header=None, **options), VALUES)


def test_a_code_of_zeros_is_padded(read):
    assert list(read("hhmm,a\n0000,1.5\n1200,2.5\n").index) == ["0000", "1200"]


def test_a_date_of_long_ago_keeps_its_year(read):
    assert str(read("t,a\n1659-01-01,3\n1700-01-01,2\n").index[0]).startswith("1659")


def test_spaces_count_within_quotes_and_not_before_them(read):
    table = read('a, name\n1.5, "u, v"\n2.5,"a, "" b"\n')
    assert list(table.index) == ["u, v", 'a, " b']


def test_one_enormous_row_is_refused(read):
    with pytest.raises(ValueError, match="Row 20002 has 5001 cells"):
        read(HEADER + ROWS * 5000 + "1," * 5000)


def test_a_quoted_hash_opens_no_comment(read):
    assert list(read('"# of pups",b\n1.5,2\n3,5\n')) == ["# of pups", "b"]
    assert list(read('"#1",1.5\n"#2",3\n', header=None).index) == ["#1", "#2"]


def test_an_uncalculated_formula_is_missing(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for i, row in enumerate([["a", "b"], [1, "=A2+1"], [0, 5], [3]]):
            sheet.write_row(i, 0, row)
        sheet.write_formula(3, 1, "=A4+1", None, 4)
    assert_array_equal(read_table(tmp_path / "a.xlsx"), [[1, nan], [0, 5], [3, 4]])


def test_a_very_hidden_sheet_is_no_choice(tmp_path):
    book = openpyxl.Workbook()
    for sheet, name in (book.active, "a"), (book.create_sheet("cache"), "b"):
        sheet.append([name])
        sheet.append([1])
    book["cache"].sheet_state = "veryHidden"
    book.save(tmp_path / "a.xlsx")
    assert list(read_table(tmp_path / "a.xlsx")) == ["a"]


def test_open_document_spreadsheet(tmp_path):
    name = '<table:table-cell office:value-type="string" office:string-value="a"/>'
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    rows = "".join(
        f"<table:table-row>{cell}</table:table-row>" for cell in (name, number)
    )
    content = f'<table:table table:name="data">{rows}</table:table>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", content)
    assert read_table(tmp_path / "a.ods").to_dict("list") == {"a": [1.5]}


def test_rows_may_differ_in_kind_and_in_empty_cells_at_the_end(read):
    rows = "1,TRUE,1,1\n2,FALSE,2,2,,\nx,no,,3\ny,yes,,4\nz,,2.5,5\nw,NA,0.5,6\n"
    table = read("code,answer,a,b,,\n" + rows + 'v,no,7,"1,234"\n')
    assert_array_equal(table["a"], [1, 2, nan, nan, 2.5, 0.5, 7])
    assert_array_equal(table["b"], [1, 2, 3, 4, 5, 6, 1234])
    assert list(table.index.get_level_values("code")) == list("12xyzwv")
    assert list(table.index.get_level_values("answer")[:3]) == ["TRUE", "FALSE", "no"]


def test_a_word_far_down_a_long_column_is_found(read):
    rows = [f"r{i},{i}.5,{i % 7}" for i in range(25_000)]
    rows[20_001] = "r20001,n.d.,3"
    with pytest.raises(ValueError, match="Row 20003, column 'a': 'n.d.' is not"):
        read("\n".join(["name,a,b", *rows]))


def test_long_codes_keep_their_digits_beside_a_missing_one(read):
    table = read("code,a\n123456789012345679,1.5\n,2.5\n123456789012345681,3.5\n")
    assert list(table.index.dropna()) == [123456789012345679, 123456789012345681]


def test_rows_are_counted_past_quoted_line_breaks_and_separators(read):
    rows = 'name,a,b\n"one,\n\ntwo",1.5,2\n\n"x,y",2.5,3\n" ",,\nz,3.5,4\n'
    assert list(read(rows).index) == ["one,\n\ntwo", "x,y", "z"]
    with pytest.raises(ValueError, match="Row 7 has 2 cells, not 3"):
        read(rows + '"u,v",1\n')


def test_a_header_may_end_in_a_separator_or_hold_a_line_break(read):
    table = read('sample,a,"b\n(mm)",c,\n' + ROWS)
    assert list(table) == ["a", "b\n(mm)", "c"]
    assert_array_equal(table, VALUES)


@pytest.mark.parametrize(("typed", "sep"), [("，", "，"), ("::", "::"), ("  ", None)])
def test_a_quoted_label_keeps_any_separator(read, typed, sep):
    text = (HEADER + ROWS.replace("s1", '"s,1"').replace("s2", '2"x')).replace(
        ",", typed
    )
    table = read(text, sep=sep)
    assert list(table.index) == [f"s{typed}1", '2"x', "s3", "s4"]
    assert_array_equal(table, VALUES)
