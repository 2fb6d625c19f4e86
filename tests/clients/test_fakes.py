from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.clients.conftest import run_typescript
from tidings_client import TidingsError
from tidings_client.testing import FakeClient


def test_the_outbox_has_each_event_and_send_once():
    client = FakeClient()
    event = client.send_event("a", to=["u1"], idempotency_key="once")
    assert client.send_event("a", to=["u1"], idempotency_key="once") == event
    second, third = client.send_batch([{"type": "b"}, {"type": "c"}])["events"]
    sent = client.send("email", from_="a@example.com", mime=b"\xff")
    assert client.outbox == [
        {"type": "a", "to": ["u1"], **event},
        {"type": "b", **second},
        {"type": "c", **third},
        {"channel": "email", "from": "a@example.com", "mime": "/w==", **sent},
    ]


def test_values_are_encoded_as_the_real_client_encodes_them():
    client = FakeClient()
    client.send_event("a", data={"at": datetime(2030, 1, 2, tzinfo=UTC), "sum": Decimal("1.10")})
    assert client.outbox[0]["data"] == {"at": "2030-01-02T00:00:00+00:00", "sum": "1.10"}
    with pytest.raises(TypeError, match="A set cannot be sent as JSON"):
        client.send_event("a", data={"tags": {"new"}})


def test_other_calls_are_recorded_and_get_the_response_that_the_test_sets():
    client = FakeClient()
    with pytest.raises(AssertionError, match=r"responses\['GET recipients/a b'\]"):
        client.get_recipient("a b")
    client.responses["PUT recipients/a b"] = {"id": "a b"}
    assert client.put_recipient("a b", name="Ada") == {"id": "a b"}
    assert client.calls[-1] == ("PUT recipients/a b", {"name": "Ada"})


def test_a_call_can_be_made_to_fail():
    client = FakeClient()
    client.responses["POST events"] = TidingsError("Down.", code="unavailable")
    with pytest.raises(TidingsError, match="unavailable: Down"):
        client.send_event("a")
    assert client.outbox == []


@pytest.mark.needs("npm")
def test_the_typescript_double_does_the_same(node_app):
    run_typescript(node_app, "fake", {})
