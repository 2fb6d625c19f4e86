"""Receipts from vendors, and their effect on deliveries and suppressions."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from urllib.parse import urlencode

import pytest
from django.db import connection

from tests.fakes.vendors import fcm, postmark, twilio
from tests.fakes.vendors.base import Case
from tests.fixtures import QUICK_RETRY, work, work_until
from tests.harness import wait_until

ADA = {"email": "ada@example.com", "phone": "+14155552671"}


class Phone:
    """A tenant's SMS config at a fake Twilio."""

    def __init__(self, tenant, vendor):
        self.tenant, self.vendor = tenant, vendor
        self.config = tenant.config("sms", "twilio", vendor.settings(), retry=QUICK_RETRY)

    def call(self, key=twilio.TOKEN, **form):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": twilio.signature(self.config["callback_url"], form, key),
        }
        return self.tenant.call_back(self.config, body=urlencode(form), headers=headers).status

    def report(self, status, **form):
        return self.call(MessageSid=self.vendor.messages[-1]["sid"], MessageStatus=status, **form)


@pytest.fixture
def phone(tenant):
    with twilio.TwilioSms() as vendor:
        yield Phone(tenant, vendor)


@pytest.fixture
def report_email(request, tenant):
    """Sends one email through a fake Postmark; returns a function that reports on it."""
    with postmark.Postmark() as vendor:
        config = tenant.config("email", "postmark", vendor.settings())
        tenant.send("email", [ADA], cc=["cc@example.com"], **getattr(request, "param", {}))
        tenant.settle()

    def report(record_type, secret=postmark.CALLBACK_SECRET, **fields):
        login = b64encode(f"tidings:{secret}".encode()).decode()
        event = {
            "RecordType": record_type,
            "MessageID": vendor.last_id,
            "Email": ADA["email"],
            **fields,
        }
        return tenant.call_back(config, data=event, headers={"Authorization": f"Basic {login}"})

    return report


def test_a_receipt_that_arrives_before_the_sends_response_is_kept(tenant, phone):
    phone.vendor.latency = 1
    tenant.send("sms", [ADA])

    def report_early():
        wait_until(lambda: phone.vendor.messages)
        answered = phone.report("delivered"), tenant.delivery()["status"]
        connection.close()
        return answered

    with ThreadPoolExecutor() as threads:
        early = threads.submit(report_early)
        work()

    assert early.result() == (200, "sending")
    work_until(lambda: tenant.delivery()["status"] == "delivered")


@pytest.mark.parametrize("order", list(permutations(["delivered", "sent", "sending"])))
def test_receipts_in_any_order_and_repeated_never_lower_the_status(tenant, phone, order):
    tenant.send("sms", [ADA])
    tenant.settle()

    assert [phone.report(status) for status in order * 2] == [200] * 6

    delivery = tenant.delivery()
    assert delivery["status"] == "delivered"
    assert [receipt["status"] for receipt in delivery["receipts"]].count("delivered") == 1


def test_a_wrong_signature_changes_nothing(tenant, phone):
    tenant.send("sms", [ADA])
    tenant.settle()

    assert phone.report("delivered", key="wrong") == 403
    assert tenant.delivery()["status"] == "sent"


def test_a_config_cannot_report_on_another_tenants_delivery(tenant, new_tenant, phone):
    tenant.send("sms", [ADA])
    tenant.settle()

    Phone(new_tenant(), phone.vendor).report("failed", ErrorCode="21614")

    assert (tenant.delivery()["status"], tenant.list("suppressions")) == ("sent", [])


def test_a_hard_bounce_after_delivered_ends_bounced_and_suppresses(tenant, report_email):
    assert report_email("Delivery").status == 200
    assert tenant.delivery()["status"] == "delivered"

    report_email("Bounce", Type="HardBounce", ID=1)

    delivery = tenant.delivery()
    assert (delivery["status"], delivery["reason"]) == ("bounced", "hard_bounce")
    assert [receipt["status"] for receipt in delivery["receipts"]] == ["delivered", "bounced"]
    assert [row["address"] for row in tenant.list("suppressions")] == [ADA["email"]]


@pytest.mark.parametrize(
    ("report_email", "is_kept"),
    [({}, True), ({"sensitive": True}, False)],
    indirect=["report_email"],
)
def test_a_bounce_does_not_quote_a_sensitive_message(tenant, report_email, is_kept):
    report_email("Bounce", Type="HardBounce", ID=1, Details="550 Refused: Hello there")

    delivery = tenant.delivery()
    records = [delivery, *delivery["receipts"], *tenant.list("suppressions")]
    assert ["Hello there" in row["detail"] for row in records] == [is_kept] * 3
    assert (delivery["status"], delivery["reason"]) == ("bounced", "hard_bounce")


def test_a_soft_bounce_does_not_suppress(tenant, report_email):
    report_email("Bounce", Type="SoftBounce", ID=1)

    assert (tenant.delivery()["status"], tenant.list("suppressions")) == ("bounced", [])


def test_a_copy_that_bounces_suppresses_only_itself(tenant, report_email):
    report_email("Bounce", Type="HardBounce", ID=1, Email="cc@example.com")

    assert tenant.delivery()["status"] == "sent"
    assert [row["address"] for row in tenant.list("suppressions")] == ["cc@example.com"]


def test_a_vendor_without_the_callback_secret_is_refused(tenant, report_email):
    assert report_email("Bounce", secret="", Type="HardBounce").status in (401, 403)
    assert tenant.delivery()["receipts"] == []


def test_stop_suppresses_even_what_is_required_until_start(tenant, phone):
    for word in ("STOP", "START"):
        phone.call(From=ADA["phone"], Body=word)
        tenant.send("sms", [ADA], required=True)
        tenant.settle()

    assert [row["status"] for row in tenant.deliveries()] == ["skipped", "sent"]


def test_an_sms_records_its_segments_and_one_too_long_fails_once(tenant, phone):
    tenant.send("sms", [ADA], content={"text": "مرحبا " * 20})
    tenant.send("sms", [ADA], content={"text": "x" * 1700})

    _, too_long = tenant.settle()

    content = tenant.delivery(status="sent")["content"]
    assert (content["encoding"], content["segments"]) == ("UCS-2", 2)
    assert (too_long["status"], too_long["reason"], too_long["attempt_count"]) == (
        "failed",
        "bad_content",
        1,
    )
    assert "1,600" in too_long["detail"]


@pytest.mark.parametrize(
    ("case", "data", "statuses", "kept"),
    [
        (Case.BAD_RECIPIENT, {}, ["failed", "sent", "sent"], ["two"]),
        (Case.TEMPORARY, {}, ["sent"] * 4, ["one", "two"]),
        (None, {"big": "x" * 8000}, ["failed", "failed", "sent", "sent"], ["one", "two"]),
    ],
)
def test_only_a_dead_token_is_retired(tenant, case, data, statuses, kept):
    tenant.put("recipients/u", {}).expect(201)
    for token in ("one", "two"):
        tenant.post("recipients/u/devices", {"token": token}).expect(201)
    with fcm.Fcm() as vendor:
        tenant.config("push", "fcm", vendor.settings(), max_in_flight=1, retry=QUICK_RETRY)
        if case:
            vendor.script(case)
        for sent in (data, {}):
            tenant.send("push", ["u"], content={"text": "Hello", "data": sent})
            tenant.settle()

    assert [row["status"] for row in tenant.deliveries()] == statuses
    assert sorted(device["token"] for device in tenant.list("recipients/u/devices")) == kept


def test_a_delivery_that_fails_during_routing_causes_a_status_event(tenant, receiver):
    tenant.webhook(receiver, status_events=["delivery.failed"])
    tenant.rule({"channel": "sms", "digest": {"window": 60, "key": "{{ data.missing }}"}})
    tenant.event(to=[ADA])

    tenant.settle()

    (request,) = receiver.requests
    assert request.json()["type"] == "delivery.failed"
    assert request.json()["data"]["id"] == tenant.delivery(channel="sms")["id"]


def test_status_webhooks_go_to_subscribers_and_cause_none_themselves(tenant, phone, receiver):
    wanted = ["delivery.sent", "delivery.delivered", "delivery.failed"]
    tenant.webhook(receiver, status_events=wanted)
    tenant.webhook(receiver, key="unsubscribed")
    tenant.rule("webhook", "email")
    tenant.send("sms", [ADA])
    tenant.settle()
    phone.report("delivered")
    tenant.send("email", [ADA])

    tenant.settle()

    payloads = [
        (body["type"], body["data"]["channel"]) for body in (r.json() for r in receiver.requests)
    ]
    assert sorted(payloads) == [
        ("delivery.delivered", "sms"),
        ("delivery.failed", "email"),
        ("delivery.sent", "sms"),
    ]
    assert receiver.requests[0].json()["data"]["id"] == tenant.delivery(channel="sms")["id"]


def test_a_status_webhook_gets_other_events_only_if_a_step_names_it(tenant, receiver):
    tenant.webhook(receiver, key="statuses", status_events=["delivery.bounced"])
    tenant.webhook(receiver, key="orders")
    tenant.rule("webhook", event_type="unnamed")
    tenant.rule({"channel": "webhook", "config": "statuses"}, event_type="named")

    expected = [
        (tenant.event("unnamed"), "orders"),
        (tenant.send("webhook"), "orders"),
        (tenant.event("named"), "statuses"),
        (tenant.send("webhook", config="statuses"), "statuses"),
    ]

    assert sorted((row["event"], row["config"]) for row in tenant.settle()) == sorted(expected)
    assert len(receiver.requests) == 4


def test_an_old_receipt_does_not_end_a_replay(tenant, phone):
    tenant.send("sms", [ADA])
    (delivery,) = tenant.settle()
    tenant.post(f"deliveries/{delivery['id']}/replay").expect(202)

    phone.report("failed", ErrorCode="30008")

    assert (tenant.settle()[0]["status"], phone.vendor.sends) == ("sent", 2)
