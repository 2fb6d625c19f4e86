"""The vendors, keys and admin browser that a filled install needs."""

import json
import sys
from base64 import urlsafe_b64encode
from contextlib import ExitStack
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

from tests.fakes.http import Receiver
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.meta import Meta
from tests.fakes.vendors.postmark import Postmark
from tests.harness.environment import ROOT

KEYS = {
    "SECRET_KEY": "for-tests-only-" * 4,
    "TIDINGS_ENCRYPTION_KEYS": urlsafe_b64encode(b"for-tests-only--" * 2).decode(),
}
# A send that hangs stays in flight, and is soon taken over after a kill.
HANGING = {"TIDINGS_LEASE_SECONDS": "8", "TIDINGS_MAX_PROVIDER_SECONDS": "300"}
SITE = HANGING | {"TIDINGS_PUBLIC_URL": "http://tidings.example.com"}
WHATSAPP_BODY = "Order {{1}} is on its way."
# A queue that nothing in a filled install needs.
IDLE = "deliver_chat"


class Vendors(ExitStack):
    def __enter__(self):
        self.hooks = self.enter_context(Receiver())
        self.smtp = self.enter_context(MailServer(login=("depot", "smtp-password-for-tests")))
        self.postmark = self.enter_context(Postmark())
        self.meta = self.enter_context(Meta())
        self.meta.hold("shipped", "en", WHATSAPP_BODY)
        return self

    def ports(self):
        servers = (self.hooks, self.smtp, self.postmark.server, self.meta.server)
        return [server.port for server in servers]


def run_only(install, *queues, checkout=ROOT):
    """Start the install with workers for these queues alone; with none named, for all."""
    runner = Path(__file__).with_name("runner.py")
    command = [sys.executable, runner, checkout, str(install.port), *queues]
    process = install.run(command, "up", cwd=checkout)
    install.wait_until_ready(process)
    return process


def read(client, path):
    """Return a JSON response, with its numbers exactly as they were written."""
    reply = client.get(path)
    assert reply.status == 200, f"{path}: {reply.body[:500]}"
    return json.loads(reply.body, parse_float=str)


class AdminBrowser:
    def __init__(self, install):
        self.client, self.cookies = install.client, {}

    def open(self, path, form=None):
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        if form is None:
            reply = self.client.get(path, headers=headers)
        else:
            body = urlencode(form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})
            reply = self.client.post(path, body=body.encode(), headers=headers)
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(cookie).items()}
        return reply

    def submit(self, path, **form):
        assert self.open(path).status == 200
        assert self.open(path, form).status == 302
