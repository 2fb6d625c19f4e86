"""Making files, and what the tests do with them through the API."""

import io
import zipfile

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from openpyxl import Workbook

from notifications.uploads.reading import open_table
from notifications.uploads.row_parser import RowParser
from tests.fixtures import work_until

IN_PROGRESS = ("checking", "running", "cancelling")
SHEET = "xl/worksheets/sheet1.xml"


def post_file(tenant, content, kind="import", **options):
    content = content.encode() if isinstance(content, str) else content
    fields = {"file": ContentFile(content, "people.csv"), "kind": kind, **options}
    body = encode_multipart(BOUNDARY, fields)
    return tenant.post("uploads", body=body, headers={"Content-Type": MULTIPART_CONTENT})


def now(tenant, upload):
    return tenant.get(f"uploads/{upload['id']}").expect(200)


def settled(tenant, upload, wait=work_until):
    wait(lambda: now(tenant, upload)["status"] not in IN_PROGRESS)
    return now(tenant, upload)


def check(tenant, content, kind="import", **options):
    return settled(tenant, post_file(tenant, content, kind, **options).expect(202))


def start(tenant, upload, **body):
    return tenant.post(f"uploads/{upload['id']}/start", body)


def run(tenant, content, kind="import", **options):
    return settled(tenant, start(tenant, check(tenant, content, kind, **options)).expect(202))


def bad_rows(tenant, upload):
    return {
        row["row"]: [(error["field"], error["message"]) for error in row["errors"]]
        for row in tenant.list(f"uploads/{upload['id']}/bad-rows")
    }


def people(count):
    return "id,email\n" + "".join(f"u{n},u{n}@example.com\n" for n in range(count))


def workbook(*rows, **sheets):
    """A cell may be a (value, number format) pair."""
    book = Workbook()
    book.remove(book.active)
    for name, sheet_rows in (sheets or {"People": rows}).items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(sheet_rows, 1):
            for column, given in enumerate(row, 1):
                value, shape = given if isinstance(given, tuple) else (given, None)
                cell = sheet.cell(number, column, value)
                cell.number_format = shape or cell.number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def read(content, **options):
    options = {"phone_region": "SA"} | options
    content = content.encode() if isinstance(content, str) else content
    with open_table(io.BytesIO(content), options) as table:
        return list(map(RowParser(table.columns, options).read, table.rows))


def edit_workbook(content, part, old, new):
    source, out = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    assert old in source.read(part)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, data.replace(old, new) if name == part else data)
    return out.getvalue()


def as_strict(content):
    """The workbook with the namespaces and attributes of Excel's "Strict Open XML Spreadsheet"."""
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    changes = {
        usual + b"spreadsheetml/2006/main": strict + b"spreadsheetml/main",
        usual + b"officeDocument/2006/relationships": strict + b"officeDocument/relationships",
        b"<workbook ": b'<workbook conformance="strict" ',
        b"<workbookPr/>": b'<workbookPr dateCompatibility="0"/>',
    }
    source, out = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            data = source.read(name)
            for old, new in changes.items():
                data = data.replace(old, new)
            target.writestr(name, data)
    return out.getvalue()
