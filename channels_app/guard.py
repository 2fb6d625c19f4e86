"""Validation of the hosts and URLs in a tenant's settings, with serializer fields for them.

These checks use no DNS, so they can reject an address when a config is saved.
`transport.addresses` checks it again for each connection.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import idna
from rest_framework import serializers
from yarl import URL

from channels_app.errors import BadConfig
from channels_app.transport.addresses import (
    check_ip,
    is_allowed,
    is_in_allowed_networks,
    literal_ip,
    not_public_error,
)

_HOST_NAME = re.compile(r"(?=.{1,253}\Z)([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_UNSAFE_IN_URL = re.compile(r"[\x00-\x20\x7f\\]")


def check_host(host: str) -> str:
    """Return `host` in lower-case ASCII. Raises BadConfig if it is invalid or not allowed."""
    if not host.isascii():
        with suppress(idna.IDNAError):
            host = idna.encode(host, uts46=True).decode()
    host = host.lower()
    if ip := literal_ip(host):
        check_ip(ip)
        if ":" not in host and ip != host:
            raise BadConfig(f"Write this address as {ip}.")
    elif not _HOST_NAME.fullmatch(host):
        raise BadConfig("Enter a host name or an IP address, with no scheme, port or path.")
    elif host.removesuffix(".").rpartition(".")[2] == "localhost" and not (
        is_allowed("127.0.0.1") or is_allowed("::1")
    ):
        raise not_public_error(host)
    return host


def check_url(text: str) -> URL:
    """Parse a URL that our own client will call. No error repeats it, as it may be a secret."""
    try:
        url = URL(text)
    except ValueError:
        raise BadConfig("Enter a valid URL.") from None
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise BadConfig("Enter a URL that starts with https:// or http:// and names a host.")
    if _UNSAFE_IN_URL.search(text):
        raise BadConfig("A URL cannot contain spaces, backslashes or control characters.")
    if "@" in url.raw_authority:
        raise BadConfig("A URL cannot contain a user name or password.")
    check_host(url.raw_host)
    return url


def check_sdk_url(text: str, domains: Sequence[str]) -> None:
    """Check a URL for an SDK. An SDK does its own DNS, so allow no name that a tenant controls.

    Each of `domains` is a whole host name in which `*` matches one label, as in
    "sns.*.amazonaws.com". Subdomains do not match, because vendors give those to their customers.
    """
    url = check_url(text)
    host = url.raw_host or ""
    if ip := literal_ip(host):
        if is_in_allowed_networks(ip):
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
