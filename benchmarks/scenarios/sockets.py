"""Fan-out to 2,000 open sockets: the delay, and the memory they take."""

import asyncio
import resource
import time
from collections.abc import Iterator
from statistics import median

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.bench import Bench
from benchmarks.machine import megabytes
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings
from benchmarks.wire import loop
from tests.harness import TenantClient, wait_until
from tests.harness.stomp import QUEUE, frame

MOST_LISTED = 1000
LONE_MESSAGES = 10
GAP = 0.23


async def listen(tenant: TenantClient, token: str) -> ClientConnection:
    socket = await connect(tenant.url.replace("http", "ws", 1) + "/ws", proxy=None)
    await socket.send(frame("CONNECT", Authorization=token))
    await socket.send(frame("SUBSCRIBE", id=0, destination=QUEUE, receipt=0))
    for command in ("CONNECTED", "RECEIPT"):
        await expect(socket, command)
    return socket


async def expect(socket: ClientConnection, command: str, holding: str = "") -> float:
    text = str(await asyncio.wait_for(socket.recv(), 60))
    if not (text.startswith(command) and holding in text):
        raise RuntimeError(f"Expected {command} with {holding!r}, but got {text!r}.")
    return time.perf_counter()


def post(tenant: TenantClient, people: list[str], subject: str) -> None:
    for start in range(0, len(people), MOST_LISTED):
        to = [{"id": person} for person in people[start : start + MOST_LISTED]]
        send = {"channel": "in_app", "to": to, "content": {"subject": subject}}
        tenant.post("send", send).expect(202)


async def delays(tenant: TenantClient, sockets: dict[str, ClientConnection]) -> list[float]:
    """Milliseconds from the POST to each socket's frame."""
    await asyncio.sleep(GAP)
    began = time.perf_counter()
    _, *heard = await asyncio.gather(
        asyncio.to_thread(post, tenant, list(sockets), f"At {began}"),
        *(expect(socket, "MESSAGE", f"At {began}") for socket in sockets.values()),
    )
    return [(moment - began) * 1000 for moment in heard if moment]


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    people = [f"u{n}" for n in range(bench.size(2_000))]
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, len(people) + 500), hard))
    with Tidings(bench.postgres) as tidings:
        tenant, web = tidings.new_tenant(), tidings.processes("web")
        post(tenant, people, "Warming up")
        wait_until(lambda: tidings.sql("SELECT head FROM notifications_feed") == [(len(people),)])
        tokens = {p: tenant.post(f"recipients/{p}/token").expect(200)["token"] for p in people}
        before = megabytes(web)
        sockets = {person: loop.run(listen(tenant, token)) for person, token in tokens.items()}
        crowds = [loop.run(delays(tenant, sockets)) for _ in range(bench.runs)]
        one = {people[0]: sockets[people[0]]}
        (lone,) = bench.in_turns(
            lambda: median(loop.run(delays(tenant, one))[0] for _ in range(LONE_MESSAGES))
        )
        after = megabytes(web)
        for socket in sockets.values():
            loop.run(socket.close())
    yield Row(
        f"A message to each of {len(people):,} sockets",
        Figure("from the POST to the last frame", [max(crowd) for crowd in crowds], "ms"),
        Target("under", 2000),
        details=(Figure("to the median frame", [median(crowd) for crowd in crowds], "ms"),),
    )
    yield Row("A message to one of them", Figure("from the POST", lone, "ms"), Target("under", 100))
    yield Row(
        "Memory for each socket",
        Figure("growth of the web processes", [(after - before) * 1024 / len(people)], "KB"),
        Target("under", 100),
        details=(Figure("the web processes, with all open", [after], "MB"),),
    )
