"""A model field that stores secrets encrypted with TIDINGS_ENCRYPTION_KEYS."""

from functools import cache
from typing import TYPE_CHECKING, Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import models

from tenants import jsontext

# A text column whose value is not a str. Only django-stubs' field takes type parameters.
if TYPE_CHECKING:
    AnyValueTextField = models.TextField[Any, Any]
else:
    AnyValueTextField = models.TextField


@cache
def cipher(*keys: str) -> MultiFernet:
    return MultiFernet([Fernet(key) for key in keys])


class UndecryptableValue(dict[str, Any]):
    """A value that no key decrypts. It reads as empty, so that it fails no query of other rows."""

    def __init__(self, token: str) -> None:
        self.token = token


class EncryptedField(AnyValueTextField):
    """Any JSON value, stored as a Fernet token."""

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        if value is None:
            return None
        try:
            return jsontext.loads(cipher(*settings.TIDINGS_ENCRYPTION_KEYS).decrypt(value))
        except InvalidToken:
            return UndecryptableValue(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        if value is None:
            return None
        if isinstance(value, UndecryptableValue):
            return value.token
        return cipher(*settings.TIDINGS_ENCRYPTION_KEYS).encrypt(jsontext.encode(value)).decode()
