"""The SMTP entrance, timed from the first command to the last arrival at a mail server."""

import os
from collections.abc import Iterator
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from functools import partial

from benchmarks import sample_email
from benchmarks.context import Context
from benchmarks.network import smtp_load
from benchmarks.network.receivers import MailReceiver
from benchmarks.report import Row, Target
from benchmarks.scenarios.email import smtp_tenant
from benchmarks.scenarios.interfaces.timing import CONNECTIONS, rate_row
from benchmarks.systems import Tidings

LARGE_EMAILS = 20
PARAGRAPH = "Your statement is ready, and lists what has changed since the last one.\n"


def write_email(number: int, attachment: bytes) -> smtp_load.Submission:
    """About 3 KB of text and HTML, as a framework's mailer writes it."""
    recipient, text = f"person{number}@example.com", f"Hello Person {number},\n{PARAGRAPH * 15}"
    email = EmailMessage(SMTP)
    email["From"], email["To"], email["Subject"] = sample_email.SENDER, recipient, "Your statement"
    email["Date"], email["Message-ID"] = formatdate(), make_msgid(domain="example.com")
    email.set_content(text)
    email.add_alternative(f"<div>\n{text}</div>", "html")
    if attachment:
        email.add_attachment(attachment, "application", "pdf", filename="statement.pdf")
    return recipient, email.as_bytes()


def time_emails(tidings: Tidings, count: int, attachment: bytes = b"") -> float:
    with MailReceiver() as receiver:
        tenant, numbers = smtp_tenant(tidings, receiver), receiver.tracker.reserve(count)
        emails = [write_email(number, attachment) for number in numbers]
        login = tenant.slug, tenant.api_key
        started = smtp_load.submit(tidings.install.smtp_port, login, emails, CONNECTIONS)
        seconds = receiver.tracker.wait_for(numbers) - started
        tidings.wait_until_idle()
    return seconds


def time_large_emails(tidings: Tidings, kilobytes: int) -> float:
    """Send a few emails whose attachments have this size in total."""
    return time_emails(tidings, LARGE_EMAILS, os.urandom(kilobytes * 1000 // LARGE_EMAILS))


def rows(bench: Context, tidings: Tidings) -> Iterator[Row]:
    process = tidings.install.spawn("smtp")
    process.wait_for(lambda: "Serving SMTP" in process.log())
    yield (row := rate_row(bench, "SMTP", partial(time_emails, tidings)))
    yield Row("SMTP, on kept connections", row.figure, Target("at least", 500))
    yield rate_row(bench, "SMTP, KB", partial(time_large_emails, tidings), 4000, 40_000)
