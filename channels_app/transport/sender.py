"""Runs providers for the whole process: one event loop, one instance per channel config.

Task threads submit batches of messages, and a callback receives each outcome. The lock protects
the provider instances and their user counts. Everything else runs on the event loop's thread.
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
from channels_app.transport.threads import FairThreadPool
from tenants.crypto import UndecryptableValue

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_IDLE_SECONDS = 300.0
# `call` may page through a vendor's list, so its timeout is this many times that of a send.
CALL_TIMEOUT_MULTIPLIER = 8


@dataclass(frozen=True, slots=True)
class Account:
    """The part of a channel config that a provider instance is built from."""

    id: int
    revision: int
    channel: str
    provider: str
    settings: Mapping[str, Any] = field(repr=False)


class Outcome(Struct, frozen=True):
    """The result of one attempt: either a receipt or an error. Secrets are already redacted."""

    receipt: Receipt | None
    error: SendError | None
    exchange: Exchange
    seconds: float


# A callback may return another send, which starts at once in the same asyncio task.
OutcomeCallback = Callable[[Outcome], "Send | None"]
Send = tuple[Account, Message, OutcomeCallback]


@dataclass(slots=True)
class _Instance:
    """The provider instance of one revision of a config. `users` counts its running calls."""

    account: Account
    provider: Provider
    scrubber: Scrubber
    is_blocking: bool
    users: int = 0
    used_at: float = 0.0
    superseded: bool = False


def log_exception(what: str, error: BaseException, **ids: Any) -> None:
    """Log only the type and traceback, because an exception's text can contain secrets."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s raised %s\n%s", what, type(error).__name__, frames, extra=ids)


def _create_instance(account: Account) -> _Instance:
    cls = providers().get((account.channel, account.provider))
    if cls is None:
        raise BadConfig(f"There is no {account.channel} provider named {account.provider}.")
    if isinstance(account.settings, UndecryptableValue):
        raise BadConfig("No key in TIDINGS_ENCRYPTION_KEYS decrypts this config's settings.")
    scrubber = Scrubber()
    try:
        scrubber = Scrubber(
            cls.secret_values(account.settings), cls.reply_secrets(account.settings)
        )
        provider = cls(account.settings)
    except SendError as error:
        raise BadConfig(scrubber.text(str(error))) from None
    except Exception as error:
        log_exception(f"Setting up channel config {account.id}", error)
        raise BadConfig(f"{account.provider} cannot start with these settings.") from None
    return _Instance(account, provider, scrubber, not inspect.iscoroutinefunction(provider.send))


def _as_send_error(error: BaseException, account: Account, exchange: Exchange) -> SendError:
    if isinstance(error, SendError):
        return error
    if not isinstance(error, TimeoutError):
        log_exception(f"Provider {account.provider} of channel config {account.id}", error)
        return OutcomeUnknown(f"The provider failed unexpectedly ({type(error).__name__}).")
    limit = f"{settings.TIDINGS_MAX_PROVIDER_SECONDS:g} s (TIDINGS_MAX_PROVIDER_SECONDS)"
    if exchange.unsent:
        text = f"The provider was not ready to accept the message within {limit}."
        return Temporary(text, scope=exchange.timeout_scope)
    return OutcomeUnknown(f"The provider did not respond within {limit}.")


async def _yield_to_loop() -> None:
    # As many loop iterations as a request on an open connection needs.
    for _ in range(4):
        await asyncio.sleep(0)


class Sender:
    def __init__(self) -> None:
        self.closed = False
        self._lock = threading.Lock()
        self._instances: dict[tuple[int, int, str, str], _Instance] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._threads = FairThreadPool()
        self._loop = uvloop.new_event_loop()
        # For DNS look-ups and other short blocking steps of async providers.
        self._loop.set_default_executor(ThreadPoolExecutor(64, thread_name_prefix="sender-io"))
        self._loop.call_soon(self._close_unused_periodically)
        self._thread = threading.Thread(target=self._loop.run_forever, name="sender", daemon=True)
        self._thread.start()

    def provider(self, account: Account) -> Provider:
        """Return the account's provider instance. Raises BadConfig if it cannot be created."""
        with self._lock:
            self._check_open()
            return self._get_instance(account).provider

    def submit(self, sends: Sequence[Send]) -> None:
        """Start every send. Each callback runs once, on the loop's thread: it must not block."""
        with self._lock:
            self._check_open()
            coroutines = [self._run_sends(self._acquire(send[0]), send) for send in sends]
            self._loop.call_soon_threadsafe(self._spawn, *coroutines)

    def wait_for_loop(self, seconds: float) -> None:
        """Wait, at most this long, for the event loop to run the work that is ready."""
        wait([asyncio.run_coroutine_threadsafe(_yield_to_loop(), self._loop)], seconds)

    def send(self, account: Account, message: Message) -> Outcome:
        """Send one message and wait for its outcome."""
        outcome: Future[Outcome] = Future()
        self.submit([(account, message, outcome.set_result)])
        return outcome.result()

    def call(self, account: Account, work: Callable[[Provider], Awaitable[T]]) -> T:
        """Run `work` with the provider and wait. Any failure is raised as a scrubbed SendError."""
        result: Future[T] = Future()
        with self._lock:
            self._check_open()
            instance = self._acquire(account)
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
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._threads.close()
        self._loop.close()

    def _check_open(self) -> None:
        if self.closed:
            raise RuntimeError("The sender is closed.")

    def _get_instance(self, account: Account) -> _Instance:
        key = (account.id, account.revision, account.channel, account.provider)
        if (instance := self._instances.get(key)) is None:
            instance = self._instances[key] = _create_instance(account)
            revisions = [i for i in self._instances.values() if i.account.id == account.id]
            newest = max(i.account.revision for i in revisions)
            for other in revisions:
                other.superseded = other.account.revision < newest
            if len(revisions) > 1:
                self._loop.call_soon_threadsafe(self._close_unused)
        instance.used_at = time.monotonic()
        return instance

    def _acquire(self, account: Account) -> _Instance | BadConfig:
        try:
            instance = self._get_instance(account)
        except BadConfig as error:
            return error
        instance.users += 1
        return instance

    def _release(self, instance: _Instance) -> None:
        with self._lock:
            instance.users -= 1
        if instance.superseded and not instance.users:
            self._close_unused()

    def _spawn(self, *coroutines: Coroutine[Any, Any, None]) -> None:
        for coroutine in coroutines:
            task = self._loop.create_task(coroutine)
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _run_sends(self, instance: _Instance | BadConfig, job: Send) -> None:
        _, message, callback = job
        while True:
            if isinstance(instance, BadConfig):
                outcome = Outcome(None, instance, Exchange(unsent=True), 0.0)
            else:
                outcome = await self._attempt(instance, message)
                self._release(instance)
            try:
                next_send = callback(outcome)
            except Exception as error:
                log_exception(f"The callback of delivery {message.id}", error)
                return
            if not next_send:
                return
            account, message, callback = next_send
            with self._lock:
                instance = self._acquire(account)

    async def _attempt(self, instance: _Instance, message: Message) -> Outcome:
        started = time.monotonic()
        exchange, scrubber = Exchange(), instance.scrubber
        receipt = error = None
        try:
            try:
                returned = await self._send(instance, message, exchange)
                receipt = scrubber.receipt(returned, exchange.secrets)
            # Not only Exception: a provider's SystemExit would stop the loop for everyone.
            except BaseException as raised:
                error = _as_send_error(raised, instance.account, exchange)
                error = scrubber.error(error, exchange.secrets)
            exchange = scrubber.exchange(exchange)
        except Exception as raised:
            # The provider recorded something that is not text. A receipt still counts.
            log_exception(f"Recording delivery {message.id}", raised)
            exchange = Exchange()
            error = None if receipt else OutcomeUnknown("The provider's report was unreadable.")
        return Outcome(receipt, error, exchange, time.monotonic() - started)

    async def _send(self, instance: _Instance, message: Message, exchange: Exchange) -> Receipt:
        seconds = settings.TIDINGS_MAX_PROVIDER_SECONDS
        send: Callable[[], Any] = partial(instance.provider.send, message, exchange)
        async with asyncio.timeout(seconds) as deadline:
            if not instance.is_blocking:
                return cast(Receipt, await send())

            def on_start() -> None:
                # The timeout starts again, so that waiting for a thread does not count.
                exchange.unsent = False
                deadline.reschedule(self._loop.time() + seconds)

            exchange.unsent = True
            returned = await self._threads.run(instance.account.id, send, on_start)
            return cast(Receipt, await returned if inspect.isawaitable(returned) else returned)

    async def _call(
        self, instance: _Instance, work: Callable[[Provider], Awaitable[T]], result: Future[T]
    ) -> None:
        seconds = settings.TIDINGS_MAX_PROVIDER_SECONDS * CALL_TIMEOUT_MULTIPLIER
        try:
            async with asyncio.timeout(seconds):
                result.set_result(await work(instance.provider))
        except BaseException as raised:
            error = _as_send_error(raised, instance.account, Exchange())
            result.set_exception(instance.scrubber.error(error))
        finally:
            self._release(instance)

    def _close_unused(self) -> None:
        idle_since = time.monotonic() - MAX_IDLE_SECONDS
        with self._lock:
            for key, instance in list(self._instances.items()):
                unwanted = self.closed or instance.superseded or instance.used_at < idle_since
                if unwanted and not instance.users:
                    self._spawn(self._close(self._instances.pop(key)))

    def _close_unused_periodically(self) -> None:
        self._close_unused()
        self._loop.call_later(MAX_IDLE_SECONDS / 5, self._close_unused_periodically)

    async def _close(self, instance: _Instance) -> None:
        try:
            async with asyncio.timeout(settings.TIDINGS_MAX_PROVIDER_SECONDS):
                await instance.provider.close()
        except Exception as error:
            log_exception(f"Closing channel config {instance.account.id}", error)

    async def _shut_down(self) -> None:
        self._close_unused()
        while self._tasks:
            await asyncio.wait(self._tasks)
            self._close_unused()


# By process id: a forked child inherits its parent's sender, but not the thread that runs it.
_senders: dict[int, Sender] = {}
_locks: dict[int, threading.Lock] = {}


def get_sender() -> Sender:
    """This process's sender, created on first use."""
    pid = os.getpid()
    if (existing := _senders.get(pid)) and not existing.closed:
        return existing
    with _locks.setdefault(pid, threading.Lock()):
        if pid not in _senders or _senders[pid].closed:
            _senders[pid] = Sender()
        return _senders[pid]
