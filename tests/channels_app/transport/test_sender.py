import asyncio
import html
import json
import multiprocessing
import threading
from base64 import b64encode
from dataclasses import replace
from queue import SimpleQueue
from urllib.parse import quote, quote_plus

import pytest
from rest_framework import serializers

from channels_app.errors import BadConfig, BadContent, OutcomeUnknown, Temporary
from channels_app.messages import Receipt
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from channels_app.transport import sender as sender_module
from channels_app.transport import threads
from channels_app.transport.sender import Account, Sender
from tenants.api.serializers import SecretField, Strict
from tests.fakes.messages import message

TOKEN = "t0p/s3cret +välue"
CAPTURE = Account(9, 1, "email", "capture", {})


class Settings(Strict):
    token = SecretField()
    nested = serializers.JSONField(write_only=True)


class Async(Provider):
    name, channel, settings_schema = "async", "sms", Settings

    def __init__(self, settings):
        super().__init__(settings)
        self.closed = threading.Event()

    async def send(self, message, exchange):
        return await self.settings["send"](exchange)

    async def close(self):
        self.closed.set()


class Blocking(Async):
    name = "blocking"

    def send(self, message, exchange):
        return self.settings["send"](exchange)


def account(send, id=1):
    kind = "async" if asyncio.iscoroutinefunction(send) else "blocking"
    secrets = {"token": TOKEN, "nested": {"keys": ["deep-private-key"], "version": "2"}}
    return Account(id, 1, "sms", kind, {"send": send} | secrets)


@pytest.fixture
def sender(settings, monkeypatch):
    settings.TIDINGS_PROVIDERS = [f"{__name__}.Async", f"{__name__}.Blocking"]
    providers.cache_clear()
    monkeypatch.setattr(threads, "MAX_THREADS", 6)
    monkeypatch.setattr(sender_module, "MAX_IDLE_SECONDS", 0.5)
    sender = Sender()
    yield sender
    sender.close()
    providers.cache_clear()


def test_one_bad_job_or_callback_does_not_affect_the_others(sender):
    outcomes = SimpleQueue()
    unknown = replace(CAPTURE, provider="pigeon")

    sender.submit(
        [
            (unknown, message(), outcomes.put),
            (CAPTURE, message(), lambda outcome: 1 / 0),
            (CAPTURE, message(), outcomes.put),
        ]
    )
    sender.close()

    assert type(outcomes.get_nowait().error) is BadConfig
    assert outcomes.get_nowait().receipt == Receipt()
    assert outcomes.empty()
    with pytest.raises(BadConfig, match="pigeon"):
        sender_module.get_sender().provider(unknown)


@pytest.mark.parametrize("exception", [KeyError, SystemExit, StopIteration, asyncio.CancelledError])
def test_a_crash_is_an_unknown_outcome_and_logs_none_of_its_text(sender, caplog, exception):
    def crash(exchange):
        raise exception(TOKEN)

    outcome = sender.send(account(crash), message())

    assert type(outcome.error) is OutcomeUnknown
    assert "in crash" in caplog.text
    assert "s3cret" not in caplog.text + repr(outcome)


def test_a_provider_that_returns_nothing_has_not_sent(sender):
    assert type(sender.send(account(lambda exchange: None), message()).error) is OutcomeUnknown


@pytest.mark.parametrize(("unsent", "kind"), [(False, OutcomeUnknown), (True, Temporary)])
def test_a_timeout_is_temporary_only_if_nothing_was_sent(sender, settings, unsent, kind):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.05

    async def hang(exchange):
        exchange.request, exchange.unsent = "POST /", unsent
        await asyncio.Event().wait()

    outcome = sender.send(account(hang), message())

    assert (type(outcome.error), outcome.exchange.request) == (kind, "POST /")


def test_hanging_threads_leave_some_free_and_a_queued_send_counts_as_unsent(sender, settings):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 0.4
    release, started, outcomes = threading.Event(), [], SimpleQueue()

    def hang(exchange):
        started.append(exchange)
        release.wait(30)

    sender.submit([(account(hang), message(), outcomes.put)] * 10)
    kinds = [type(outcomes.get(timeout=10).error) for _ in range(10)]
    other = sender.send(account(lambda exchange: Receipt(), id=2), message())
    release.set()
    sender.close()

    assert other.error is None
    assert (kinds.count(OutcomeUnknown), kinds.count(Temporary), len(started)) == (2, 8, 2)


@pytest.mark.parametrize(
    "leak",
    [
        TOKEN,
        quote_plus(TOKEN),
        "deep-private-key",
        "derived-access-token",
        "2",
        b64encode(TOKEN.encode()).decode(),
        *[b64encode(f"{user}:{TOKEN}".encode()).decode() for user in ("", "a", "ab")],
    ],
)
def test_secrets_are_redacted_in_every_encoding(sender, leak):
    def echo(exchange):
        exchange.secrets = ("derived-access-token",)
        exchange.request = exchange.request_body = exchange.reply = f"200 {leak} ."
        exchange.reply_body = "." * 4090 + leak
        raise BadContent(f"200 {leak} .")

    outcome = sender.send(account(echo), message())

    recorded = outcome.exchange
    texts = {recorded.request, recorded.request_body, recorded.reply, str(outcome.error)}
    assert texts == {"200 [redacted] ."}
    assert recorded.reply_body == "." * 4090 + "[redac"
    assert recorded.secrets == ()


def test_a_secret_is_redacted_however_it_is_escaped(sender):
    secret = "Tr0ub&dör<3"
    once = [html.escape(secret), quote(secret).replace("%3C", "%3c"), json.dumps(secret)[1:-1]]

    def echo(exchange):
        exchange.secrets = (secret,)
        exchange.reply_body = " ".join([*once, *map(quote, once), *map(html.escape, once)])
        return Receipt()

    recorded = sender.send(account(echo), message()).exchange.reply_body
    assert "Tr0ub" not in recorded and recorded.count("[redacted]") == 9


def test_no_part_of_a_secret_stays_in_a_huge_reply(sender):
    secret = "".join(map(str, range(400)))

    def echo(exchange):
        exchange.secrets, exchange.reply_body = (secret,), secret * 1000
        return Receipt()

    assert "012" not in sender.send(account(echo), message()).exchange.reply_body


def test_the_recorded_reply_is_short_and_valid_text(sender):
    def noisy(exchange):
        exchange.reply_body = "\0\ud800" + "€" * 5000
        return Receipt(provider_id="a\0b")

    outcome = sender.send(account(noisy), message())

    assert 4090 < len(outcome.exchange.reply_body.encode()) <= 4096
    assert "\0" not in outcome.exchange.reply_body + outcome.receipt.provider_id


def test_an_old_revision_is_closed_once_its_sends_end(sender):
    release, outcomes = threading.Event(), SimpleQueue()
    old = account(lambda exchange: release.wait(30) and Receipt())
    instance = sender.provider(old)
    sender.submit([(old, message(), outcomes.put)])

    assert sender.provider(old) is instance
    assert sender.provider(replace(old, revision=2)) is not instance
    sender.send(CAPTURE, message())
    assert not instance.closed.is_set()
    release.set()
    assert instance.closed.wait(10)
    assert outcomes.get(timeout=10).error is None


def test_an_idle_provider_is_closed(sender):
    assert sender.provider(account(print)).closed.wait(10)


def test_call_returns_the_result_or_a_scrubbed_error(sender):
    async def name(provider):
        return provider.name

    async def fail(provider):
        raise BadConfig(f"Wrong key {TOKEN}")

    assert sender.call(account(print), name) == "blocking"
    with pytest.raises(BadConfig, match=r"Wrong key \[redacted\]"):
        sender.call(account(print), fail)


def test_a_forked_child_gets_a_working_sender_of_its_own():
    parent = sender_module.get_sender()
    assert parent.send(CAPTURE, message()).error is None

    def in_child():
        assert sender_module.get_sender().send(CAPTURE, message()).error is None

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(20)

    assert child.exitcode == 0
    assert sender_module.get_sender() is parent
