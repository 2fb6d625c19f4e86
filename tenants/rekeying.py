"""Every stored secret at once: checking that the keys fit, and moving to the newest key."""

from collections.abc import Iterator
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.db.models import ExpressionWrapper, F, QuerySet, TextField, Value

from tenants.crypto import EncryptedField, cipher

BATCH = 500


class WrongKeys(Exception):
    pass


def _columns() -> Iterator[tuple[str, QuerySet[Any]]]:
    """Each encrypted field's name, and its rows with the value as it is stored, as `token`."""
    for model in apps.get_models():
        for field in model._meta.local_concrete_fields:
            if isinstance(field, EncryptedField):
                token = ExpressionWrapper(F(field.name), output_field=TextField())
                rows = model._base_manager.annotate(token=token)
                yield field.name, rows.filter(token__isnull=False).order_by("pk")


def _tokens(rows: QuerySet[Any]) -> Iterator[tuple[Any, str]]:
    rest = rows
    while batch := list(rest.values_list("pk", "token")[:BATCH]):
        yield from batch
        rest = rows.filter(pk__gt=batch[-1][0])


def _opens(token: str, *keys: str) -> bool:
    try:
        cipher(*keys).decrypt(token)
    except InvalidToken:
        return False
    return True


def check() -> None:
    for name, rows in _columns():
        for pk, token in _tokens(rows):
            if not _opens(token, *settings.TIDINGS_ENCRYPTION_KEYS):
                raise WrongKeys(
                    f"no key in TIDINGS_ENCRYPTION_KEYS decrypts the {name} of "
                    f"{rows.model._meta.verbose_name} {pk}. "
                    "Add the key that it was stored under to the list."
                )


def rotate() -> int:
    """Encrypt under the first key whatever is not; answer how many values that was."""
    check()
    keys, count = settings.TIDINGS_ENCRYPTION_KEYS, 0
    for name, rows in _columns():
        for pk, token in _tokens(rows):
            row, current = rows.filter(pk=pk), token
            while current and not _opens(current, keys[0]):
                fresh = Value(cipher(*keys).rotate(current).decode(), output_field=TextField())
                # Only if it is still what was read: a change made meanwhile is never undone.
                count += row.filter(token=current).update(**{name: fresh})
                current = row.values_list("token", flat=True).first() or ""
    return count
