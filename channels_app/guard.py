"""The outbound guard: which addresses a tenant's settings may make us dial.

A name is resolved once, and only the addresses that pass are dialled, so a name that changes
its answer gains nothing. The serializer fields give the same refusal early, where it takes no DNS.
"""

import asyncio
import re
import socket
import ssl
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import idna
from django.conf import settings
from rest_framework import serializers
from yarl import URL

from channels_app.errors import BadConfig

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_IPV6_UNICAST = ip_network("2000::/3")
# Not public, although some Python releases call them global. 168.63.129.16 is Azure's host agent.
_SPECIAL = [
    ip_network(cidr)
    for cidr in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2002::/16", "3fff::/20")
]
_NAME = re.compile(r"(?=.{1,253}\Z)([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_UNSAFE_IN_URL = re.compile(r"[\x00-\x20\x7f\\]")


def _destination(address: Address) -> Address:
    """The IPv4 address that a mapped or NAT64 address leads to."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address


def _is_public(address: Address) -> bool:
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _IPV6_UNICAST)
        and not any(address in network for network in _SPECIAL)
    )


def _is_listed(address: Address) -> bool:
    return any(address in network for network in settings.TIDINGS_ALLOWED_NETWORKS)


def is_allowed(ip: str) -> bool:
    address = _destination(ip_address(ip))
    return _is_public(address) or _is_listed(address)


def _refusal(host: str) -> BadConfig:
    return BadConfig(
        f"{host} is not a public address. "
        "The operator can allow its network in TIDINGS_ALLOWED_NETWORKS."
    )


def check_ip(ip: str) -> None:
    if not is_allowed(ip):
        raise _refusal(ip)


def literal_ip(host: str) -> str | None:
    """The address that `host` spells, counting the old forms such as 127.1 and 0x7f000001."""
    with suppress(ValueError):
        return str(ip_address(host))
    with suppress(OSError, ValueError):
        return socket.inet_ntoa(socket.inet_aton(host.removesuffix(".")))
    return None


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


async def resolve(host: str) -> list[str]:
    """The addresses of `host` that may be dialled. OSError if the name does not resolve."""
    literal = literal_ip(host)
    # Not the loop's own getaddrinfo: uvloop runs two at a time, so one slow name stalls the rest.
    found = [literal] if literal else await asyncio.to_thread(look_up, host)
    if allowed := [ip for ip in found if is_allowed(ip)]:
        return allowed
    raise _refusal(host)


@cache
def tls_context() -> ssl.SSLContext:
    """Verifies against the system's authorities, or those in SSL_CERT_FILE."""
    return ssl.create_default_context()


def check_host(host: str) -> str:
    """`host` as it is dialled, unless it is plain without DNS that it would be refused."""
    if not host.isascii():
        with suppress(idna.IDNAError):
            host = idna.encode(host, uts46=True).decode()
    host = host.lower()
    if ip := literal_ip(host):
        check_ip(ip)
        if ":" not in host and ip != host:
            raise BadConfig(f"Write this address as {ip}.")
    elif not _NAME.fullmatch(host):
        raise BadConfig("Enter a host name or an IP address, with no scheme, port or path.")
    elif host.removesuffix(".").rpartition(".")[2] == "localhost" and not (
        is_allowed("127.0.0.1") or is_allowed("::1")
    ):
        raise _refusal(host)
    return host


def check_url(text: str) -> URL:
    """Parse a URL that our own client will call. No refusal repeats it: it may be a secret."""
    try:
        url = URL(text)
    except ValueError:
        raise BadConfig("Enter a valid URL.") from None
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise BadConfig("Enter a URL that starts with https:// or http:// and names a host.")
    if _UNSAFE_IN_URL.search(text):
        raise BadConfig("A URL cannot hold spaces, backslashes or control characters.")
    if "@" in url.raw_authority:
        raise BadConfig("A URL cannot hold a user name or password.")
    check_host(url.raw_host)
    return url


def check_sdk_url(text: str, domains: Sequence[str]) -> None:
    """An SDK resolves for itself, so it gets only names that no tenant can point elsewhere.

    Each of `domains` is a whole host name in which `*` stands for one label, as in
    "sns.*.amazonaws.com". Subdomains are not implied: vendors rent those to their customers.
    """
    url = check_url(text)
    host = url.raw_host or ""
    if ip := literal_ip(host):
        if _is_listed(_destination(ip_address(ip))):
            return
    elif url.scheme == "https" and any(
        re.fullmatch(re.escape(domain).replace(r"\*", "[a-z0-9-]+"), host) for domain in domains
    ):
        return
    raise BadConfig(
        f"Enter an https URL on {' or '.join(domains)}, "
        "or one whose IP address is listed in TIDINGS_ALLOWED_NETWORKS."
    )


class _GuardedField(serializers.CharField):
    def check(self, text: str) -> str:
        raise NotImplementedError

    def to_internal_value(self, data: Any) -> str:
        try:
            return self.check(super().to_internal_value(data))
        except BadConfig as error:
            raise serializers.ValidationError(str(error), code="refused_address") from None


class HostField(_GuardedField):
    def check(self, text: str) -> str:
        return check_host(text)


class UrlField(_GuardedField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("max_length", 2048)
        super().__init__(**options)

    def check(self, text: str) -> str:
        check_url(text)
        return text


class SdkUrlField(UrlField):
    def __init__(self, domains: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self.domains = domains

    def check(self, text: str) -> str:
        check_sdk_url(text, self.domains)
        return text
