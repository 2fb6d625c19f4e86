"""A filtered sheet still holds the rows that its author cannot see."""

import io

import pytest
from openpyxl import load_workbook

from tests.notifications.uploads.steps import check, run, start, workbook

ROWS = [["Customers"], ["id", "email"], *([name, f"{name}@example.com"] for name in "abc")]


def with_hidden(*numbers):
    book = load_workbook(io.BytesIO(workbook(*ROWS)))
    for number in numbers:
        book.active.row_dimensions[number].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_file_with_a_hidden_row_asks_what_to_do(tenant):
    upload = check(tenant, with_hidden(4))

    assert upload["status"] == "failed"
    assert "Row 4 is hidden" in upload["detail"] and "hidden_rows" in upload["detail"]
    start(tenant, upload).expect(409)


@pytest.mark.parametrize(("choice", "reached"), [("skip", "ac"), ("include", "abc")])
def test_hidden_rows_are_skipped_or_included_as_asked(tenant, choice, reached):
    tenant.config("email")
    tenant.template("offer", text="Hello")

    run(tenant, with_hidden(4), "send", channel="email", template="offer", hidden_rows=choice)
    tenant.settle()

    addresses = sorted(delivery["address"] for delivery in tenant.deliveries())
    assert addresses == [f"{name}@example.com" for name in reached]


def test_a_hidden_title_or_header_needs_no_option(tenant):
    assert run(tenant, with_hidden(1, 2))["created"] == 3
