"""The platform's own mail to users."""

import logging
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def send(address: str, subject: str, template: str, path: str, **context: Any) -> bool:
    """Mail a link; answer whether the mail server took it."""
    context["link"] = settings.TIDINGS_PUBLIC_URL + path
    text = render_to_string(f"accounts/{template}.txt", context)
    try:
        return bool(send_mail(subject, text, None, [address]))
    except (OSError, ValueError) as error:
        logger.error("Could not send the %s mail to %s: %r", template, address, error)
        return False
