"""Finds and erases one person's rows in uploaded files: those that wait, and those refused."""

import re
from typing import Any

import phonenumbers
from django.db.models import Q
from rest_framework.exceptions import ValidationError

from notifications.models import Recipient, UploadRow
from tenants.addresses import normalise_phone

ERASED_ERRORS = [{"field": "", "message": "This row's details were erased."}]
# However a phone number is written, it ends with the same digits.
PHONE_ENDING_LENGTH = 5
MAX_PATTERN_LENGTH = 200
_EMAIL = re.compile(r"""[^\s<>()\[\],;:"]+@[\w.-]*\w""")
# 0.2.0 stored only a refused row's errors. These are the ones that quote an id or a phone number.
_QUOTED = re.compile(r"There is no recipient with the id (?P<id>.+)\.|(?P<phone>\d+) has no \+.*")


def find(tenant_id: int, key: str, addresses: list[str]) -> list[UploadRow]:
    candidates = Q(pk__in=[])
    for text in filter(None, [key, *addresses]):
        is_phone = text in addresses and "@" not in text
        part = text[-PHONE_ENDING_LENGTH:] if is_phone else text
        # JSON escapes quotes and backslashes, and SQLite refuses a very long pattern.
        part = max(re.split(r'["\\]', part), key=len)[:MAX_PATTERN_LENGTH]
        candidates |= Q(value__icontains=part) | Q(value__isnull=True, errors__icontains=part)
    rows = UploadRow.objects.filter(candidates, upload__tenant=tenant_id)
    rows = rows.select_related("upload").order_by("upload", "number")
    return [row for row in rows.iterator() if _is_theirs(row, key, addresses)]


def erase(rows: list[UploadRow]) -> None:
    """A refused row keeps its number, so that the upload still lists each row that it counts."""
    stored = UploadRow.objects.filter(pk__in=[row.pk for row in rows])
    stored.filter(errors__isnull=True).delete()
    stored.update(value=None, errors=ERASED_ERRORS)


def _is_theirs(row: UploadRow, key: str, addresses: list[str]) -> bool:
    (entry,) = row.value.get("to", [row.value]) if row.value else [_quoted_in(row.errors)]
    entry = entry if isinstance(entry, dict) else {"id": entry}
    if entry.get("id") == key:
        return True
    # Another id makes it another person's, unless the row was refused and the id may be mistyped.
    if key and "id" in entry and not row.errors:
        return False
    region = row.upload.options.get("phone_region")
    has_address = any(
        address in _EMAIL.findall(entry.get("email", "").lower())
        if "@" in address
        else _is_phone(entry.get("phone", ""), address, region)
        for address in addresses
    )
    owner = Recipient.objects.filter(tenant=row.upload.tenant_id, key=entry.get("id", ""))
    return has_address and not owner.exists()


def _quoted_in(errors: list[Any]) -> dict[str, str]:
    matches = filter(None, (_QUOTED.fullmatch(error["message"]) for error in errors))
    return {name: text for match in matches for name, text in match.groupdict().items() if text}


def _is_phone(cell: str, phone: str, region: str | None) -> bool:
    """In a file with no region, a national number is read as one of the person's own country."""
    own_region = phonenumbers.region_code_for_country_code(
        phonenumbers.parse(phone).country_code or 0
    )
    try:
        return f"+{cell}" == phone or normalise_phone(cell, region or own_region) == phone
    except ValidationError:
        return False
