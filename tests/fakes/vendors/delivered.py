"""What each email vendor would deliver for the requests that it got, in one form."""

import email
import email.policy
from base64 import b64decode, b64encode
from dataclasses import dataclass
from email.utils import getaddresses

from tests.fakes.vendors.aws import Ses
from tests.fakes.vendors.graph import Graph
from tests.fakes.vendors.mailgun import Mailgun, fields_and_files
from tests.fakes.vendors.postmark import Postmark
from tests.fakes.vendors.sendgrid import SendGrid
from tests.fakes.vendors.smtp import SmtpRelay


@dataclass
class Delivered:
    recipients: list[str]
    parsed: email.message.EmailMessage

    def mailboxes(self, header):
        found = self.parsed[header].addresses if header in self.parsed else ()
        return [(each.display_name, each.addr_spec) for each in found]

    def body(self, subtype):
        return self.parsed.get_body([subtype]).get_content().replace("\r\n", "\n").rstrip("\n")

    def part(self, content_type):
        (found,) = [part for part in self.parsed.walk() if part.get_content_type() == content_type]
        return found


def parse(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def _addresses(*values):
    return [address for _, address in getaddresses([str(each) for each in values if each])]


def _assemble(headers, text, html, files):
    """As a vendor with a JSON API does. A file is (name, type, content in base64, content id)."""
    made = email.message.EmailMessage()
    for name, value in headers.items():
        if value:
            made[name] = value
    made.set_content(text or "")
    if html:
        made.add_alternative(html, "html")
    for name, content_type, content, content_id in files:
        options = {"cid": f"<{content_id}>", "disposition": "inline"} if content_id else {}
        made.add_attachment(b64decode(content), "a", "b", filename=name, **options)
        made.get_payload(-1).replace_header("Content-Type", content_type)
    recipients = _addresses(made["To"], made["Cc"], made["Bcc"])
    del made["Bcc"]
    return Delivered(recipients, made)


def _from_ses(request):
    body = request.json()
    recipients = [address for field in body["Destination"].values() for address in field]
    return Delivered(recipients, parse(b64decode(body["Content"]["Raw"]["Data"])))


def _from_graph(request):
    parsed = parse(b64decode(request.body))
    recipients = _addresses(parsed["To"], parsed["Cc"], parsed["Bcc"])
    del parsed["Bcc"]
    return Delivered(recipients, parsed)


def _from_mailgun(request):
    fields, files = fields_and_files(request)
    if "message" in files:
        return Delivered(fields.getlist("to"), parse(files["message"].read()))
    names = ["from", "to", "cc", "bcc", "subject", *(name for name in fields if name[:2] == "h:")]
    headers = {name.removeprefix("h:"): ", ".join(fields.getlist(name)) for name in names}
    attached = files.getlist("attachment") if files else ()
    parts = [(file.name, file.content_type, b64encode(file.read()), None) for file in attached]
    return _assemble(headers, fields.get("text"), fields.get("html"), parts)


def _from_postmark(request):
    body = request.json()
    headers = {name: body.get(name) for name in ("From", "To", "Cc", "Bcc", "Subject")}
    headers["Reply-To"] = body.get("ReplyTo")
    headers |= {each["Name"]: each["Value"] for each in body.get("Headers", ())}
    files = [
        (file["Name"], file["ContentType"], file["Content"], file.get("ContentID", "")[4:])
        for file in body.get("Attachments", ())
    ]
    return _assemble(headers, body.get("TextBody"), body.get("HtmlBody"), files)


def _from_sendgrid(request):
    def mailboxes(boxes):
        return [
            email.headerregistry.Address(box.get("name", ""), addr_spec=box["email"])
            for box in boxes
        ]

    body = request.json()
    (people,) = body["personalizations"]
    headers = {name: mailboxes(people.get(name, ())) for name in ("to", "cc", "bcc")}
    headers |= {"From": mailboxes([body["from"]]), "Subject": body["subject"]}
    headers |= {"Reply-To": mailboxes(body.get("reply_to_list", ())), **body.get("headers", {})}
    content = {each["type"]: each["value"] for each in body["content"]}
    files = [
        (file["filename"], file["type"], file["content"], file.get("content_id"))
        for file in body.get("attachments", ())
    ]
    return _assemble(headers, content.get("text/plain"), content.get("text/html"), files)


READERS = {
    Ses: _from_ses,
    Graph: _from_graph,
    Mailgun: _from_mailgun,
    Postmark: _from_postmark,
    SendGrid: _from_sendgrid,
}
EMAIL_VENDORS = [SmtpRelay, *READERS]


def delivered_by(vendor):
    assert not vendor.problems
    if isinstance(vendor, SmtpRelay):
        return [Delivered(mail.recipients, mail.parsed) for mail in vendor.server.messages]
    sends = [request for request in vendor.server.requests if request.path != "/token"]
    return [READERS[type(vendor)](request) for request in sends]
