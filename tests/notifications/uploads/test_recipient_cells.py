"""What people type in a recipient's columns: languages, junk phone numbers and totals."""

import pytest

from tests.notifications.uploads.steps import read

LANGUAGES = {
    "English": "en",
    "ARABIC": "ar",
    "العربية": "ar",
    "الإنجليزية": "en",
    "français": "fr",
    "Deutsch": "de",
    "Español": "es",
    "日本語": "ja",
    "Bahasa Indonesia": "id",
    "Mandarin Chinese": "zh",
    "Swiss German": "gsw",
    "Lao": "lo",
    "English (US)": "en-US",
    "English (UK)": "en-GB",
    "English (United Kingdom)": "en-GB",
    "French (CA)": "fr-CA",
    "Arabic (AR)": "ar",
    "Brazilian Portuguese": "pt-BR",
    "Português (Brasil)": "pt-BR",
    "Chinese (Traditional)": "zh-Hant",
    "Simplified Chinese": "zh-Hans",
    "EN": "en",
    "pt_br": "pt-BR",
    "Fil": "fil",
}


@pytest.mark.parametrize(("cell", "tag"), LANGUAGES.items())
def test_a_language_is_given_by_its_name_or_its_tag(cell, tag):
    (entry,) = read(f"id,Language\n1,{cell}\n")
    assert (entry.person, entry.errors) == ({"id": "1", "locale": tag}, [])


@pytest.mark.parametrize(
    "cell", ["Englsh", "N/A", "Unknown language", "English, French", "Arabic or English", "7"]
)
def test_what_is_not_one_language_is_not_guessed(cell):
    (entry,) = read(f'id,Language\n1,"{cell}"\n')
    (error,) = entry.errors
    assert error["field"] == "Language"
    assert error["message"].startswith(f"{cell} is not the name of one language.")


@pytest.mark.parametrize(
    ("region", "cell"),
    [
        ("US", "1234567890"),
        ("US", "555-555-5555"),
        ("US", "+1 000 000 0000"),
        ("SA", "0123456789"),
        ("SA", "0999999999"),
        ("IN", "9999999999"),
        ("DE", "12345"),
        ("GB", "0000000000"),
        ("GB", "none"),
    ],
)
def test_a_junk_phone_number_makes_its_row_bad(region, cell):
    (entry,) = read(f"id,Mobile\n1,{cell}\n", phone_region=region)
    assert [error["field"] for error in entry.errors] == ["Mobile"]
    assert "phone" not in entry.person


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("ID,Amount\nTotal,300", "ID"),
        ("ID,Name,Amount\nTOTAL:,3 people,300", "ID"),
        ("ID,Name,Amount\nEast Total,3,300", "ID"),
        ("ID,Name,Amount\nالمجموع,3,300", "ID"),
        ("ID,Name,Amount\n6,Grand Total,300", "Name"),
        ("Name,Email,Amount\nSub-total (3),,300", "Name"),
        ("Email,Amount\nTotal due,300", "Email"),
        ("ID,Email,Mobile\nTotal,3,3", "ID"),
    ],
)
def test_a_row_of_totals_is_named_as_one(table, column):
    (entry,) = read(table)
    assert entry.errors == [
        {"field": column, "message": "This is a row of totals, not a recipient."}
    ]


@pytest.mark.parametrize(
    "row",
    [
        "total,Total,pay@example.com,,",
        "total,Total,,0501234567,",
        "total-7,Total Wine,,,",
        "summer,Sum Lee,,,",
        "7,Ada,,,Total",
    ],
)
def test_a_recipient_is_not_taken_for_a_total(row):
    (entry,) = read(f"id,name,email,phone,plan\n{row}\n")
    assert entry.errors == []
