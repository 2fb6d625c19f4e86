import csv
import gzip
import io
import zipfile
from contextlib import suppress
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from notifications.uploads.reading import BadFile
from tests.notifications.uploads.steps import (
    SHEET,
    as_strict,
    edit_workbook,
    people,
    read,
    workbook,
)

CLEAN = "id,email,phone,name\n7,ada@example.com,+966501234567,Adé\n8,bo@example.com,,\n"
PEOPLE = [
    {"id": "7", "email": "ada@example.com", "phone": "+966501234567", "name": "Adé"},
    {"id": "8", "email": "bo@example.com"},
]
ROWS = [line.split(",") for line in CLEAN.splitlines()]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


FORMS = {
    "BOM": (CLEAN.encode("utf-8-sig"), [2, 3]),
    "Unicode text": (CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"), [2, 3]),
    "semicolons": (CLEAN.replace(",", ";"), [2, 3]),
    "sep line": ("sep=;\r\n" + CLEAN.replace(",", ";"), [2, 3]),
    "old Mac": (CLEAN.replace("\n", "\r"), [2, 3]),
    "aliases": (CLEAN.replace("id,email,phone,name", "User ID, E-mail ,MOBILE,Full Name"), [2, 3]),
    "title, blanks": ("Email,,,\n,,,\n" + CLEAN.replace("\n8", "\n\n8") + ",,,\n", [4, 6]),
    "joined": (CLEAN.replace("\n8", "\nid,email,phone,name\n8"), [2, 4]),
    "floats": (CLEAN.replace("+966501234567", "966501234567.0").replace("\n7", "\n7.0"), [2, 3]),
    "lost zero": (CLEAN.replace("+966", ""), [2, 3]),
    "guarded": (CLEAN.replace("+966501234567", '="0501234567"'), [2, 3]),
    "spaces around quotes": (
        '"id" , "email" ,"phone"\t,"name" \r\n"7" ,ada@example.com,+966501234567, "Adé"\u00a0\r\n'
        '8,"bo@example.com" ',
        [2, 3],
    ),
    "Strict Open XML": (as_strict(workbook(*ROWS)), [2, 3]),
    "gzip": (gzip.compress(CLEAN.encode()), [2, 3]),
    "xlsx numbers": (
        workbook(["List"], [], ROWS[0], [7, ROWS[1][1], 966501234567, "Adé"], [8.0, ROWS[2][1]]),
        [4, 5],
    ),
    "xlsx with notes": (workbook(Notes=[["Read me"]], People=ROWS), [2, 3]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(form):
    content, numbers = FORMS[form]
    assert [(e.number, e.person, e.errors) for e in read(content)] == [
        (number, person, []) for number, person in zip(numbers, PEOPLE, strict=True)
    ]


def test_a_space_after_a_quote_inside_a_cell_is_kept():
    (entry,) = read('id,note\n1,"Say ""hi"" , then ""bye"" \nand go" \n')
    assert entry.data["note"] == 'Say "hi" , then "bye" \nand go'


def test_a_code_page_is_asked_for_and_never_guessed():
    content = "id,name\n1,سارة\n".encode("cp1256")
    with pytest.raises(BadFile, match="give its encoding"):
        read(content)
    assert read(content, encoding="windows-1256")[0].person["name"] == "سارة"


REFUSED = {
    "id,phone,mobile\n1,,\n": "Name one in phone_column",
    "id,Plan,plan\n1,a,b\n": "Cells B1 and C1 both name a column plan",
    "ada@example.com\nbo@example.com\n": "is a header",
    'id,name\n1,Ada\n2,"Bo\n3,Cy\n': "Cell B3 has a stray or unclosed quote",
    'id,name\n1,"Bo\n2,"Cy" \n': "Cell B2 has a stray or unclosed quote",
    'id;note;name\n\n1;"a;\n""b""" ;"Bo" Lee\n': "Cell C3 has a stray or unclosed quote",
    '"id,name\n1,Ada\n': "Cell A1 has a stray or unclosed quote",
    'id,"name\n1,Ada\n': "Cell B1 has a stray or unclosed quote",
    'id,name\n1,"Bo\n' + "2,Cy\n" * 30_000: "Cell B2 has a stray or unclosed quote",
    "id,name\n1," + "x" * 200_000: "Cell B2 is longer than",
    "id\n" + "x" * 2_000_000: "longer than",
    CLEAN.encode("utf-16-le"): "give its encoding",
    b"\xd0\xcf\x11\xe0\xa1\xb1": ".xls workbook",
    gzip.compress(CLEAN.encode())[:-9]: "cut short",
    workbook(*ROWS)[:-40]: "damaged",
    workbook(Old=ROWS, New=ROWS): "Several sheets list people: Old, New",
    edit_workbook(
        workbook(*ROWS), SHEET, b"<sheetData>", b"<sheetData>" + b" " * 9_000_000
    ): "unpacks",
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.items(), ids=range(len(REFUSED)))
def test_a_file_that_cannot_be_used_names_the_cause(content, cause):
    with pytest.raises(BadFile, match=cause):
        read(content)


def test_options_resolve_what_is_ambiguous():
    assert read(workbook(Old=ROWS[:2], New=ROWS[::2]), sheet="new")[0].person == PEOPLE[1]
    (entry,) = read("Phone,Mobile\n0112345678,0501234567\n", phone_column="mobile")
    assert entry.person == {"phone": "+966501234567"}


def test_the_limits_on_rows_and_unpacked_size_are_named(settings):
    settings.TIDINGS_MAX_UPLOAD_ROWS, settings.TIDINGS_MAX_UNPACKED_BYTES = 3, 5000
    assert len(read(people(3))) == 3
    for content in (people(4), people(100)):
        with pytest.raises(BadFile, match="limit of 3 rows"):
            read(content)
    for content in (gzip.compress(people(1000).encode()), workbook(*ROWS)):
        with pytest.raises(BadFile, match="limit of 5,000 bytes"):
            read(content)


@pytest.mark.parametrize(
    "cell", ["9.66501E+11", "9,66501E+11", "966501000000", 9.665012345678901e15]
)
def test_a_rounded_phone_number_is_never_used(cell):
    for options in ({}, {"phone_format": "international"}):
        (entry,) = read(workbook(["phone"], [cell]), **options)
        assert not entry.person and "rounded" in entry.errors[0]["message"]


def test_a_number_that_lost_its_plus_is_not_taken_for_a_national_one():
    content = "phone\n447911123456\n"
    for region in ("DE", "SA", ""):
        assert "phone_format" in read(content, phone_region=region)[0].errors[0]["message"]
    assert read(content, phone_format="international")[0].person == {"phone": "+447911123456"}
    assert read("phone\n4155552671\n", phone_region="US")[0].person == {"phone": "+14155552671"}


def test_xlsx_values_read_as_the_sheet_shows_them():
    cells = {
        "id": ((42, "00000"), "00042"),
        "phone": ((447911123456, "\\+0"), "+447911123456"),
        "due": (date(2027, 2, 1), "2027-02-01"),
        "at": (datetime.fromisoformat("2027-02-01T09:30"), "2027-02-01T09:30:00"),
        "price": ((19.9, "#,##0.00"), "19.90"),
        "sum": (0.1 + 0.2, "0.3"),
        "off": ((0.15, "0%"), "15%"),
        "big": (1200000.0, "1200000"),
        "vip": (True, "true"),
    }
    (entry,) = read(workbook(list(cells), [value for value, _ in cells.values()]))
    assert entry.data == {name: text for name, (_, text) in cells.items()}


def test_a_sheet_that_declares_entities_is_refused():
    declared = b'<!DOCTYPE worksheet [<!ENTITY a "ada">]><worksheet'
    with pytest.raises(BadFile, match="damaged"):
        read(edit_workbook(workbook(*ROWS), SHEET, b"<worksheet", declared))


def test_a_formula_gives_its_saved_result_or_says_that_it_has_none():
    content = workbook(["id", "total"], ["a", "=1+2"], ["b", "#N/A"])
    unsaved, broken = read(content)
    assert "no saved result" in unsaved.errors[0]["message"]
    assert broken.errors == [{"field": "total", "message": "This cell holds the error #N/A."}]
    saved = edit_workbook(content, SHEET, b"<f>1+2</f>", b"<f>1+2</f><v>3</v>")
    assert read(saved)[0].data["total"] == "3"
    placeholder = edit_workbook(saved, SHEET, b"<v>3</v>", b"<v>0</v>")
    assert "no saved result" in read(placeholder)[0].errors[0]["message"]
    calculated = edit_workbook(placeholder, "xl/workbook.xml", b'fullCalcOnLoad="1"', b"")
    assert read(calculated)[0].data["total"] == "0"


@pytest.mark.parametrize("damaged", ['t="n"><v>x', 't="s"><v>9', 't="d"><v>x', 's="9"><v>5'])
def test_a_damaged_cell_is_named_and_the_other_rows_are_read(damaged):
    content = workbook(["id", "Seats"], ["a", 5], ["b", 6])
    bad, good = read(edit_workbook(content, SHEET, b't="n"><v>5', damaged.encode()))
    assert [(e["field"], e["message"][:20]) for e in bad.errors] == [
        ("Seats", "This cell is damaged")
    ]
    assert (good.data, good.errors) == ({"id": "b", "seats": "6"}, [])


@pytest.mark.parametrize("save", [bytes, as_strict])
def test_shared_strings_are_read_with_their_runs_and_without_their_phonetic_hints(save):
    content = edit_workbook(workbook(["id", "name"], [7, 0]), SHEET, b'"B2" t="n"', b'"B2" t="s"')
    kind = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    content = edit_workbook(content, "[Content_Types].xml", b"</Types>", kind.encode())
    runs = "<r><t>Ad</t></r><r><t>é_x000D_</t></r><rPh><t>hint</t></rPh>"
    with zipfile.ZipFile(file := io.BytesIO(content), "a") as archive:
        archive.writestr("xl/strings.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si>{runs}</si></sst>')
    assert read(save(file.getvalue()))[0].person == {"id": "7", "name": "Adé"}


_cell = st.text(st.sampled_from("ab9 ,;\t|\"'\né中س"), max_size=8).map(str.strip)
_tables = st.lists(st.none() | st.tuples(_cell, _cell), min_size=1, max_size=6)


def rows_and_expected(table, titles):
    """The sheet's rows, and what should be read from them."""
    rows, expected = [*[["A title"]] * titles, ["ID", "A", "B"]], []
    for cells in table:
        rows.append([f"u{len(rows)}", *cells] if cells else [])
        if cells:
            named = zip(("id", "a", "b"), rows[-1], strict=True)
            expected.append((len(rows), {name: cell for name, cell in named if cell}))
    return rows, expected


@quick
@given(
    _tables,
    st.integers(0, 2),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_survives_any_dialect(table, titles, separator, encoding, quoting):
    rows, expected = rows_and_expected(table, titles)
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    assert [(e.number, e.data) for e in read(text.getvalue().encode(encoding))] == expected


@settings(quick, max_examples=20)
@given(_tables, st.integers(0, 2))
def test_any_table_survives_xlsx(table, titles):
    rows, expected = rows_and_expected(table, titles)
    assert [(e.number, e.data) for e in read(workbook(*rows))] == expected


@quick
@given(st.sampled_from([CLEAN.encode(), workbook(*ROWS)]), st.floats(0, 1), st.binary(max_size=9))
def test_a_damaged_file_is_refused_or_each_row_has_a_result(content, where, noise):
    at = int(len(content) * where)
    with suppress(BadFile):
        entries = read(content[:at] + noise + content[at + len(noise) :])
        assert all(entry.person or entry.errors for entry in entries)


@quick
@given(st.integers(10**10, 10**15 - 1), st.integers(0, 6), st.sampled_from(["SA", "DE", "US"]))
def test_scientific_notation_never_becomes_a_phone_number(number, decimals, region):
    (entry,) = read(f"phone\n{number:.{decimals}E}\n", phone_region=region)
    assert not entry.person and "rounded" in entry.errors[0]["message"]
