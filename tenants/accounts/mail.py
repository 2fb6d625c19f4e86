"""Sends account mail to users: invitations and password resets."""

import logging
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)
# The backends that are used when EMAIL_URL is not set.
NO_SERVER_BACKENDS = ("django.core.mail.backends.console.EmailBackend", "config.no_mail.Backend")


def has_server() -> bool:
    return settings.EMAIL_BACKEND not in NO_SERVER_BACKENDS


def send(address: str, subject: str, template: str, path: str, **context: Any) -> bool:
    """Mail a link to `path`. Return whether a mail server accepted the message."""
    context["link"] = settings.TIDINGS_PUBLIC_URL + path
    text = render_to_string(f"accounts/{template}.txt", context)
    try:
        return bool(send_mail(subject, text, None, [address])) and has_server()
    except (OSError, ValueError) as error:
        logger.error("Could not send the %s mail to %s: %r", template, address, error)
        return False
