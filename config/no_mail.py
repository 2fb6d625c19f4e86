"""The mail backend for production when EMAIL_URL is not set: it logs a warning, and sends none."""

import logging
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

logger = logging.getLogger(__name__)


class Backend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        # The body is not logged: a reader of the log could use its invitation or reset link.
        for message in email_messages:
            logger.warning("EMAIL_URL is not set, so this was not sent: %s", message.subject)
        return 0
