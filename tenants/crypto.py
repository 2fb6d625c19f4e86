"""Secrets at rest: encrypted under TIDINGS_ENCRYPTION_KEYS."""

from functools import cache
from typing import TYPE_CHECKING, Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.db import models

from tenants import jsontext

# A text column whose value is not a str. Only django-stubs' field takes type parameters.
if TYPE_CHECKING:
    AnyInText = models.TextField[Any, Any]
else:
    AnyInText = models.TextField


@cache
def cipher(*keys: str) -> MultiFernet:
    return MultiFernet([Fernet(key) for key in keys])


class Sealed(dict[str, Any]):
    """What no key opens. It reads as empty, so that one such row stops nobody else's work."""

    def __init__(self, token: str) -> None:
        self.token = token


class EncryptedField(AnyInText):
    """Any JSON value, stored as a Fernet token."""

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        if value is None:
            return None
        try:
            return jsontext.loads(cipher(*settings.TIDINGS_ENCRYPTION_KEYS).decrypt(value))
        except InvalidToken:
            return Sealed(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        if value is None:
            return None
        if isinstance(value, Sealed):
            return value.token
        return cipher(*settings.TIDINGS_ENCRYPTION_KEYS).encrypt(jsontext.encode(value)).decode()
