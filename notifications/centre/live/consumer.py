"""The STOMP conversation on one WebSocket."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import Error

from notifications.centre.live import access
from notifications.centre.live.feeds import write_cursor
from notifications.centre.live.hub import hub
from notifications.centre.live.session import Session
from notifications.centre.live.stomp import HEART_BEAT, Frame, Parser, StompError

# Of all that is sent here, nothing differs in 1.1.
VERSIONS = {"1.2": "v12.stomp", "1.1": "v11.stomp"}
CONNECT_SECONDS = 10
FAREWELL_SECONDS = 1
# Our offer in both directions; the client's slower one wins.
BEAT_MILLISECONDS = 500
# A browser runs a hidden tab's timers once a minute, and the usual beat is ten seconds.
MISSED_BEATS = 8


class StompConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.parser = Parser()
        self.session: Session | None = None
        self.patience: float | None = None
        self.timers: dict[str, asyncio.TimerHandle] = {}
        self.tasks: list[asyncio.Task[None]] = []
        # The last frame to send, if any, once the conversation is over.
        self.farewell: asyncio.Future[Frame | None] = asyncio.Future()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Reads in a task, so that the end need not wait for a client that is stuck."""
        self._start(super().__call__(scope, receive, send))
        self._end_in("silence", CONNECT_SECONDS, "No CONNECT frame came in time.")
        try:
            last = await self.farewell
        finally:
            self._leave()
        if last:
            with suppress(OSError):  # It timed out, or the client has gone.
                async with asyncio.timeout(FAREWELL_SECONDS):
                    await self._write_frame(last)
                    await self.close()
        for task in self.tasks:
            if task.done() and not task.cancelled():
                with suppress(OSError):
                    task.result()

    async def connect(self) -> None:
        offered = self.scope["subprotocols"]
        await self.accept(next((name for name in VERSIONS.values() if name in offered), None))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.patience:
            self._end_in("silence", self.patience, "The heart-beats have stopped.")
        try:
            for frame in self.parser.feed(self.unwrap(text_data, bytes_data)):
                if not self.farewell.done():
                    await self._answer(frame)
        except StompError as error:
            self.end(str(error))

    def unwrap(self, text: str | None, data: bytes | None) -> bytes:
        return data or (text or "").encode()

    def wrap(self, text: str) -> str:
        return text

    def end(self, why: str) -> None:
        headers = {"message": why, "content-type": "text/plain"}
        self._finish(Frame("ERROR", headers, why.encode()))

    async def _answer(self, frame: Frame) -> None:
        if self.session is None:
            await self._greet(frame)
            return
        receipt = Frame("RECEIPT", {"receipt-id": frame.headers.get("receipt", "")})
        match frame.command:
            case "SUBSCRIBE":
                since = frame.headers.get("since")
                self.session.subscribe(frame.require("id"), frame.require("destination"), since)
                hub().wake()
            case "UNSUBSCRIBE":
                self.session.subscriptions.pop(frame.require("id"), None)
            case "DISCONNECT":
                self._finish(receipt)
                return
            case "ACK" | "NACK":
                pass  # The inbox keeps every message, whatever the client says of it.
            case _:
                raise StompError("Only SUBSCRIBE, UNSUBSCRIBE and DISCONNECT are taken here.")
        if "receipt" in frame.headers:
            await self._write_frame(receipt)

    async def _greet(self, frame: Frame) -> None:
        if frame.command not in ("CONNECT", "STOMP"):
            raise StompError("The first frame must be CONNECT.")
        version, (theirs, ours) = _version(frame), _beats(frame)
        self.timers.pop("silence").cancel()
        credentials = access.Credentials(self._token(frame), self._foreign_origin())
        try:
            listener, heads = await hub().door.run(access.admit, credentials)
        except Error:
            raise StompError("The database is unavailable. Try again.") from None
        self.session = Session(credentials, listener, heads, self.end)
        if listener.expires_at:
            left = listener.expires_at.timestamp() - time.time()
            self._end_in("expiry", left, "The token has expired.")
        if theirs:
            self.patience = theirs * MISSED_BEATS
            self._end_in("silence", self.patience, "The heart-beats have stopped.")
        beat = f"{BEAT_MILLISECONDS},{BEAT_MILLISECONDS}"
        headers = {"version": version, "heart-beat": beat, "cursor": write_cursor(heads)}
        await self._write_frame(Frame("CONNECTED", headers))
        hub().sessions.add(self.session)
        self._start(self._keep_writing(self.session, ours))

    def _token(self, frame: Frame) -> str:
        given = [value for name, value in frame.headers.items() if name.lower() == "authorization"]
        given += parse_qs(self.scope["query_string"].decode()).get("token", [])
        if not given:
            raise StompError("Give a token in the Authorization header of CONNECT, or as ?token=.")
        return given[0].strip().rpartition(" ")[2]

    def _foreign_origin(self) -> str | None:
        headers = {name: value.decode("latin1") for name, value in self.scope["headers"]}
        origin = headers.get(b"origin", "")
        return None if origin.partition("://")[2] == headers.get(b"host") else origin or None

    async def _keep_writing(self, session: Session, beat: float | None) -> None:
        while True:
            try:
                async with asyncio.timeout(beat):
                    await session.has_frames.wait()
            except TimeoutError:
                await self._write(HEART_BEAT)
                continue
            while session.outbox:
                if session.outbox[0].headers["subscription"] in session.subscriptions:
                    await self._write_frame(session.outbox[0])
                session.outbox.popleft()
            session.has_frames.clear()
            hub().wake()

    async def _write_frame(self, frame: Frame) -> None:
        await self._write(frame.encode().decode())

    async def _write(self, text: str) -> None:
        try:
            await self.send(self.wrap(text))
        except RuntimeError as error:
            # What uvicorn raises once it has given up on a client that answers no ping.
            raise ConnectionResetError from error

    def _start(self, work: Any) -> None:
        self.tasks.append(asyncio.create_task(work))
        self.tasks[-1].add_done_callback(lambda _: self._finish(None))

    def _leave(self) -> None:
        if self.session:
            hub().sessions.discard(self.session)
        for task in self.tasks:
            task.cancel()
        for timer in self.timers.values():
            timer.cancel()

    def _finish(self, last: Frame | None) -> None:
        if not self.farewell.done():
            self.farewell.set_result(last)

    def _end_in(self, timer: str, seconds: float, why: str) -> None:
        if timer in self.timers:
            self.timers[timer].cancel()
        self.timers[timer] = asyncio.get_running_loop().call_later(seconds, self.end, why)


def _version(frame: Frame) -> str:
    accepted = frame.headers.get("accept-version", "1.2").replace(" ", "").split(",")
    if not (version := next((version for version in VERSIONS if version in accepted), None)):
        raise StompError(f"The supported versions are {' and '.join(VERSIONS)}.")
    return version


def _beats(frame: Frame) -> list[float | None]:
    """Seconds between the client's heart-beats, and between ours; None for none."""
    offer = re.fullmatch(r"([0-9]{1,9}), ?([0-9]{1,9})", frame.headers.get("heart-beat", "0,0"))
    if not offer:
        raise StompError("heart-beat must be two numbers of milliseconds.")
    return [max(ms, BEAT_MILLISECONDS) / 1000 if ms else None for ms in map(int, offer.groups())]
