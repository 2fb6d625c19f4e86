"""Run by `manage.py shell` in a new project: asks for a password reset, then sends a full email."""

from email.mime.image import MIMEImage

import django
from django.contrib.auth.models import User
from django.core.mail import EmailMultiAlternatives
from django.test import Client

User.objects.create_user("ada", "ada@example.com", "an old password")
response = Client(SERVER_NAME="localhost").post("/password_reset/", {"email": "ada@example.com"})
assert response.status_code == 302

message = EmailMultiAlternatives(
    "Votre reçu {{ as typed }}",
    "Merci, Zoë.\n.\nFrom us",
    "Société <billing@acme.example>",
    to=['"Doe, Zoë" <zoe@example.com>'],
    cc=["cc@example.com"],
    bcc=["Hidden <blind@example.com>"],
    reply_to=["help@acme.example"],
    headers={"In-Reply-To": "<1@acme.example>"},
)
message.attach_alternative('<img src="cid:logo">', "text/html")
message.attach("reçu.pdf", b"%PDF\xff\n", "application/pdf")
if django.VERSION >= (6, 0):
    from email.message import MIMEPart

    logo = MIMEPart()
    logo.set_content(b"\x89PNG", "image", "png")
else:
    logo = MIMEImage(b"\x89PNG", "png")
logo["Content-ID"] = "<logo>"
message.attach(logo)
assert message.send() == 1
