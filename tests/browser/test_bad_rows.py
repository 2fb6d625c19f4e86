"""An editor uploads a workbook as Excel saves it, and sees which cells to fix and why."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fits_the_screen, press
from tests.notifications.uploads.steps import as_strict, workbook

ROWS = [
    ["Customers in January"],
    ["Customer ID", "Mobile", "Language", "Amount Due"],
    [1, "+1 415 555 2671", "English", (100 / 3, "0.00")],
    [2, "+1 123 456 7890", "العربية", 5],
    [3, "+1 415 555 2672", "Englsh", 5],
    [4, "+1 415 555 2673", "Français", "#DIV/0!"],
    ["Total", None, None, 43.33],
]
BAD_ROWS = [
    ["4", "Mobile", "+11234567890 is not a real phone number."],
    ["5", "Language", "Englsh is not the name of one language."],
    ["6", "Amount Due", "This cell holds the error #DIV/0!."],
    ["7", "Customer ID", "This is a row of totals, not a recipient."],
]


@pytest.mark.needs("chromium")
def test_each_bad_cell_of_a_workbook_is_shown_with_its_cause(admin, tenant, tmp_path):
    file = tmp_path / "customers.xlsx"
    file.write_bytes(as_strict(workbook(*ROWS)))
    admin.goto(f"/admin/notifications/upload/add/?tenant={tenant.slug}&kind=import")
    admin.set_input_files("[name=file]", file)
    press(admin, "Check the file")

    for number, column, cause in BAD_ROWS:
        cells = admin.get_by_role("row").filter(has_text=cause).get_by_role("cell")
        expect(cells).to_contain_text([number, column, cause])
    assert fits_the_screen(admin)
    (upload,) = tenant.list("uploads")
    assert (upload["rows"], upload["bad"]) == (5, len(BAD_ROWS))
