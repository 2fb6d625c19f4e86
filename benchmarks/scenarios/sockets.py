"""Fan-out to 2,000 open sockets: the delay, and the memory they take."""

import asyncio
import resource
import time
from collections.abc import Iterator
from statistics import median

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.context import Context
from benchmarks.machine import memory_mb
from benchmarks.network import loop
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings
from tests.harness import TenantClient, wait_until
from tests.harness.stomp import QUEUE, frame

MAX_LISTED = 1000
SINGLE_MESSAGE_COUNT = 10
GAP_SECONDS = 0.23


async def subscribe(tenant: TenantClient, token: str) -> ClientConnection:
    socket = await connect(tenant.url.replace("http", "ws", 1) + "/ws", proxy=None)
    await socket.send(frame("CONNECT", Authorization=token))
    await socket.send(frame("SUBSCRIBE", id=0, destination=QUEUE, receipt=0))
    for command in ("CONNECTED", "RECEIPT"):
        await expect(socket, command)
    return socket


async def expect(socket: ClientConnection, command: str, containing: str = "") -> float:
    text = str(await asyncio.wait_for(socket.recv(), 60))
    if not (text.startswith(command) and containing in text):
        raise RuntimeError(f"Expected {command} with {containing!r}, but got {text!r}.")
    return time.perf_counter()


def post(tenant: TenantClient, people: list[str], subject: str) -> None:
    for start in range(0, len(people), MAX_LISTED):
        to = [{"id": person} for person in people[start : start + MAX_LISTED]]
        send = {"channel": "in_app", "to": to, "content": {"subject": subject}}
        tenant.post("send", send).expect(202)


async def latencies_ms(tenant: TenantClient, sockets: dict[str, ClientConnection]) -> list[float]:
    """Return the milliseconds from the POST to each socket's frame."""
    await asyncio.sleep(GAP_SECONDS)
    started = time.perf_counter()
    _, *arrival_times = await asyncio.gather(
        asyncio.to_thread(post, tenant, list(sockets), f"At {started}"),
        *(expect(socket, "MESSAGE", f"At {started}") for socket in sockets.values()),
    )
    return [(moment - started) * 1000 for moment in arrival_times if moment]


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    people = [f"u{n}" for n in range(bench.scaled(2_000))]
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, len(people) + 500), hard))
    with Tidings(bench.postgres) as tidings:
        tenant, web = tidings.new_tenant(), tidings.processes("web")
        post(tenant, people, "Warming up")
        wait_until(lambda: tidings.sql("SELECT head FROM notifications_feed") == [(len(people),)])
        tokens = {p: tenant.post(f"recipients/{p}/token").expect(200)["token"] for p in people}
        before = memory_mb(web)
        sockets = {person: loop.run(subscribe(tenant, token)) for person, token in tokens.items()}
        broadcasts = [loop.run(latencies_ms(tenant, sockets)) for _ in range(bench.runs)]
        one = {people[0]: sockets[people[0]]}
        (single,) = bench.interleave(
            lambda: median(
                loop.run(latencies_ms(tenant, one))[0] for _ in range(SINGLE_MESSAGE_COUNT)
            )
        )
        after = memory_mb(web)
        for socket in sockets.values():
            loop.run(socket.close())
    yield Row(
        f"A message to each of {len(people):,} sockets",
        Figure(
            "from the POST to the last frame", [max(broadcast) for broadcast in broadcasts], "ms"
        ),
        Target("under", 2000),
        details=(
            Figure("to the median frame", [median(broadcast) for broadcast in broadcasts], "ms"),
        ),
    )
    yield Row(
        "A message to one of them", Figure("from the POST", single, "ms"), Target("under", 100)
    )
    yield Row(
        "Memory for each socket",
        Figure("growth of the web processes", [(after - before) * 1024 / len(people)], "KB"),
        Target("under", 100),
        details=(Figure("the web processes, with all open", [after], "MB"),),
    )
