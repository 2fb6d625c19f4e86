import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core import serializers
from standardwebhooks import Webhook

from notifications import models
from notifications.delivery.actions import changes
from tests.emails import above_footer
from tests.fakes.http import GARBAGE, Answer, Receiver
from tests.fakes.smtp import MailServer
from tests.fixtures import work, work_until
from tests.harness import free_port

ADA = {"email": "ada@example.com"}


def outcomes(delivery):
    return [attempt["outcome"] for attempt in delivery["attempts"]]


def test_an_event_becomes_an_email_and_a_signed_webhook(tenant, mail_server, receiver):
    tenant.smtp(mail_server)
    secret = tenant.webhook(receiver)["settings"]["secret"]
    tenant.template("shipped", subject="Order {{ data.order }}", text="Hi {{ recipient.name }}")
    tenant.rule({"channel": "email", "template": "shipped"}, "webhook", event_type="order.*")

    event = tenant.event(
        "order.shipped", data={"order": 7}, to=[{"id": "u1", "name": "Ada", **ADA}]
    )

    assert [row["status"] for row in tenant.settle()] == ["sent", "sent"]
    (mail,), (request,) = mail_server.messages, receiver.requests
    assert (mail.recipients, mail.subject, above_footer(mail.text)) == (
        ["ada@example.com"],
        "Order 7",
        "Hi Ada",
    )
    body = Webhook(secret).verify(request.body, dict(request.headers))
    assert (body["id"], body["type"], body["data"]) == (event, "order.shipped", {"order": 7})
    email = tenant.delivery(channel="email")
    assert email["id"] in mail.parsed["Message-ID"]
    assert email["content"] == {"subject": "Order 7", "text": mail.text.strip()}
    assert "250" in email["attempts"][0]["reply"]


def test_a_webhook_keeps_key_order_numbers_and_nul_on_every_attempt(tenant, receiver):
    tenant.webhook(receiver)
    tenant.rule("webhook")
    receiver.script(503)
    data = b'{"z":19.90,"a":1e400,"big":123456789012345678901234567890,"nul":"\\u0000"}'

    tenant.post("events", body=b'{"type":"t","data":' + data + b"}").expect(202)
    tenant.settle()

    first, second = receiver.requests
    assert data in first.body
    assert first.body == second.body == tenant.delivery()["content"]["body"].encode()
    assert first.headers["webhook-id"] == second.headers["webhook-id"] == tenant.delivery()["id"]


def test_smtp_451_twice_is_sent_on_the_third_attempt_and_not_before(tenant, mail_server):
    tenant.smtp(mail_server, retry={"initial_delay": 600})
    mail_server.script("DATA", "451 4.3.0 Try later", "451 4.3.0 Try later")
    tenant.send("email", [ADA])

    for attempts in (1, 2):
        work()
        delivery = tenant.delivery()
        assert (delivery["status"], delivery["attempt_count"]) == ("pending", attempts)
        assert "451" in delivery["detail"]
        changes.make_due_now(models.Delivery.objects.all())
    work()

    assert tenant.delivery()["status"] == "sent"
    assert outcomes(tenant.delivery()) == ["temporary", "temporary", "sent"]
    assert len(mail_server.messages) == 1


def test_a_server_that_drops_its_connection_after_30_gets_each_message_once(tenant):
    people = [{"email": f"p{n}@example.com"} for n in range(100)]
    with MailServer(drop_after=30) as server:
        tenant.smtp(server, max_in_flight=1)
        tenant.send("email", people)
        tenant.settle()

    assert sorted(mail.recipients[0] for mail in server.messages) == sorted(
        p["email"] for p in people
    )


def test_a_receiver_that_starts_late_is_delivered_to_with_the_failure_on_record(tenant):
    late = Receiver(port=free_port())
    tenant.webhook(late, retry={"initial_delay": 3})
    tenant.send("webhook")
    work()
    assert outcomes(tenant.delivery()) == ["temporary"]

    with late:
        tenant.settle()

    assert outcomes(tenant.delivery()) == ["temporary", "sent"]
    assert len(late.requests) == 1


def test_garbage_for_one_message_leaves_the_other_nine_sent(tenant, receiver):
    tenant.webhook(receiver, retry={"initial_delay": 600})
    tenant.rule("webhook")
    receiver.script(GARBAGE)
    tenant.events(10)

    work()

    assert len(tenant.deliveries(status="sent")) == 9
    unlucky = tenant.delivery(status="pending")
    assert outcomes(unlucky) == ["outcome_unknown"]
    assert "duplicate is possible" in unlucky["attempts"][0]["detail"]


def test_a_delivery_fails_after_max_attempts_and_can_be_replayed(tenant, receiver):
    tenant.webhook(receiver, retry={"initial_delay": 0.01, "max_attempts": 3})
    receiver.script(500, 500, 500, 500)
    tenant.send("webhook")
    (failed,) = tenant.settle()
    assert (failed["status"], failed["reason"], failed["attempt_count"]) == (
        "failed",
        "attempts_exhausted",
        3,
    )

    tenant.post(f"deliveries/{failed['id']}/replay").expect(202)

    (sent,) = tenant.settle()
    assert (sent["id"], sent["status"], sent["attempt_count"]) == (failed["id"], "sent", 5)


def test_throttling_holds_the_lane_and_spends_no_attempt(tenant, receiver):
    tenant.webhook(receiver, retry={"max_attempts": 1})
    receiver.script(Answer(429, headers={"Retry-After": "0.3"}))
    tenant.send("webhook")

    (delivery,) = tenant.settle()

    first, second = receiver.requests
    assert delivery["status"] == "sent"
    assert second.arrived_at - first.arrived_at >= 0.3


def test_410_fails_at_once_and_suppresses_the_endpoint_until_its_url_changes(tenant, receiver):
    config = tenant.webhook(receiver)
    receiver.script(410)
    for _ in range(2):
        tenant.send("webhook")
        tenant.settle()
    tenant.patch(
        f"channel-configs/{config['key']}", {"settings": {"url": f"{receiver.url}/new"}}
    ).expect(200)
    tenant.send("webhook")

    ends = [(row["status"], row["reason"]) for row in tenant.settle()]

    assert ends == [("failed", "bad_recipient"), ("failed", "bad_recipient"), ("sent", "")]
    assert [row["reason"] for row in tenant.list("suppressions")] == ["gone"]

    tenant.post("deliveries/replay", {"reason": "bad_recipient"}).expect(200)

    assert [row["status"] for row in tenant.settle()] == ["sent"] * 3
    assert [request.path for request in receiver.requests] == ["/", "/new", "/new", "/new"]


def test_attempts_keep_the_exchange_without_its_secrets(tenant, receiver):
    settings = {"url": receiver.url, "headers": {"X-Token": "marker-secret"}}
    secret = tenant.config("webhook", "webhook", settings)["settings"]["secret"]
    receiver.answer = Answer(body="thanks, marker-secret")
    tenant.send("webhook", data={"n": 1})
    tenant.settle()

    (attempt,) = tenant.delivery()["attempts"]
    shown = json.dumps([attempt, tenant.list("channel-configs")])

    assert receiver.url in attempt["request"] and '{"n":1}' in attempt["request"]
    assert '{"n":1}' not in models.Attempt.objects.get().request, "Only the event stores the body."
    assert "200" in attempt["reply"] and "thanks" in attempt["reply"]
    assert "marker-secret" not in shown and secret not in shown


def test_with_no_config_a_delivery_fails_and_a_replay_uses_the_new_one(
    tenant, mail_server, receiver
):
    tenant.rule("email", "webhook")
    tenant.event(to=[ADA])
    assert [row["reason"] for row in tenant.settle()] == ["no_channel_config"] * 2

    tenant.smtp(mail_server)
    tenant.webhook(receiver)
    assert tenant.post("deliveries/replay", {"dry_run": True}).expect(200)["replayed"] == 2
    assert (
        tenant.post("deliveries/replay", {"reason": "no_channel_config"}).expect(200)["replayed"]
        == 2
    )

    assert [row["status"] for row in tenant.settle()] == ["sent"] * 2
    assert (len(mail_server.messages), len(receiver.requests)) == (1, 1)


def test_a_send_carries_copies_and_attachments_and_is_not_rendered(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.send(
        "email",
        [ADA],
        content={"subject": "{{ data.x }}", "html": "<p>Total: {{ 1 }}</p>"},
        cc=["cc@example.com"],
        bcc=["bcc@example.com"],
        reply_to="help@example.com",
        attachments=[{"filename": "a.pdf", "content_type": "application/pdf", "content": "AAEC"}],
    )
    tenant.settle()

    (mail,) = mail_server.messages
    (attachment,) = mail.parsed.iter_attachments()
    assert (mail.subject, mail.text.strip()) == ("{{ data.x }}", "Total: {{ 1 }}")
    assert mail.recipients == ["ada@example.com", "cc@example.com", "bcc@example.com"]
    assert mail.parsed["Reply-To"] == "help@example.com"
    assert (attachment.get_filename(), attachment.get_content()) == ("a.pdf", b"\0\1\2")


def test_urgent_goes_before_normal_before_bulk(tenant, receiver):
    tenant.webhook(receiver, max_in_flight=1)
    tenant.rule("webhook")
    for priority in ("bulk", "normal", "urgent"):
        tenant.events(2, type=priority, priority=priority)

    tenant.settle()

    order = [request.json()["type"] for request in receiver.requests]
    assert order == ["urgent", "urgent", "normal", "normal", "bulk", "bulk"]


def test_a_quiet_tenant_is_not_kept_behind_a_busy_one(new_tenant, receiver):
    busy, quiet = new_tenant(), new_tenant()
    for tenant in (busy, quiet):
        tenant.webhook(receiver, max_in_flight=20)
        tenant.rule("webhook")
    busy.events(600, type="busy")
    quiet.event("quiet")

    work()

    order = [request.json()["type"] for request in receiver.requests]
    assert len(order) == 601 and order.index("quiet") <= 20


def test_nothing_is_sent_after_its_ttl(tenant, receiver):
    tenant.webhook(receiver)
    an_hour_ago = datetime.now(UTC) - timedelta(hours=1)
    tenant.send("webhook", send_at=an_hour_ago.isoformat(), ttl=60)

    (delivery,) = tenant.settle()

    assert (delivery["status"], delivery["reason"], receiver.requests) == ("failed", "expired", [])
    assert tenant.post("deliveries/replay", {}).expect(200)["replayed"] == 0


def test_a_suspended_tenant_is_refused_and_its_deliveries_wait(tenant, operator, receiver):
    tenant.webhook(receiver)
    tenant.send("webhook")
    operator.patch("tenants/acme/suspend").expect(200)

    work()

    assert tenant.post("events", {"type": "t"}).expect(403)["code"] == "tenant_suspended"
    assert tenant.ingest(b"{}", "t").expect(403)["code"] == "tenant_suspended"
    (waiting,) = operator.list("tenants/acme/deliveries")
    assert (waiting["status"], waiting["reason"], receiver.requests) == (
        "pending",
        "tenant_suspended",
        [],
    )
    operator.patch("tenants/acme/resume").expect(200)
    assert tenant.settle()[0]["status"] == "sent"


def test_test_mode_captures_all_but_the_allowed_addresses(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.patch("", {"test_mode": True, "test_allow": ["Ada@example.com"]}).expect(200)
    tenant.send("email", [ADA, {"email": "customer@example.com"}], cc=["boss@example.com"])

    assert [(row["status"], row["reason"]) for row in tenant.settle()] == [
        ("sent", ""),
        ("sent", "test_mode"),
    ]
    assert [mail.recipients for mail in mail_server.messages] == [["ada@example.com"]]
    assert tenant.delivery(reason="test_mode")["content"]["text"] == "Hello there"


def test_test_mode_keeps_messages_out_of_inboxes_but_for_the_allowed_ids(tenant):
    tenant.patch("", {"test_mode": True, "test_allow": ["tester"]}).expect(200)
    tenant.rule("in_app")
    for key in ("tester", "customer"):
        tenant.put(f"recipients/{key}", {}).expect(201)
        tenant.event(to=[key])

    assert [(row["status"], row["reason"]) for row in tenant.settle()] == [
        ("delivered", ""),
        ("sent", "test_mode"),
    ]
    assert [len(tenant.list(f"recipients/{key}/inbox")) for key in ("tester", "customer")] == [1, 0]
    assert tenant.delivery(recipient="customer")["content"]["subject"] == "Thing happened"
    preview = tenant.post("events/preview", {"type": "a", "to": ["customer"]}).expect(200)
    assert preview["deliveries"][0]["reason"] == "test_mode"


def test_the_installs_test_mode_sends_nothing(tenant, mail_server, settings, caplog):
    settings.TIDINGS_TEST_MODE = True
    tenant.smtp(mail_server)
    tenant.patch("", {"test_allow": ["ada@example.com"]}).expect(200)
    tenant.send("email", [ADA])

    (delivery,) = tenant.settle()

    assert (delivery["status"], mail_server.messages) == ("sent", [])
    assert f"Captured delivery {delivery['id']}" in caplog.text


@pytest.mark.parametrize("refusal", [None, "554 5.6.0 We dislike: Your code is 493817"])
def test_a_sensitive_event_is_never_shown_and_is_erased(tenant, mail_server, refusal):
    tenant.smtp(mail_server)
    mail_server.script("DATA", refusal)
    tenant.template(
        "code", subject="Code 493817 for {{ data.who }}", text="Your code is {{ data.code }}"
    )
    tenant.rule({"channel": "email", "template": "code"}, event_type="otp")
    tenant.rule("email", event_type="o*", key="wide")
    event = tenant.event("otp", data={"code": 493817, "who": "Ada"}, to=[ADA], sensitive=True)
    assert tenant.get(f"events/{event}").expect(200)["data"] is None

    (delivery,) = tenant.settle()
    work_until(lambda: models.Event.objects.get().erased)

    assert [mail.text.strip() for mail in mail_server.messages] == (
        [] if refusal else ["Your code is 493817"]
    )
    assert tenant.get(f"events/{event}").json()["decisions"][1]["reason"] == "sensitive"
    stored = [
        row
        for model in (models.Event, models.Delivery, models.Attempt)
        for row in model.objects.all()
    ]
    assert "493817" not in serializers.serialize("json", stored)
    assert tenant.post(f"deliveries/{delivery['id']}/replay").expect(409)["code"] == "erased"
