"""An email backend that sends a Django project's mail through Tidings."""

import email.policy
import threading
from collections.abc import Sequence
from email.utils import getaddresses
from smtplib import SMTPException
from typing import Any

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from tidings_client.client import Client
from tidings_client.errors import TidingsError

REQUIRED_KEYS = ("URL", "TENANT", "API_KEY")
OPTIONAL_KEYS = ("TIMEOUT", "RETRIES")


class SendError(TidingsError, SMTPException):
    """Also an SMTPException, so that code written for Django's SMTP backend still catches it."""


def create_client() -> Client:
    """Create a client from the TIDINGS setting."""
    given = getattr(settings, "TIDINGS", {})
    if missing := [key for key in REQUIRED_KEYS if not given.get(key)]:
        raise ImproperlyConfigured(f"The TIDINGS setting needs {', '.join(missing)}.")
    if unknown := [key for key in given if key not in REQUIRED_KEYS + OPTIONAL_KEYS]:
        raise ImproperlyConfigured(f"The TIDINGS setting has unknown keys: {', '.join(unknown)}.")
    return Client(**{key.lower(): value for key, value in given.items()})


class EmailBackend(BaseEmailBackend):
    """Gives Tidings the bytes and the recipients that Django's SMTP backend would send."""

    def __init__(self, fail_silently: bool = False, **options: Any) -> None:
        # Since Django 6.1, a backend that supports fail_silently must store it itself.
        super().__init__(**options)
        self.fail_silently = fail_silently
        self._client: Client | None = None
        self._lock = threading.RLock()

    def open(self) -> bool:
        """Return whether this call opened the connection."""
        with self._lock:
            if self._client:
                return False
            self._client = create_client()
            return True

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()
                self._client = None

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        with self._lock:
            opened = self.open()
            try:
                return sum(self._send(message) for message in email_messages)
            finally:
                if opened:
                    self.close()

    def _send(self, message: EmailMessage) -> bool:
        assert self._client
        to = [{"email": address} for address in _envelope(message)]
        if not to:
            return False
        try:
            self._client.send("email", to=to, mime=_as_bytes(message))
        except TidingsError as error:
            if self.fail_silently:
                return False
            failure = SendError(error.detail)
            vars(failure).update(vars(error))
            raise failure from error
        return True


def _envelope(message: EmailMessage) -> list[str]:
    """The addresses without their names. What cannot be parsed is left for Tidings to refuse."""
    return [
        address or recipient
        for recipient in map(str, message.recipients())
        for _, address in getaddresses([recipient]) or [("", "")]
    ]


def _as_bytes(message: Any) -> bytes:
    if django.VERSION >= (6, 0):
        return message.message(policy=email.policy.SMTP).as_bytes()
    return message.message().as_bytes(linesep="\r\n")
