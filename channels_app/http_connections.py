"""Guarded HTTP connections, kept between requests and shared by every config of a process.

Tenants mostly use the same few vendors, and a connection holds nothing of a tenant: credentials
travel in each request, and there are no cookies or client certificates.
"""

import asyncio
import socket
from collections import Counter

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from channels_app import guard

# Under the five seconds of Apache and Node: a request that meets their close is an unknown outcome.
KEEP_ALIVE_SECONDS = 4.0

_pools: dict[asyncio.AbstractEventLoop, aiohttp.TCPConnector] = {}
_users: Counter[asyncio.AbstractEventLoop] = Counter()


class _GuardedResolver(AbstractResolver):
    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=ip,
                port=port,
                family=socket.AF_INET6 if ":" in ip else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for ip in await guard.resolve(host)
        ]

    async def close(self) -> None:
        pass


def _guarded_socket(target: aiohttp.AddrInfoType) -> socket.socket:
    """Every connection passes here, a literal IP's too, which aiohttp shows to no resolver."""
    family, kind, protocol, _, address = target
    guard.check_ip(str(address[0]))
    return socket.socket(family, kind, protocol)


def join() -> aiohttp.TCPConnector:
    """The running loop's pool. Each call is matched by one of `leave`."""
    loop = asyncio.get_running_loop()
    if loop not in _pools:
        _pools[loop] = aiohttp.TCPConnector(
            limit=0,
            resolver=_GuardedResolver(),
            socket_factory=_guarded_socket,
            keepalive_timeout=KEEP_ALIVE_SECONDS,
        )
    _users[loop] += 1
    return _pools[loop]


async def leave() -> None:
    loop = asyncio.get_running_loop()
    _users[loop] -= 1
    if not _users[loop]:
        del _users[loop]
        await _pools.pop(loop).close()
