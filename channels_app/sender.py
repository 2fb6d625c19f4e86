"""Runs providers for the whole process: one event loop, one instance per channel config.

Task threads hand over batches and get each outcome back as it is known. The lock guards the
instances and their counts of users; everything else happens on the loop's thread.
"""

import asyncio
import inspect
import logging
import os
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

import uvloop
from django.conf import settings
from msgspec import Struct

from channels_app.errors import BadConfig, OutcomeUnknown, SendError, Temporary
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from channels_app.scrub import Scrubber
from channels_app.threads import Threads
from tenants.crypto import Sealed

log = logging.getLogger(__name__)
T = TypeVar("T")

IDLE_SECONDS = 300.0
# `call` may page through a vendor's list, so it gets the time of this many provider calls.
CALLS_PER_WORK = 8


@dataclass(frozen=True, slots=True)
class Account:
    """A channel config as plain values."""

    id: int
    revision: int
    channel: str
    provider: str
    settings: Mapping[str, Any] = field(repr=False)


class Outcome(Struct, frozen=True):
    """Holds either a receipt or an error, and no secret."""

    receipt: Receipt | None
    error: SendError | None
    exchange: Exchange
    seconds: float


# A callback may answer with a further send, which then starts in the place of the one that ended.
Done = Callable[[Outcome], "Send | None"]
Send = tuple[Account, Message, Done]


@dataclass(slots=True)
class _Instance:
    account: Account
    provider: Provider
    scrubber: Scrubber
    blocks: bool
    users: int = 0
    used_at: float = 0.0
    superseded: bool = False


def log_fault(what: str, error: BaseException, **ids: Any) -> None:
    """Log the type and place only: an exception's text can hold secrets and bodies."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s raised %s\n%s", what, type(error).__name__, frames, extra=ids)


def _build(account: Account) -> _Instance:
    cls = providers().get((account.channel, account.provider))
    if cls is None:
        raise BadConfig(f"There is no {account.channel} provider named {account.provider}.")
    if isinstance(account.settings, Sealed):
        raise BadConfig("No key in TIDINGS_ENCRYPTION_KEYS opens this config's settings.")
    scrubber = Scrubber()
    try:
        scrubber = Scrubber(cls.secrets_of(account.settings))
        provider = cls(account.settings)
    except SendError as error:
        raise BadConfig(scrubber.text(str(error))) from None
    except Exception as error:
        log_fault(f"Setting up channel config {account.id}", error)
        raise BadConfig(f"{account.provider} cannot start with these settings.") from None
    return _Instance(account, provider, scrubber, not inspect.iscoroutinefunction(provider.send))


def _as_send_error(error: BaseException, account: Account, unsent: bool) -> SendError:
    if isinstance(error, SendError):
        return error
    if not isinstance(error, TimeoutError):
        log_fault(f"Provider {account.provider} of channel config {account.id}", error)
        return OutcomeUnknown(f"The provider failed unexpectedly ({type(error).__name__}).")
    limit = f"{settings.TIDINGS_MAX_PROVIDER_SECONDS:g} s (TIDINGS_MAX_PROVIDER_SECONDS)"
    if unsent:
        return Temporary(f"The provider was not ready to take the message within {limit}.")
    return OutcomeUnknown(f"The provider did not answer within {limit}.")


async def _go_round() -> None:
    # As many turns of the loop as a request on an open connection needs.
    for _ in range(4):
        await asyncio.sleep(0)


class Sender:
    def __init__(self) -> None:
        self.closed = False
        self._lock = threading.Lock()
        self._instances: dict[tuple[int, int, str, str], _Instance] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._threads = Threads()
        self._loop = uvloop.new_event_loop()
        # For DNS look-ups and other short blocking steps of async providers.
        self._loop.set_default_executor(ThreadPoolExecutor(64, thread_name_prefix="sender-aid"))
        self._loop.call_soon(self._sweep_regularly)
        self._thread = threading.Thread(target=self._loop.run_forever, name="sender", daemon=True)
        self._thread.start()

    def provider(self, account: Account) -> Provider:
        """The account's instance, to ask what it can handle. BadConfig if there can be none."""
        with self._lock:
            self._check_open()
            return self._instance(account).provider

    def submit(self, jobs: Sequence[Send]) -> None:
        """Start every send. Each callback runs once, on the loop's thread: it must not block."""
        with self._lock:
            self._check_open()
            batch = [(self._take(account), message, done) for account, message, done in jobs]
            self._loop.call_soon_threadsafe(self._start, batch)

    def keep_pace(self, seconds: float) -> None:
        """Wait, at most this long, for the loop to get through what is ready to run."""
        wait([asyncio.run_coroutine_threadsafe(_go_round(), self._loop)], seconds)

    def send(self, account: Account, message: Message) -> Outcome:
        """Send one message and wait for its outcome."""
        outcome: Future[Outcome] = Future()
        self.submit([(account, message, outcome.set_result)])
        return outcome.result()

    def call(self, account: Account, work: Callable[[Provider], Awaitable[T]]) -> T:
        """Run another of a provider's coroutines and wait. Any failure is a scrubbed SendError."""
        result: Future[T] = Future()
        with self._lock:
            self._check_open()
            instance = self._take(account)
            if isinstance(instance, BadConfig):
                raise instance
            self._loop.call_soon_threadsafe(self._spawn, self._call(instance, work, result))
        return result.result()

    def close(self) -> None:
        """Let the sends in flight end, then release every connection and thread."""
        with self._lock:
            if self.closed:
                return
            self.closed = True
        asyncio.run_coroutine_threadsafe(self._wind_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._threads.close()
        self._loop.close()

    def _check_open(self) -> None:
        if self.closed:
            raise RuntimeError("The sender is closed.")

    def _instance(self, account: Account) -> _Instance:
        key = (account.id, account.revision, account.channel, account.provider)
        if (instance := self._instances.get(key)) is None:
            instance = self._instances[key] = _build(account)
            revisions = [i for i in self._instances.values() if i.account.id == account.id]
            newest = max(i.account.revision for i in revisions)
            for other in revisions:
                other.superseded = other.account.revision < newest
            if len(revisions) > 1:
                self._loop.call_soon_threadsafe(self._sweep)
        instance.used_at = time.monotonic()
        return instance

    def _take(self, account: Account) -> _Instance | BadConfig:
        try:
            instance = self._instance(account)
        except BadConfig as error:
            return error
        instance.users += 1
        return instance

    def _release(self, instance: _Instance) -> None:
        with self._lock:
            instance.users -= 1
        if instance.superseded and not instance.users:
            self._sweep()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _start(self, batch: list[tuple[_Instance | BadConfig, Message, Done]]) -> None:
        for job in batch:
            self._spawn(self._deliver(*job))

    async def _deliver(self, instance: _Instance | BadConfig, message: Message, done: Done) -> None:
        while True:
            if isinstance(instance, BadConfig):
                outcome = Outcome(None, instance, Exchange(unsent=True), 0.0)
            else:
                outcome = await self._attempt(instance, message)
                self._release(instance)
            try:
                following = done(outcome)
            except Exception as error:
                log_fault(f"The callback of delivery {message.id}", error)
                return
            if not following:
                return
            account, message, done = following
            with self._lock:
                instance = self._take(account)

    async def _attempt(self, instance: _Instance, message: Message) -> Outcome:
        started = time.monotonic()
        exchange, scrubber = Exchange(), instance.scrubber
        receipt = error = None
        try:
            try:
                answer = await self._send(instance, message, exchange)
                receipt = scrubber.receipt(answer, exchange.secrets)
            # Not only Exception: a provider's SystemExit would stop the loop for everyone.
            except BaseException as raised:
                error = _as_send_error(raised, instance.account, exchange.unsent)
                error = scrubber.error(error, exchange.secrets)
            exchange = scrubber.exchange(exchange)
        except Exception as raised:
            # The provider recorded something that is not text. Its answer still stands.
            log_fault(f"Recording delivery {message.id}", raised)
            exchange = Exchange()
            error = None if receipt else OutcomeUnknown("The provider's report was unreadable.")
        return Outcome(receipt, error, exchange, time.monotonic() - started)

    async def _send(self, instance: _Instance, message: Message, exchange: Exchange) -> Receipt:
        seconds = settings.TIDINGS_MAX_PROVIDER_SECONDS
        send: Callable[[], Any] = partial(instance.provider.send, message, exchange)
        async with asyncio.timeout(seconds) as deadline:
            if not instance.blocks:
                return cast(Receipt, await send())

            def on_start() -> None:
                # Time spent waiting for a thread is not taken from the call.
                exchange.unsent = False
                deadline.reschedule(self._loop.time() + seconds)

            exchange.unsent = True
            answer = await self._threads.run(instance.account.id, send, on_start)
            return cast(Receipt, await answer if inspect.isawaitable(answer) else answer)

    async def _call(
        self, instance: _Instance, work: Callable[[Provider], Awaitable[T]], result: Future[T]
    ) -> None:
        try:
            async with asyncio.timeout(settings.TIDINGS_MAX_PROVIDER_SECONDS * CALLS_PER_WORK):
                result.set_result(await work(instance.provider))
        except BaseException as raised:
            error = _as_send_error(raised, instance.account, unsent=False)
            result.set_exception(instance.scrubber.error(error))
        finally:
            self._release(instance)

    def _sweep(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        with self._lock:
            for key, instance in list(self._instances.items()):
                unwanted = self.closed or instance.superseded or instance.used_at < idle_since
                if unwanted and not instance.users:
                    self._spawn(self._close(self._instances.pop(key)))

    def _sweep_regularly(self) -> None:
        self._sweep()
        self._loop.call_later(IDLE_SECONDS / 5, self._sweep_regularly)

    async def _close(self, instance: _Instance) -> None:
        try:
            async with asyncio.timeout(settings.TIDINGS_MAX_PROVIDER_SECONDS):
                await instance.provider.close()
        except Exception as error:
            log_fault(f"Closing channel config {instance.account.id}", error)

    async def _wind_down(self) -> None:
        self._sweep()
        while self._tasks:
            await asyncio.wait(self._tasks)
            self._sweep()


# By process id: a forked child inherits its parent's sender, but not the thread that runs it.
_senders: dict[int, Sender] = {}
_locks: dict[int, threading.Lock] = {}


def sender() -> Sender:
    """This process's sender, made on first use."""
    pid = os.getpid()
    if (made := _senders.get(pid)) and not made.closed:
        return made
    with _locks.setdefault(pid, threading.Lock()):
        if pid not in _senders or _senders[pid].closed:
            _senders[pid] = Sender()
        return _senders[pid]
