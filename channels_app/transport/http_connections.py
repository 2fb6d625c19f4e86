"""The pool of guarded HTTP connections that all configs of a process share.

Tenants mostly use the same few vendors. Sharing is safe because a connection holds no tenant's
state: each request carries its own credentials, and there are no cookies or client certificates.

This module calls aiohttp's connector directly. A ClientSession costs 5% of webhook throughput, and
what it adds is unwanted: redirects, cookies, and a retry when a connection breaks.
"""

import asyncio
import socket
from collections import Counter

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from multidict import CIMultiDict
from yarl import URL

from channels_app.messages import Exchange
from channels_app.transport.addresses import check_ip, resolve_allowed, tls_context

# Apache and Node close an idle connection after 5 s. A request sent just then has unknown outcome.
KEEP_ALIVE_SECONDS = 4.0
# Every caller has its own deadline.
_NO_TIMEOUT = aiohttp.ClientTimeout(total=None)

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
            for ip in await resolve_allowed(host)
        ]

    async def close(self) -> None:
        pass


def _guarded_socket(target: aiohttp.AddrInfoType) -> socket.socket:
    """Check the address of every connection: aiohttp skips the resolver for a literal IP."""
    family, kind, protocol, _, address = target
    check_ip(str(address[0]))
    return socket.socket(family, kind, protocol)


def acquire_pool() -> aiohttp.TCPConnector:
    """Return the running loop's pool. Each call needs one of `release_pool`."""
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


async def release_pool() -> None:
    loop = asyncio.get_running_loop()
    _users[loop] -= 1
    if not _users[loop]:
        del _users[loop]
        await _pools.pop(loop).close()


def build_request(
    method: str, url: URL, headers: CIMultiDict[str], body: bytes | None
) -> aiohttp.ClientRequest:
    if url.scheme not in ("http", "https"):
        raise aiohttp.InvalidURL(url)
    data = None if body is None else aiohttp.BytesPayload(body)
    loop, tls = asyncio.get_running_loop(), tls_context()
    return aiohttp.ClientRequest(method, url, headers=headers, data=data, loop=loop, ssl=tls)


async def send(
    pool: aiohttp.TCPConnector, request: aiohttp.ClientRequest, exchange: Exchange
) -> aiohttp.ClientResponse:
    """Send the request once, and return when the response's headers have arrived."""
    connection = await pool.connect(request, [], _NO_TIMEOUT)
    exchange.unsent = False
    response = None
    try:
        assert connection.protocol is not None
        connection.protocol.set_response_params(read_until_eof=True, auto_decompress=False)
        response = await request.send(connection)
        return await response.start(connection)
    except BaseException:
        if response:
            response.close()
        connection.close()
        raise
