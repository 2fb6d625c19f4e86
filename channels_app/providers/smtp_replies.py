"""Maps an SMTP server's refusals to send errors, by stage, enhanced code (RFC 3463) and text."""

import re

from aiosmtplib import SMTPResponse

from channels_app.errors import (
    BadConfig,
    BadContent,
    BadRecipient,
    Refused,
    Scope,
    SendError,
    Temporary,
)

_NOT_LOGGED_IN_CODES = {530, 534, 535, 538}
_BAD_CONFIG_CODES = {
    # The login.
    "5.7.8", "5.7.9", "5.7.11", "5.7.57", "5.7.64",
    # Gmail's daily quota, and a server that is full, closed or set up wrongly.
    "5.4.5", "5.3.1", "5.3.2", "5.3.5",
}  # fmt: skip
_BAD_SENDER_CODES = {"5.1.7", "5.1.8", "5.2.252", "5.7.60"}
_NO_SUCH_MAILBOX_CODES = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
# Too large, or too many recipients.
_OVER_LIMIT_CODES = {"5.2.3", "5.3.4", "5.5.3"}

_ENHANCED = re.compile(r"#?(5\.\d{1,3}\.\d{1,3})\b")
# A code ending in 0 says nothing more than its class, and servers use it for senders too.
_ABOUT_ADDRESS = re.compile(r"5\.[12]\.[1-9]")
_WORD = re.compile(r"[^\s<>,]+")
# Postfix reports a refused sender only at RCPT, and Exchange gives its own refusals the code 5.2.0.
_SENDER_REFUSED = re.compile(r"sender address rejected|sendasdenied")
_ACCOUNT_REFUSED = re.compile(r"quotaexceededexception|outboundspamexception")
_RELAY_DENIED = re.compile(r"relay(ing)? (access )?(denied|not permitted)|unable to relay")


def reply_error(
    stage: str, reply: SMTPResponse, sender: str, *, is_copy: bool = False
) -> SendError:
    """The error that a reply means. `is_copy` marks the RCPT of a cc or bcc address."""
    text = f"The mail server replied to {stage} with {reply.code} {reply.message}"
    # Addresses are left out, so that a recipient's name cannot pass for the server's words.
    words = " ".join([word for word in _WORD.findall(reply.message.lower()) if "@" not in word])
    # A server that will not relay still takes mail for its own domains. Postfix may say 454.
    if _RELAY_DENIED.search(words):
        return Refused(text) if is_copy else BadConfig(text, scope=Scope.ROUTE)
    if reply.code < 500:
        if stage != "RCPT" or _SENDER_REFUSED.search(words) or _ACCOUNT_REFUSED.search(words):
            return Temporary(text, scope=Scope.CONFIG)
        return Temporary(text, scope=Scope.MESSAGE if is_copy else Scope.ADDRESS)
    enhanced = found[1] if (found := _ENHANCED.match(reply.message)) else ""
    is_logged_out = reply.code in _NOT_LOGGED_IN_CODES
    if is_logged_out or enhanced in _BAD_CONFIG_CODES or _ACCOUNT_REFUSED.search(words):
        return BadConfig(text)
    is_unverified = is_unverified_sender(reply.message, sender)
    if is_unverified or enhanced in _BAD_SENDER_CODES or _SENDER_REFUSED.search(words):
        return BadConfig(text, is_about_sender=True)
    is_over_limit = enhanced in _OVER_LIMIT_CODES or (reply.code == 552 and not enhanced)
    if is_over_limit or enhanced.startswith("5.6."):
        return BadContent(text)
    if stage == "MAIL":
        return BadConfig(text, is_about_sender=True)
    if stage == "RCPT" and enhanced in _NO_SUCH_MAILBOX_CODES:
        return BadRecipient(text)
    if _ABOUT_ADDRESS.match(enhanced):
        return BadContent(text, scope=Scope.ADDRESS)
    return Refused(text)


def is_unverified_sender(text: str, sender: str) -> bool:
    """Whether SES refuses the sender. Its sandbox uses the same words for a recipient."""
    named = {word.rstrip(".") for word in _WORD.findall(text.lower())}
    return "not verified" in text and sender.lower() in named
