"""A loopback SMTP server that keeps the messages it accepts.

with MailServer(security="starttls", login=("user", "password")) as server:
    server.script("DATA", "451 4.3.0 Try later")  # and 250 from then on
    (mail,) = server.wait_for(1)
"""

import asyncio
import email
import email.policy
import logging
import time
from base64 import b64decode
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cached_property

from aiosmtpd.smtp import SMTP, AuthResult

from tests.fakes.server import HOST, Server, server_tls

HANG = "hang"
DROP = "drop"
GARBAGE = "this is not SMTP"

# aiosmtpd logs every line, and warns about its own deprecated attribute at every login.
logging.getLogger("mail.log").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Mail:
    sender: str
    recipients: list[str]
    raw: bytes
    tls: bool
    # By time.time().
    arrived_at: float

    @cached_property
    def parsed(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    @property
    def subject(self):
        return str(self.parsed["Subject"])

    @property
    def text(self):
        return self.parsed.get_body(["plain"]).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.parsed.get_body(["html"]).get_content().replace("\r\n", "\n")


class MailServer(Server):
    """`delay` comes before the answer to each message; `refuse` maps addresses to RCPT replies.

    `screen` is a function from a message's bytes to a reply that refuses it, or to None.
    Once `tokens` is set, it offers XOAUTH2 to the (user, access token) pairs in it.
    With `drop_after`, each connection is cut when it starts one message more than that.
    `transactions` counts MAIL commands. For TLS, trust `tests.fakes.server.authority()`.
    """

    def __init__(
        self, *, port=0, security="none", login=None, delay=0, drop_after=None, certificate=HOST
    ):
        context = None if security == "none" else server_tls(certificate)
        super().__init__(port, context if security == "tls" else None)
        self._starttls = context if security == "starttls" else None
        self.security = security
        self.login = login
        self.delay = delay
        self.drop_after = drop_after
        self.refuse = {}
        self.tokens = None
        self.screen = lambda content: None
        self.hanging_domains = set()
        self.transactions = 0
        self.messages = self._arrived
        self._script = defaultdict(deque)

    def settings(self, **changes):
        """The settings of an `smtp` channel config that sends here."""
        login = {"username": self.login[0], "password": self.login[1]} if self.login else {}
        server = {"host": HOST, "port": self.port, "security": self.security}
        return server | login | {"from_email": "Acme <hello@acme.example>"} | changes

    def script(self, stage, *replies):
        """Queue replies (or HANG, DROP, GARBAGE) for the next "MAIL", "RCPT" or "DATA" commands."""
        self._script[stage].extend(replies)

    def protocol(self):
        return SMTP(
            self,
            hostname="mail.test",
            data_size_limit=64 * 1024 * 1024,
            tls_context=self._starttls,
            require_starttls=bool(self._starttls),
            authenticator=self._authenticate,
            auth_require_tls=bool(self._starttls),
            auth_exclude_mechanism=["XOAUTH2"] if self.tokens is None else [],
        )

    async def auth_XOAUTH2(self, server, args):
        given = b64decode(args[1]).decode()
        if given in [f"user={user}\x01auth=Bearer {token}\x01\x01" for user, token in self.tokens]:
            return AuthResult(success=True)
        # As Gmail does, it explains in a challenge. It repeats the token to test the redaction.
        await server.challenge_auth('{"status": "401"}')
        text = f"535 5.7.3 Authentication unsuccessful: {args[1]} {given.split()[1][:-2]}"
        return AuthResult(success=False, handled=False, message=text)

    def _authenticate(self, server, session, envelope, mechanism, given):
        right = (given.login.decode(), given.password.decode()) == self.login
        return AuthResult(success=right, handled=False)

    async def _scripted(self, stage, server):
        reply = self._script[stage].popleft() if self._script[stage] else None
        return await self._fail(reply, server) if reply in (HANG, DROP) else reply

    async def _fail(self, fault, server):
        if fault == DROP:
            server.transport.abort()
        # Wait until the connection closes, which cancels this task.
        await asyncio.Event().wait()

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.transactions += 1
        session.started = getattr(session, "started", 0) + 1
        if self.drop_after is not None and session.started > self.drop_after:
            await self._fail(DROP, server)
        if (self.login or self.tokens is not None) and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if reply := await self._scripted("MAIL", server):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.rpartition("@")[2] in self.hanging_domains:
            await self._fail(HANG, server)
        if reply := self.refuse.get(address) or await self._scripted("RCPT", server):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.delay:
            await asyncio.sleep(self.delay)
        if reply := self.screen(envelope.content) or await self._scripted("DATA", server):
            return reply
        tls = server.transport.get_extra_info("ssl_object") is not None
        self._record(
            Mail(envelope.mail_from, envelope.rcpt_tos, envelope.content, tls, time.time())
        )
        return "250 2.0.0 Queued"
