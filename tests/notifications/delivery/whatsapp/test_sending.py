import json
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from django.utils import timezone

from channels_app.models import WhatsAppPoll
from notifications import tasks
from notifications.models import Delivery, Event, Lane
from tests.fakes.vendors import meta as at_meta
from tests.fakes.vendors import twilio as at_twilio
from tests.fixtures import work_until
from tests.notifications.delivery.whatsapp.steps import (
    ADA,
    BODY,
    FILLING,
    add_template,
    approvals,
    approve,
    connect,
    poll_until,
    poll_until_all,
    send,
    waiting,
)


def ended(tenant):
    tenant.settle()
    return tenant.delivery()


def test_a_delivery_waits_for_approval_and_spends_no_attempt(tenant, vendor):
    connect(tenant, vendor)
    add_template(tenant)
    poll_until_all(tenant, "pending")
    assert waiting(tenant)["attempt_count"] == 0

    approve(tenant, vendor)

    delivery = ended(tenant)
    assert (delivery["status"], delivery["attempt_count"]) == ("sent", 1)
    assert delivery["content"]["text"] == "Order 1042 is on its way."


def test_a_webhook_releases_the_delivery_without_a_poll(tenant, meta, settings):
    settings.TIDINGS_WHATSAPP_POLL_SECONDS = 3600
    config = connect(tenant, meta)
    add_template(tenant)
    tasks.poll_whatsapp()
    waiting(tenant)
    meta.decide("approved")
    update = {"event": "APPROVED", "message_template_id": int(approvals(tenant)[0]["provider_id"])}

    body, headers = at_meta.webhook("message_template_status_update", update)
    assert tenant.call_back(config, body=body, headers=headers).status == 200

    assert ended(tenant)["status"] == "sent"


def test_a_rejection_fails_the_waiting_delivery_with_its_reason(tenant, vendor):
    connect(tenant, vendor)
    add_template(tenant)
    poll_until_all(tenant, "pending")
    waiting(tenant)

    vendor.decide("rejected", "ABUSIVE_CONTENT")
    poll_until(lambda: tenant.delivery()["status"] == "failed")

    assert tenant.delivery()["reason"] == "template_rejected"
    assert "ABUSIVE_CONTENT" in tenant.delivery()["detail"]
    assert vendor.sends == 0


def test_a_delivery_that_waits_too_long_fails_and_a_replay_waits_afresh(tenant, meta, settings):
    settings.TIDINGS_MAX_HELD_SECONDS = 1
    connect(tenant, meta)
    add_template(tenant)
    send(tenant)
    delivery = ended(tenant)
    assert (delivery["status"], delivery["reason"]) == ("failed", "held_too_long")

    settings.TIDINGS_MAX_HELD_SECONDS = 60
    tenant.post(f"deliveries/{delivery['id']}/replay")
    approve(tenant, meta)

    assert ended(tenant)["status"] == "sent"


def test_the_recipients_locale_chooses_the_language(tenant, meta):
    connect(tenant, meta)
    locales = ("en", "pt", "pt-BR", "zh-CN", "zh-TW")
    add_template(tenant, content={locale: {"body": BODY} for locale in locales})
    approve(tenant, meta)

    for number, locale in enumerate(["pt-BR", "pt-PT", "fr", "zh-Hant"]):
        send(tenant, {"id": locale, "phone": f"+1415555267{number}", "locale": locale})
    tenant.settle()

    sent = sorted(meta.messages, key=lambda message: message["to"])
    codes = [message["template"]["language"]["code"] for message in sent]
    assert codes == ["pt_BR", "pt", "en", "zh_TW"]


def test_a_rule_fills_the_body_the_document_and_the_button(tenant, meta):
    connect(tenant, meta)
    button = {"type": "url", "text": "Track", "url": "https://shop.example/{{1}}", "example": "7"}
    wording = {
        "body": "Hi {{name}}, here is the invoice.",
        "header": {"type": "document", "example": f"{meta.url}/sample.png"},
        "buttons": [{"type": "quick_reply", "text": "Thanks"}, button],
    }
    add_template(tenant, content={"en": wording})
    approve(tenant, meta)
    parameters = {
        "body": {"name": "{{ data.name }}"},
        "header": "https://shop.example/{{ data.order }}.pdf",
        "filename": "Invoice.pdf",
        "buttons": {"2": "{{ data.order }}"},
    }
    tenant.rule({"channel": "whatsapp", "whatsapp_template": "shipped", "parameters": parameters})

    tenant.event(to=[ADA], data={"order": 7, "name": "Ada\n\tof      {{ London }}"})
    tenant.settle()

    header, body, button = meta.messages[0]["template"]["components"]
    assert header["parameters"][0]["document"] == {
        "link": "https://shop.example/7.pdf",
        "filename": "Invoice.pdf",
    }
    assert body["parameters"] == [
        {"type": "text", "text": "Ada of {{ London }}", "parameter_name": "name"}
    ]
    assert (button["index"], button["parameters"][0]["text"]) == ("1", "7")


@pytest.mark.parametrize("data", [{}, {"order": " "}])
def test_a_missing_value_fails_the_delivery_and_names_the_parameter(tenant, meta, data):
    connect(tenant, meta)
    add_template(tenant)

    send(tenant, data=data)

    delivery = ended(tenant)
    assert delivery["status"] == "failed"
    assert "Parameter body.1" in delivery["detail"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"whatsapp_template": "shiped"}, "whatsapp_template"),
        ({"channel": "sms"}, "whatsapp_template"),
        ({"whatsapp_template": None}, "parameters"),
        ({"parameters": {}}, "parameters.body.1"),
        ({"parameters": {"body": ["a", "b"]}}, "parameters.body.2"),
        ({"parameters": {"body": ["{{ data."]}}, "parameters.body.1"),
    ],
)
def test_a_step_that_cannot_fill_its_template_is_refused(tenant, change, field):
    add_template(tenant)
    rule = {"key": "r", "steps": [{"channel": "whatsapp", **FILLING, **change}]}

    problem = tenant.post("rules", rule).expect(400)

    assert [error["field"] for error in problem["errors"]] == [f"steps[0].{field}"]


def test_a_template_that_a_rule_uses_cannot_be_deleted(tenant):
    add_template(tenant)
    rule = tenant.rule({"channel": "whatsapp", **FILLING})

    tenant.delete("whatsapp-templates/shipped").expect(409)
    tenant.delete(f"rules/{rule['key']}")
    tenant.delete("whatsapp-templates/shipped").expect(204)


def test_a_step_without_a_template_sends_free_text(tenant, meta):
    connect(tenant, meta)

    tenant.send("whatsapp", [ADA], content={"text": "Hello\nthere"})
    tenant.settle()

    assert meta.messages[0]["text"] == {"body": "Hello\nthere"}


def test_t2_sends_only_what_is_recorded_by_hand(tenant, new_vendor):
    t2 = new_vendor("t2")
    key = connect(tenant, t2)["key"]
    add_template(tenant)
    tasks.poll_whatsapp()
    send(tenant)
    assert ended(tenant)["reason"] == "template_unavailable"

    record = {"approved": [{"config": key, "name": "order_shipped"}]}
    tenant.patch("whatsapp-templates/shipped", record).expect(200)
    send(tenant)
    tenant.settle()

    assert t2.texts == ["##order_shipped##1042"]


def test_a_config_that_has_the_template_approved_is_preferred(tenant, meta, new_vendor):
    twilio = new_vendor("twilio")
    connect(tenant, meta)
    record = {"config": connect(tenant, twilio, rank=1)["key"]}
    add_template(tenant, approved=[record | {"provider_id": twilio.hold("any", "en", BODY)}])
    tasks.poll_whatsapp()

    send(tenant)

    assert ended(tenant)["status"] == "sent"
    assert (twilio.submissions, twilio.accepted, meta.sends) == (0, 1, 0)


def test_a_captured_message_needs_no_approval(tenant):
    tenant.config("whatsapp")
    add_template(tenant)

    send(tenant)

    assert ended(tenant)["content"]["whatsapp"]["body"] == {"1": "1042"}


def test_a_sensitive_events_parameters_are_not_kept(tenant, vendor):
    connect(tenant, vendor)
    add_template(tenant)
    approve(tenant, vendor)

    send(tenant, parameters={"body": ["code-493817"]}, sensitive=True)

    assert "code-493817" not in json.dumps(ended(tenant))
    tasks.tick()
    assert "code-493817" not in str([*Event.objects.values(), *Delivery.objects.values()])
    assert "code-493817" in json.dumps(vendor.messages)


def test_twilios_receipts_and_a_stop_reach_the_delivery_log(tenant, new_vendor):
    twilio = new_vendor("twilio")
    config = connect(tenant, twilio)
    tenant.send("whatsapp", [ADA])
    tenant.settle()
    [sent] = twilio.messages

    def call(url, **form):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": at_twilio.signature(url, form),
        }
        path = urlsplit(url)._replace(scheme="", netloc="").geturl()
        assert tenant.anonymous().post(path, body=urlencode(form), headers=headers).status == 200

    for status in ("delivered", "sent", "sending"):
        call(sent["StatusCallback"].split("#")[0], MessageSid=sent["sid"], MessageStatus=status)
    call(config["callback_url"], From=sent["To"], Body="STOP")
    tenant.send("whatsapp", [ADA])

    assert [each["status"] for each in tenant.settle()] == ["delivered", "skipped"]


def test_one_tenants_stop_at_twilio_does_not_touch_another(new_tenant):
    one, two = new_tenant(), new_tenant()
    with at_twilio.TwilioSms() as twilio:
        twilio.script(at_twilio.error(400, 21610, "Attempt to send to unsubscribed recipient"))
        for tenant in (one, two):
            tenant.config("sms", "twilio", twilio.settings())
            tenant.send("sms", [ADA])
            tenant.settle()

    assert [(t.delivery()["status"], len(t.list("suppressions"))) for t in (one, two)] == [
        ("failed", 1),
        ("sent", 0),
    ]
    assert twilio.sends == 2


def test_a_template_that_meta_has_paused_waits_while_others_are_sent(tenant, meta):
    # With a short delay, `work` would keep retrying and never return to let the poll run.
    connect(tenant, meta, retry={"initial_delay": 600, "max_attempts": 1})
    add_template(tenant)
    approve(tenant, meta)
    WhatsAppPoll.objects.update(listed_at=timezone.now() - timedelta(minutes=1))
    meta.decide("paused")
    for _ in range(12):
        send(tenant)
    work_until(lambda: meta.sends == 12)

    assert {(d["status"], d["reason"]) for d in tenant.deliveries()} == {("pending", "throttled")}
    assert not Lane.objects.exclude(breaker_reason="")
    poll_until_all(tenant, "paused")
    later = waiting(tenant)
    assert meta.sends == 12

    meta.decide("approved")

    poll_until(lambda: tenant.get(f"deliveries/{later['id']}").expect(200)["status"] == "sent")


def test_a_url_buttons_value_is_encoded(tenant, vendor):
    urls = ["https://example.com/{{1}}", "https://example.com/find?name={{name}}"]
    buttons = [{"type": "url", "text": "Open", "url": url, "example": "a"} for url in urls]
    connect(tenant, vendor)
    add_template(tenant, content={"en": {"body": BODY, "buttons": buttons}})
    approve(tenant, vendor)

    values = ["orders/a b|ç?off=5%&to=a%20b", "Gonçalves & Co/#1"]
    send(tenant, parameters={"body": ["7"], "buttons": values})

    assert ended(tenant)["status"] == "sent"
    sent = json.dumps(vendor.messages)
    assert "orders/a%20b%7C%C3%A7?off=5%25&to=a%20b" in sent
    assert "Gon%C3%A7alves%20%26%20Co%2F%231" in sent


def test_a_url_buttons_variable_is_named_as_meta_holds_it(tenant, meta):
    button = {"type": "URL", "text": "Open", "url": "https://example.com/{{code}}"}
    meta.hold("shipped", "en", "Hi {{name}}.", more=[{"type": "BUTTONS", "buttons": [button]}])
    config = connect(tenant, meta)
    tenant.post("whatsapp-templates/sync", {"config": config["key"]}).expect(200)

    send(tenant, parameters={"body": {"name": "Ada"}, "buttons": ["ZX7"]})

    assert ended(tenant)["status"] == "sent"
    assert meta.messages[0]["template"]["components"][-1]["parameters"] == [
        {"type": "text", "text": "ZX7", "parameter_name": "code"}
    ]
