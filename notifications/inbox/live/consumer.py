"""The WebSocket consumers: each handles the STOMP frames of one connection."""

import asyncio
import json
import re
import time
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import Error

from notifications.inbox.live import access
from notifications.inbox.live.feeds import format_cursor
from notifications.inbox.live.hub import hub
from notifications.inbox.live.session import Session
from notifications.inbox.live.stomp import HEART_BEAT, Frame, Parser, StompError

# The frames that this server sends are the same in both versions.
VERSIONS = {"1.2": "v12.stomp", "1.1": "v11.stomp"}
CONNECT_TIMEOUT_SECONDS = 10
CLOSE_TIMEOUT_SECONDS = 1
# The server's offer for both directions. If the client asks for a longer interval, that applies.
HEART_BEAT_MS = 500
# A browser runs a hidden tab's timers once a minute, and the usual interval is ten seconds.
MAX_MISSED_BEATS = 8


class StompConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.parser = Parser()
        self.session: Session | None = None
        self.silence_timeout: float | None = None
        self.timers: dict[str, asyncio.TimerHandle] = {}
        self.tasks: list[asyncio.Task[None]] = []
        # The last frame to send, if any, when the connection ends.
        self.last_frame: asyncio.Future[Frame | None] = asyncio.Future()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Reads in a separate task, so that closing does not wait for a stuck client."""
        self._start_task(super().__call__(scope, receive, send))
        self._end_after("silence", CONNECT_TIMEOUT_SECONDS, "No CONNECT frame came in time.")
        try:
            last = await self.last_frame
        finally:
            self._clean_up()
        if last:
            with suppress(OSError):  # It timed out, or the client has gone.
                async with asyncio.timeout(CLOSE_TIMEOUT_SECONDS):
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
        self._expect_heart_beat()
        try:
            for frame in self.parser.feed(self.unwrap(text_data, bytes_data)):
                if not self.last_frame.done():
                    await self._handle_frame(frame)
        except StompError as error:
            self.end(str(error))

    def unwrap(self, text: str | None, data: bytes | None) -> bytes:
        return data or (text or "").encode()

    def wrap(self, text: str) -> str:
        return text

    def end(self, message: str) -> None:
        headers = {"message": message, "content-type": "text/plain"}
        self._finish(Frame("ERROR", headers, message.encode()))

    async def _handle_frame(self, frame: Frame) -> None:
        if self.session is None:
            await self._handle_connect(frame)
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
                pass  # The inbox keeps every message, acknowledged or not.
            case _:
                raise StompError("Only SUBSCRIBE, UNSUBSCRIBE and DISCONNECT are taken here.")
        if "receipt" in frame.headers:
            await self._write_frame(receipt)

    async def _handle_connect(self, frame: Frame) -> None:
        if frame.command not in ("CONNECT", "STOMP"):
            raise StompError("The first frame must be CONNECT.")
        version = _negotiate_version(frame)
        client_beat, server_beat = _negotiate_heart_beats(frame)
        self.timers.pop("silence").cancel()
        credentials = access.Credentials(self._token(frame), self._foreign_origin())
        try:
            listener, heads = await hub().auth_thread.run(access.connect, credentials)
        except Error:
            raise StompError("The database is unavailable. Try again.") from None
        self.session = Session(credentials, listener, heads, self.end)
        if listener.expires_at:
            seconds_left = listener.expires_at.timestamp() - time.time()
            self._end_after("expiry", seconds_left, "The token has expired.")
        if client_beat:
            self.silence_timeout = client_beat * MAX_MISSED_BEATS
            self._expect_heart_beat()
        beat = f"{HEART_BEAT_MS},{HEART_BEAT_MS}"
        headers = {"version": version, "heart-beat": beat, "cursor": format_cursor(heads)}
        await self._write_frame(Frame("CONNECTED", headers))
        hub().sessions.add(self.session)
        self._start_task(self._write_loop(self.session, server_beat))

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

    async def _write_loop(self, session: Session, beat: float | None) -> None:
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
            # uvicorn raises this after it has dropped a client that did not reply to pings.
            raise ConnectionResetError from error

    def _start_task(self, work: Any) -> None:
        self.tasks.append(asyncio.create_task(work))
        self.tasks[-1].add_done_callback(lambda _: self._finish(None))

    def _clean_up(self) -> None:
        if self.session:
            hub().sessions.discard(self.session)
        for task in self.tasks:
            task.cancel()
        for timer in self.timers.values():
            timer.cancel()

    def _finish(self, last: Frame | None) -> None:
        if not self.last_frame.done():
            self.last_frame.set_result(last)

    def _expect_heart_beat(self) -> None:
        if self.silence_timeout:
            self._end_after("silence", self.silence_timeout, "The heart-beats have stopped.")

    def _end_after(self, timer: str, seconds: float, message: str) -> None:
        if timer in self.timers:
            self.timers[timer].cancel()
        self.timers[timer] = asyncio.get_running_loop().call_later(seconds, self.end, message)


class SockJsConsumer(StompConsumer):
    """SockJS's websocket transport: the same frames, wrapped in JSON lists."""

    async def connect(self) -> None:
        await self.accept()
        await self.send("o")

    def unwrap(self, text: str | None, data: bytes | None) -> bytes:
        try:
            return "".join(msgspec.json.decode(text or "", type=list[str])).encode()
        except msgspec.DecodeError:
            raise StompError("A SockJS message must be a JSON list of strings.") from None

    def wrap(self, text: str) -> str:
        return "a" + json.dumps([text])

    async def close(self, code: int | None = None, reason: str | None = None) -> None:
        await self.send('c[1000,"Closed"]')
        await super().close(code, reason)


def _negotiate_version(frame: Frame) -> str:
    accepted = frame.headers.get("accept-version", "1.2").replace(" ", "").split(",")
    if not (version := next((version for version in VERSIONS if version in accepted), None)):
        raise StompError(f"The supported versions are {' and '.join(VERSIONS)}.")
    return version


def _negotiate_heart_beats(frame: Frame) -> list[float | None]:
    """Returns the seconds between the client's heart-beats and the server's. None means off."""
    offer = re.fullmatch(r"([0-9]{1,9}), ?([0-9]{1,9})", frame.headers.get("heart-beat", "0,0"))
    if not offer:
        raise StompError("heart-beat must be two numbers of milliseconds.")
    return [max(ms, HEART_BEAT_MS) / 1000 if ms else None for ms in map(int, offer.groups())]
