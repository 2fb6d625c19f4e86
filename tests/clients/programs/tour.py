"""Makes every call of the installed Python client."""

import os
from datetime import UTC, datetime
from importlib.util import find_spec

from tidings_client import Client, TidingsError

assert not any(map(find_spec, ["django", "celery", "notifications"]))
LATER = datetime(2999, 1, 1, tzinfo=UTC)
ODD_ID = "a b?c#d%41+é"

with Client(os.environ["URL"], os.environ["TENANT"], os.environ["API_KEY"]) as client:
    rule = {"key": "all", "steps": [{"channel": "in_app"}]}
    assert client.request("POST", "rules", rule)["key"] == "all"

    assert client.put_recipient(ODD_ID, email="ada@example.com", name="Ada")["id"] == ODD_ID
    client.update_recipient(ODD_ID, name=None, data={"plan": "pro"})
    ada = client.get_recipient(ODD_ID)
    assert (ada["email"], ada["name"], ada["data"]) == ("ada@example.com", "", {"plan": "pro"})
    assert list(client.list_recipients(email="ada@example.com")) == [ada]
    assert client.create_recipient_token(ODD_ID)["expires_in"] == 3600

    assert client.subscribe("ops", [ODD_ID, {"id": "u2"}, {"id": "u3"}]) == {"added": 3}
    assert client.unsubscribe("ops", ["u2"]) == {"removed": 1}
    assert {each["id"] for each in client.list_subscribers("ops", limit=1)} == {ODD_ID, "u3"}
    assert list(client.list_topics()) == [client.get_topic("ops")]
    client.delete_topic("ops")
    assert list(client.list_topics()) == []

    first = client.send_event("later", to=[ODD_ID], send_at=LATER, idempotency_key="once")
    assert client.send_event("later", to=[ODD_ID], send_at=LATER, idempotency_key="once") == first
    client.request("POST", f"events/{first['id']}/process")
    assert client.get_event(first["id"])["rules"] == ["all"]
    assert [each["recipient"] for each in client.list_deliveries(event=first["id"])] == [ODD_ID]
    assert client.cancel_event(first["id"])["cancelled"] == 1

    batch = client.send_batch({"type": "counted", "data": {"n": n}} for n in range(5))
    listed = client.list_events(type="counted", until=LATER, limit=2)
    assert sorted(each["id"] for each in listed) == sorted(each["id"] for each in batch["events"])

    client.send(
        "email",
        to=[{"email": "bo@example.com"}],
        from_="Billing <billing@acme.example>",
        content={"subject": "Your receipt", "text": "Thank you."},
        attachments=[{"filename": "receipt.pdf", "content": b"%PDF\xff"}],
    )

    client.delete_recipient(ODD_ID)
    try:
        client.send_event("refused", ttl=0)
    except TidingsError as error:
        assert (error.status, error.code, error.errors[0]["field"]) == (400, "invalid", "ttl")
    else:
        raise AssertionError("A bad event was accepted.")
