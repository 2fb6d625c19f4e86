"""The example in the manual, run as it is printed."""

import re
import sys
from pathlib import Path

import pytest

from channels_app.errors import BadConfig, BadRecipient
from channels_app.providers.registry import providers
from tests.fakes import messages
from tests.fakes.http import Answer, Receiver

PAGE = (Path(__file__).parents[3] / "docs/providers/custom.md").read_text()
SMS = messages.message("sms", "+447700900123")


@pytest.fixture
def acme(settings, tmp_path, monkeypatch):
    path = re.search(r"TIDINGS_PROVIDERS=(\S+)", PAGE)[1]
    module = path.rpartition(".")[0]
    (tmp_path / f"{module}.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    monkeypatch.syspath_prepend(tmp_path)
    settings.TIDINGS_PROVIDERS = [path]
    providers.cache_clear()
    with Receiver(Answer(json={"id": "a1"})) as receiver:
        yield receiver
    providers.cache_clear()
    sys.modules.pop(module, None)


def account(acme):
    return messages.account("sms", "acme", {"api_key": "acme-key-42", "base_url": acme.url})


def test_the_example_sends(sender, acme):
    outcome = sender.send(account(acme), SMS)

    (request,) = acme.requests
    assert request.headers["Authorization"] == "Bearer acme-key-42"
    assert request.json() == {"to": SMS.address, "text": SMS.text, "reference": SMS.id}
    assert outcome.receipt.provider_id == "a1"
    assert "acme-key-42" not in repr(outcome)


def test_the_example_classifies_its_errors(sender, acme):
    acme.script(Answer(400, json={"error": "unknown_number"}), 401)

    errors = [type(sender.send(account(acme), SMS).error) for _ in range(2)]

    assert errors == [BadRecipient, BadConfig]


def test_the_example_declines_other_countries(sender, acme):
    provider = sender.provider(account(acme))

    assert provider.can_handle(SMS)
    assert not provider.can_handle(messages.message("sms", "+966501234567"))
