"""An address that is given where a recipient's id belongs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.notifications.intake.entrances import ENTRANCES
from tests.notifications.uploads import steps as uploads

EMAIL = "ada@example.com"


def fields(reply):
    return [error["field"] for error in reply.expect(400)["errors"]]


@pytest.mark.parametrize("submit", ENTRANCES)
def test_an_address_is_refused_unless_a_recipient_has_it_as_id(tenant, new_tenant, submit):
    new_tenant().put(f"recipients/{EMAIL}", {}).expect(201)

    for address, form in ((EMAIL, '{"email": '), ("+44 7400 123456", '{"phone": ')):
        message = submit(tenant, {"type": "t", "to": ["u1", address]})
        assert message and "to[1]: " in message and form in message

    assert tenant.list("events") == []
    tenant.put(f"recipients/{EMAIL}", {}).expect(201)
    assert not submit(tenant, {"type": "t", "to": ["u1", EMAIL]})


def test_a_batch_names_the_event_and_may_create_the_recipient_itself(tenant):
    events = [{"type": "t", "to": [{"id": EMAIL}]}, {"type": "t", "to": [EMAIL, "bo@example.com"]}]

    assert fields(tenant.post("events/batch", {"events": events})) == ["events[1].to[1]"]
    events[1]["to"].pop()
    tenant.post("events/batch", {"events": events}).expect(202)


def test_the_preview_refuses_it_too(tenant):
    assert fields(tenant.post("events/preview", {"type": "t", "to": [EMAIL]})) == ["to[0]"]


def test_a_rule_is_refused_too_but_not_for_liquid(tenant):
    rule = {"key": "r", "steps": [{"channel": "email"}]}

    assert fields(tenant.post("rules", rule | {"to": ["u1", EMAIL]})) == ["to[1]"]
    tenant.post("rules", rule | {"to": [f"{{{{ data.who | default: '{EMAIL}' }}}}"]}).expect(201)


def test_other_ids_cause_no_query_for_recipients(tenant):
    with CaptureQueriesContext(connection) as queries:
        tenant.event(to=["u1", "14155550123", "ada@home", {"email": EMAIL}])

    assert queries and not any("notifications_recipient" in query["sql"] for query in queries)


def test_deleting_the_recipient_fails_neither_a_repeat_nor_a_checked_upload(tenant):
    tenant.config("email")
    tenant.template("t", text="Hello")
    tenant.put(f"recipients/{EMAIL}", {"email": EMAIL}).expect(201)
    event, key = {"type": "t", "to": [EMAIL]}, {"Idempotency-Key": "k"}
    first = tenant.post("events", event, headers=key).expect(202)
    upload = uploads.check(tenant, f"id\n{EMAIL}\n", "send", channel="email", template="t")

    tenant.delete(f"recipients/{EMAIL}").expect(204)

    assert tenant.post("events", event, headers=key).expect(202) == first
    assert uploads.settled(tenant, uploads.start(tenant, upload).expect(202))["status"] == "done"
