import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import make_msgid

FOOTER = re.compile(r"\n\n-- \nUnsubscribe or manage preferences: http\S+/preferences/\S+\n?\Z")


def above_footer(text):
    """Return an optional email's text without its footer, which it must end with."""
    words, found = FOOTER.subn("", text)
    assert found, text
    return words


IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
PDF = b"%PDF-1.7\n" + bytes(range(255, -1, -1))
INVITATION = "BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nSUMMARY:Café visit\r\nEND:VCALENDAR\r\n"
TEXT = "Grüße,\n.\n..and a dot."
HTML = '<p>Grüße <img src="cid:logo@shop"></p>'


def whole_email(sender):
    """An email with an inline image, an attachment, an invitation, a copy and a blind copy."""
    made = EmailMessage()
    made["From"] = Address("Café, Inc.", addr_spec=sender)
    made["To"] = "Zoë Doe <zoe@example.com>"
    made["Cc"] = "cc@example.com"
    made["Bcc"] = "hidden@example.com"
    made["Reply-To"] = "Help <help@example.org>"
    made["Subject"] = "Your visit — 10:00"
    made["Message-ID"] = make_msgid(domain="shop.example")
    made["In-Reply-To"] = "<booking-7@shop.example>"
    made.set_content(TEXT)
    made.add_alternative(HTML, "html")
    made.get_payload(1).add_related(IMAGE, "image", "png", cid="<logo@shop>", filename="logo.png")
    made.add_alternative(INVITATION, "calendar", params={"method": "REQUEST"})
    made.add_attachment(PDF, "application", "pdf", filename="Reçu 7.pdf")
    return made


def check_whole_email(delivered, sender):
    """Check all but the recipients of a `Delivered` that was sent as `whole_email` is."""
    assert delivered.mailboxes("From") == [("Café, Inc.", sender)]
    assert delivered.mailboxes("Reply-To") == [("Help", "help@example.org")]
    assert delivered.parsed["Subject"] == "Your visit — 10:00"
    assert delivered.parsed["In-Reply-To"] == "<booking-7@shop.example>"
    assert "Bcc" not in delivered.parsed
    assert (delivered.body("plain"), delivered.body("html")) == (TEXT, HTML)
    image, pdf, invitation = map(delivered.part, ("image/png", "application/pdf", "text/calendar"))
    assert (image.get_content(), image["Content-ID"]) == (IMAGE, "<logo@shop>")
    assert (pdf.get_content(), pdf.get_filename()) == (PDF, "Reçu 7.pdf")
    assert invitation.get_param("method") == "REQUEST"
    assert invitation.get_payload(decode=True).decode().splitlines() == INVITATION.splitlines()
