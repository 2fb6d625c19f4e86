"""Export and erasure of the rows that an upload refused. Their errors may quote their cells."""

import pytest

from notifications.models import UploadRow
from tests.notifications.privacy.stored import tables_holding
from tests.notifications.uploads import steps as uploads

ADA = {"email": "quokka@example.com", "phone": "+966501234567"}
ERASED = [("", "This row's details were erased.")]


def refused_numbers(export):
    return [row["number"] for row in export["upload_rows"] if row["errors"]]


@pytest.mark.parametrize("region", [{}, {"phone_region": "SA"}])
def test_refused_rows_are_found_by_id_and_by_address_as_typed(tenant, region):
    tenant.put("recipients/1042", ADA).expect(201)
    tenant.put("recipients/bob", {}).expect(201)
    theirs = [
        "1042.0,nonsense,,",
        ", QUOKKA@Example.com ,,",
        ",Ada <quokka @example.com>,,",
        ",,050 123-4567,",
        ",,966501234567.0,",
        ",,٠٠٩٦٦٥٠١٢٣٤٥٦٧,",
        "mistyped,quokka@example.com,,Mars/Base",
        "1042,,,,one cell too many",
    ]
    others = [
        ",not.quokka@example.com,,",
        ",quokka@example.com.au,,",
        ",,+971501234567,",
        "bob,quokka@example.com,,Mars/Base",
        "10420,nonsense,,",
    ]
    upload = uploads.check(
        tenant, "\n".join(["id,email,phone,timezone", *theirs, *others]), **region
    )
    before, numbers = uploads.bad_rows(tenant, upload), list(range(2, len(theirs) + 2))
    assert len(before) == len(theirs + others)

    assert refused_numbers(tenant.get("recipients/1042/export").expect(200)) == numbers
    tenant.post("recipients/1042/erase").expect(200)

    assert uploads.bad_rows(tenant, upload) == before | dict.fromkeys(numbers, ERASED)
    assert tables_holding("966501234567") == set()


@pytest.mark.parametrize("stored_by", ["this version", "0.2.0"])
def test_an_error_that_quotes_an_id_or_a_phone_is_erased(tenant, stored_by):
    tenant.template("hi", text="Hi")
    table = "id,phone\nquokka,\n,966501234567\nquokka2,\n"
    upload = uploads.check(tenant, table, "send", channel="sms", template="hi")
    if stored_by == "0.2.0":
        UploadRow.objects.update(value=None)

    assert refused_numbers(tenant.get("recipients/quokka/export").expect(200)) == [2]
    tenant.post("recipients/quokka/erase").expect(200)
    tenant.post("erase", {"phone": ADA["phone"]}).expect(200)

    kept = [("", "There is no recipient with the id quokka2.")]
    assert uploads.bad_rows(tenant, upload) == {2: ERASED, 3: ERASED, 4: kept}
    assert tables_holding("501234567") == set()
