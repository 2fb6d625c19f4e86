"""The outbound guard: which IP addresses we may connect to on a tenant's behalf.

A name is resolved once, and we connect only to the addresses that passed the check. This
prevents DNS rebinding.
"""

import asyncio
import socket
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from yarl import URL

from channels_app.errors import BadConfig

_NAT64_NETWORK = ip_network("64:ff9b::/96")
_IPV6_UNICAST = ip_network("2000::/3")
# Not public, although some Python releases say `is_global`. 168.63.129.16 is Azure's host agent.
_SPECIAL_NETWORKS = [
    ip_network(cidr)
    for cidr in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2002::/16", "3fff::/20")
]


def _parse_ip(ip: str) -> IPv4Address | IPv6Address:
    """Parse an IP address. For a mapped or NAT64 address, return the IPv4 address inside it."""
    address = ip_address(ip)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64_NETWORK:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address


def _is_public(ip: str) -> bool:
    address = _parse_ip(ip)
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _IPV6_UNICAST)
        and not any(address in network for network in _SPECIAL_NETWORKS)
    )


def is_in_allowed_networks(ip: str) -> bool:
    address = _parse_ip(ip)
    return any(address in network for network in settings.TIDINGS_ALLOWED_NETWORKS)


def is_allowed(ip: str) -> bool:
    return _is_public(ip) or is_in_allowed_networks(ip)


def not_public_error(host: str) -> BadConfig:
    return BadConfig(
        f"{host} is not a public address. "
        "The operator can allow its network in TIDINGS_ALLOWED_NETWORKS."
    )


def check_ip(ip: str) -> None:
    if not is_allowed(ip):
        raise not_public_error(ip)


def literal_ip(host: str) -> str | None:
    """`host` as an IP address, or None for a name. Accepts old forms: 127.1, 0x7f000001."""
    with suppress(ValueError):
        return str(ip_address(host))
    with suppress(OSError, ValueError):
        return socket.inet_ntoa(socket.inet_aton(host.removesuffix(".")))
    return None


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


async def resolve_allowed(host: str) -> list[str]:
    """Return the allowed addresses of `host`. Raises OSError if the name does not resolve."""
    literal = literal_ip(host)
    # uvloop's own getaddrinfo runs only two at a time, so slow names would stall the others.
    found = [literal] if literal else await asyncio.to_thread(look_up, host)
    if allowed := [ip for ip in found if is_allowed(ip)]:
        return allowed
    raise not_public_error(host)


@cache
def tls_context() -> ssl.SSLContext:
    """A context that trusts the system's certificate authorities, or those in SSL_CERT_FILE."""
    return ssl.create_default_context()


def is_public_url(url: str) -> bool:
    """Whether a vendor could reach the host, judged by its name alone."""
    host = URL(url).raw_host or ""
    if ip := literal_ip(host):
        return ip_address(ip).is_global
    return "." in host and "_" not in host and not host.endswith(".localhost")
