"""Send the sample email with django-post_office, and print when the timed part began.

python -m benchmarks.baseline.mailer SMTP_PORT FIRST_NUMBER WARM_UP_COUNT COUNT
"""

import logging
import sys
import time

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from environ import Env

from benchmarks import sample_email

PROCESSES = 2
OPTIONS = {"BATCH_SIZE": 20_000, "THREADS_PER_PROCESS": 1, "LOG_LEVEL": 1}


def set_up(port: int) -> None:
    settings.configure(
        INSTALLED_APPS=["post_office"],
        DATABASES={"default": Env().db() | {"CONN_MAX_AGE": None}},
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
        EMAIL_HOST="127.0.0.1",
        EMAIL_PORT=port,
        POST_OFFICE=OPTIONS,
    )
    django.setup()
    logging.disable(logging.INFO)
    call_command("migrate", verbosity=0)


def send(numbers: range) -> float:
    from post_office import mail, models

    template, _ = models.EmailTemplate.objects.get_or_create(
        name="statement",
        subject=sample_email.TEMPLATE["subject"],
        content=sample_email.TEMPLATE["text"],
        html_content=sample_email.TEMPLATE["html"],
    )
    emails = [
        {
            "sender": sample_email.SENDER,
            "recipients": [person["email"]],
            "template": template,
            "context": {"recipient": person, "data": sample_email.DATA},
        }
        for person in map(sample_email.person, numbers)
    ]
    started = time.monotonic()
    mail.send_many(emails)
    while mail.get_queued().exists():
        mail.send_queued(PROCESSES)
        # Its children close the connection that they inherit.
        connection.close()
    return started


if __name__ == "__main__":
    port, first, warm_up, count = map(int, sys.argv[1:])
    set_up(port)
    send(range(first, first + warm_up))
    print(send(range(first + warm_up, first + warm_up + count)))
