"""Checks that the encryption keys decrypt every stored secret, and re-encrypts the secrets."""

from collections.abc import Iterator
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.db.models import ExpressionWrapper, F, QuerySet, TextField, Value

from tenants.crypto import EncryptedField, cipher

READ_BATCH_SIZE = 500


class MissingKeyError(Exception):
    """No configured key decrypts a stored secret."""


def _encrypted_columns() -> Iterator[tuple[str, QuerySet[Any]]]:
    """Each encrypted field's name and rows. A row's `token` is the value, still encrypted."""
    for model in apps.get_models():
        for field in model._meta.local_concrete_fields:
            if isinstance(field, EncryptedField):
                token = ExpressionWrapper(F(field.name), output_field=TextField())
                rows = model._base_manager.annotate(token=token)
                yield field.name, rows.filter(token__isnull=False).order_by("pk")


def _read_tokens(rows: QuerySet[Any]) -> Iterator[tuple[Any, str]]:
    rest = rows
    while batch := list(rest.values_list("pk", "token")[:READ_BATCH_SIZE]):
        yield from batch
        rest = rows.filter(pk__gt=batch[-1][0])


def _can_decrypt(token: str, *keys: str) -> bool:
    try:
        cipher(*keys).decrypt(token)
    except InvalidToken:
        return False
    return True


def check_keys() -> None:
    for name, rows in _encrypted_columns():
        for pk, token in _read_tokens(rows):
            if not _can_decrypt(token, *settings.TIDINGS_ENCRYPTION_KEYS):
                raise MissingKeyError(
                    f"no key in TIDINGS_ENCRYPTION_KEYS decrypts the {name} of "
                    f"{rows.model._meta.verbose_name} {pk}. "
                    "Add the key that it was stored under to the list."
                )


def reencrypt_all() -> int:
    """Re-encrypt with the first key every value that uses another key. Return how many did."""
    check_keys()
    keys, count = settings.TIDINGS_ENCRYPTION_KEYS, 0
    for name, rows in _encrypted_columns():
        for pk, token in _read_tokens(rows):
            row, current = rows.filter(pk=pk), token
            while current and not _can_decrypt(current, keys[0]):
                fresh = Value(cipher(*keys).rotate(current).decode(), output_field=TextField())
                # Compare and swap, so that a concurrent change is never overwritten.
                count += row.filter(token=current).update(**{name: fresh})
                current = row.values_list("token", flat=True).first() or ""
    return count
