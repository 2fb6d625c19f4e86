"""An xlsx number or date is read at the precision that its cell shows."""

from datetime import datetime

import pytest

from tests.notifications.uploads.steps import SHEET, as_strict, edit_workbook, read, workbook

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
# Excel stores this one by its number alone, and openpyxl spells it without the semicolons.
BUILTIN_ACCOUNTING = r'_("$"* #,##0.00_)_("$"* \(#,##0.00\)_("$"* "-"??_)_(@_)'
MILLIONS = '[>=1000000]0.0,,"M";[>=1000]0,"K";0.00'
NUMBERS = [
    (100 / 3, "0.00", "33.33"),
    (100 / 3, "0", "33"),
    (99.999, "0.00", "100.00"),
    (2.5, "0", "3"),
    (-2.5, "0", "-3"),
    (1.005, "0.00", "1.01"),
    (-0.001, "0.00", "0.00"),
    (0.456, "#.00", "0.46"),
    (2.5, "0.0##", "2.5"),
    (2.34567, "0.0##", "2.346"),
    (2.001, "0.##", "2"),
    (41.6, "00000", "00042"),
    (100 / 3, "General", "33.33333333"),
    (2 / 3, "General", "0.666666667"),
    (2 / 3e7, "General", "0.0000000666667"),
    (1234567890.25, "General", "1234567890.25"),
    (123456789012345, "General", "123456789012345"),
    (100 / 3, 'General" kg"', "33.33333333"),
    (1234567.891, "#,##0.00", "1234567.89"),
    (1234567.891, "#,##0", "1234568"),
    (1234.567, r"#,##0.00\ [$€-407]", "1234.57"),
    (1234.5678, "[$د.ك.-3401] #,##0.000", "1234.568"),
    (1234.567, '"Rs. 0;"#,##0.0', "1234.6"),
    (1234.567, ACCOUNTING, "1234.57"),
    (-1234.567, ACCOUNTING, "-1234.57"),
    (0, ACCOUNTING, "0.00"),
    (-1234.567, BUILTIN_ACCOUNTING, "-1234.57"),
    (-12.345, "0.00;[Red](0.0)", "-12.3"),
    (0, "0.00;-0.00;0", "0"),
    (-12.345, "0.00;;", "-12.35"),
    (12.345, ";;;", "12.345"),
    (1250000, MILLIONS, "1300000"),
    (12345, MILLIONS, "12000"),
    (12.345, MILLIONS, "12.35"),
    (1 / 3, "0%", "33%"),
    (0.12345, "0.00%", "12.35%"),
    (-0.12345, "0.0%_);[Red](0.0%)", "-12.3%"),
    (12.34, r"0.0\%", "12.3%"),
    (12.34, '0" %"', "12%"),
    (123456789012, "0.00E+00", "123456789012"),
    (1.25, "# ?/?", "1.25"),
    (1.25, "# ?/4", "1.25"),
]


def values(content):
    return [entry.data["value"] for entry in read(content)]


@pytest.mark.parametrize("save", [bytes, as_strict])
def test_a_number_is_rounded_as_its_cell_shows_it(save):
    texts = values(save(workbook(["id", "value"], *(["a", case[:2]] for case in NUMBERS))))
    assert [(*case[:2], text) for case, text in zip(NUMBERS, texts, strict=True)] == NUMBERS


def test_a_formula_s_saved_result_is_rounded_too():
    content = workbook(["id", "value"], ["a", ("=100/3", "0.00")])
    saved = edit_workbook(content, SHEET, b"</f>", b"</f><v>33.333333333333336</v>")
    assert values(saved) == ["33.33"]


@pytest.mark.parametrize("code", ["General", "0", "0.00", "#,##0", '#,##0,"K"', "0.00E+00"])
def test_ids_and_phone_numbers_are_never_rounded(code):
    rows = [[(number, code), (966501234567, code)] for number in (1042, 1234567890.125)]
    entries = read(workbook(["Number", "Mobile"], *rows), id_column="number")
    assert [entry.person for entry in entries] == [
        {"id": key, "phone": "+966501234567"} for key in ("1042", "1234567890.125")
    ]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("d mmm yyyy", "2027-02-01"),
        ("yyyy-mm-dd hh:mm", "2027-02-01T09:30:12"),
        ("yyyy-mm-dd hh:mm:ss.000", "2027-02-01T09:30:12.345000"),
    ],
)
def test_a_date_has_a_time_only_if_its_cell_shows_one(code, text):
    moment = datetime.fromisoformat("2027-02-01T09:30:12.345")
    assert values(workbook(["id", "value"], ["a", (moment, code)])) == [text]


@pytest.mark.parametrize(
    ("stored", "code", "text"),
    [
        ("2027-02-01", "mm-dd-yy", "2027-02-01"),
        ("2027-02-01T09:29:59.99999979045242400", "m/d/yy h:mm", "2027-02-01T09:30:00"),
        ("09:29:59.99999999999786", "h:mm", "09:30:00"),
        ("PT1H29M59.99999999999S", "[h]:mm:ss", "1:30:00"),
    ],
)
def test_strict_open_xml_stores_dates_as_text(stored, code, text):
    content = workbook(["id", "value"], ["a", (5, code)])
    content = edit_workbook(content, SHEET, b't="n"><v>5', f't="d"><v>{stored}'.encode())
    assert values(as_strict(content)) == [text]
