"""The hooks that aiosmtpd calls for each command, and the replies for errors."""

import asyncio
import logging
import re
from concurrent.futures import Executor
from ipaddress import ip_address
from typing import Any

from aiosmtpd.smtp import MISSING, SMTP, AuthResult, Envelope, LoginPassword, Session
from django.conf import settings
from rest_framework.exceptions import ValidationError

from channels_app.transport.sender import log_exception
from notifications.intake.smtp.batches import Batcher
from notifications.intake.smtp.submit import Login, Submission, check_login
from notifications.recipients.email_fields import MailboxField
from tenants import jsontext
from tenants.api import problems

logger = logging.getLogger(__name__)

# By the HTTP status of the same error. A client tries again after a 4xx.
LOGIN_REPLIES = {**dict.fromkeys((400, 401, 403, 404), "535 5.7.8"), 503: "454 4.7.0"}
EMAIL_REPLIES = {
    400: "554 5.6.0",
    **dict.fromkeys((401, 403, 404), "550 5.7.1"),
    413: "552 5.3.4",
    429: "451 4.7.1",
}
TRY_AGAIN = "451 4.3.0"
# A reply's line may have 512 bytes.
MAX_DETAIL_LENGTH = 450
_RECIPIENT_FIELD = MailboxField()
# aiosmtpd ends lines only at CRLF, so it keeps the dot that a client adds after a lone LF.
_STUFFED_DOT = re.compile(rb"\n(?<!\r\n)\.\.")


def keep_credentials(
    server: SMTP, session: Session, envelope: Envelope, mechanism: str, given: LoginPassword
) -> AuthResult:
    """aiosmtpd calls this on the event loop, so the handler checks the credentials afterwards."""
    login = Login(*(text.decode(errors="replace") for text in given))
    return AuthResult(success=True, auth_data=login)


class Handler:
    def __init__(self, threads: Executor) -> None:
        self.threads = threads
        self.batcher = Batcher(threads)

    async def handle_EHLO(
        self, server: SMTP, session: Session, envelope: Envelope, hostname: str, lines: list[str]
    ) -> list[str]:
        session.host_name = hostname
        # Without TLS on offer, a client that sees AUTH tries it, and is told what is missing.
        hide_login = server.tls_context and not _may_log_in(session)
        offered = [line for line in lines[:-1] if not (hide_login and line.startswith("250-AUTH"))]
        return [*offered, "250 PIPELINING"]

    async def handle_AUTH(
        self, server: SMTP, session: Session, envelope: Envelope, args: list[str]
    ) -> Any:
        if _may_log_in(session):
            return MISSING
        return "538 5.7.11 A login needs STARTTLS, unless it is from TIDINGS_SMTP_TRUSTED_NETWORKS."

    async def auth_PLAIN(self, server: SMTP, args: list[str]) -> AuthResult:
        return await self._check_login(await server.auth_PLAIN(server, args))

    async def auth_LOGIN(self, server: SMTP, args: list[str]) -> AuthResult:
        return await self._check_login(await server.auth_LOGIN(server, args))

    async def _check_login(self, result: AuthResult) -> AuthResult:
        login: Any = result.auth_data
        try:
            if result.success:
                await asyncio.wrap_future(self.threads.submit(check_login, login))
        except Exception as error:
            reply = _reply_for(error, "AUTH", LOGIN_REPLIES)
            return AuthResult(success=False, handled=False, message=reply)
        return result

    async def handle_MAIL(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> Any:
        if session.authenticated:
            return MISSING
        return "530 5.7.0 Log in first, with the tenant's slug and an API key."

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> Any:
        if len(envelope.rcpt_tos) >= (limit := settings.TIDINGS_MAX_LISTED_RECIPIENTS):
            return f"452 4.5.3 The limit is {limit:,} recipients for each email."
        try:
            _RECIPIENT_FIELD.run_validation(address)
        except ValidationError as error:
            return _reply_for(error, "RCPT", {400: "553 5.1.3"})
        return MISSING

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        login: Any = session.auth_data
        content = _STUFFED_DOT.sub(b"\n.", envelope.original_content or b"")
        result = await self.batcher.submit(login, Submission(envelope.rcpt_tos, content))
        if isinstance(result, Exception):
            return _reply_for(result, "DATA", EMAIL_REPLIES)
        return f"250 2.0.0 Queued as {result}"

    async def handle_exception(self, error: Exception) -> str:
        # Such as a failed TLS handshake, which is the client's fault.
        logger.warning("Command failed", extra={"code": type(error).__name__})
        return f"{TRY_AGAIN} The command failed."


def _may_log_in(session: Session) -> bool:
    if session.ssl:
        return True
    peer: Any = session.peer
    address = ip_address(peer[0])
    address = getattr(address, "ipv4_mapped", None) or address
    trusted = settings.TIDINGS_SMTP_TRUSTED_NETWORKS
    return address.is_loopback or any(address in network for network in trusted)


def _reply_for(error: Exception, command: str, replies: dict[int, str]) -> str:
    response = problems.handle_exception(error, None)
    if response is None:
        log_exception(f"SMTP {command}", error)
        return f"{TRY_AGAIN} internal_error: The server's log says where."
    problem = jsontext.loads(response.content)
    fields = {"route": command, "status": response.status_code, "code": problem["code"]}
    logger.warning("Command failed", extra=fields)
    detail = " ".join(f"{problem['code']}: {problem['detail'].removeprefix('mime: ')}".split())
    detail = detail.encode("ascii", "backslashreplace").decode()[:MAX_DETAIL_LENGTH]
    return f"{replies.get(response.status_code, TRY_AGAIN)} {detail}"
