"""Mailboxes: an email address, with or without a display name."""

import re
from dataclasses import dataclass
from email.utils import formataddr, quote, unquote
from functools import lru_cache

import idna

from channels_app.email.headers import MAX_LINE_LENGTH, encoded_words, flatten
from channels_app.errors import BadContent

# With every character escaped, a name of this length still fits `_NAME_AND_ADDRESS`.
MAX_NAME_LENGTH = 90
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"(?=.{{1,64}}@){_ATOM}(\.{_ATOM})*@([A-Za-z0-9-]+\.)*[A-Za-z0-9-]+")
_PLAIN_NAME = re.compile(r"[\w '-]{1,200}", re.ASCII)
_NAME_AND_ADDRESS = re.compile(r"(.{0,200})<([^<>]+)>")


@dataclass(frozen=True, slots=True)
class Mailbox:
    name: str
    # ASCII, with the domain in punycode.
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def readable(self) -> str:
        """With the name quoted but not encoded."""
        return f'"{quote(self.name)}" <{self.address}>' if self.name else self.address

    def __str__(self) -> str:
        if _PLAIN_NAME.fullmatch(self.name):
            return f"{self.name} <{self.address}>"
        return _format(self.name, self.address) if self.name else self.address


# The sender's name and address are the same on nearly every message.
@lru_cache(1024)
def _format(name: str, address: str) -> str:
    text = formataddr((name, address))
    # Text that looks like an encoded word is encoded, so that it is read as it was written.
    if "=?" in name or len(text) > MAX_LINE_LENGTH - len("Reply-To: ,"):
        return f"{encoded_words(name)} <{address}>"
    return text


def split_mailbox(text: str) -> tuple[str, str]:
    """The name and the address of "Name <a@example.com>". Any other text is all address."""
    if named := _NAME_AND_ADDRESS.fullmatch(text := text.strip()):
        return flatten(unquote(named[1].strip())), named[2]
    return "", text


def ascii_domain(domain: str) -> str:
    try:
        return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except idna.IDNAError:
        raise BadContent(f"{domain[:254]!r} is not a domain.") from None


def parse_mailbox(text: str) -> Mailbox:
    """Parse "a@example.com" or "Name <a@example.com>". Raises BadContent if it is neither."""
    name, address = split_mailbox(text)
    if not address.isascii():
        local, _, domain = address.rpartition("@")
        if not local.isascii():
            raise BadContent(f"{address[:254]!r} has non-ASCII characters before the @.")
        address = f"{local}@{ascii_domain(domain)}"
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise BadContent(f"{text[:254]!r} is not an email address.")
    return Mailbox(name, address)


def domain_of(text: str) -> str:
    """A mailbox's domain, as `from_domains` has it. The name may be Liquid of any length."""
    return parse_mailbox(text.rpartition("<")[2].removesuffix(">")).domain.lower()
