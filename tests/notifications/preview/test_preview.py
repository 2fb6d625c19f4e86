from uuid import UUID

import pytest
from django.apps import apps
from rest_framework.exceptions import NotFound

from notifications.preview.chunks import MAX_SHOWN
from notifications.preview.events import preview
from tenants.models import Tenant
from tests.emails import above_footer
from tests.fakes.vendors.meta import Meta

ADA = {"id": "ada", "email": "ada@example.com", "name": "Ada"}
EVENT = {"type": "order.shipped", "data": {"order": 7}, "to": [ADA]}


def previewed(tenant, **fields):
    return tenant.post("events/preview", EVENT | fields).expect(200)


def everything_stored():
    models = apps.get_app_config("notifications").get_models()
    return {model: list(model.objects.values()) for model in models}


def test_a_preview_says_why_each_rule_does_not_match(tenant):
    tenant.rule("in_app", key="yes", event_type="order.*")
    tenant.rule("in_app", key="type", event_type="invoice.*")
    tenant.rule("in_app", key="source", source="billing")
    tenant.rule("in_app", key="condition", condition="data.order > 100")
    tenant.rule("in_app", key="off", active=False)
    answer = previewed(tenant)
    assert (answer["status"], answer["rules"]) == ("routed", ["yes"])
    assert {made["rule"]: made["reason"] for made in answer["decisions"]} == {
        "yes": "",
        "type": "other_type",
        "source": "other_source",
        "condition": "condition_false",
        "off": "inactive",
    }


def test_a_preview_stores_nothing_and_agrees_with_the_real_run(tenant):
    tenant.config("email")
    tenant.template("hi", subject="Order {{ data.order }}", text="Hello {{ recipient.name }}")
    tenant.template("broken", text="{{ data.missing }}")
    tenant.put("recipients/bob", {"phone": "+14155552671"})
    tenant.post("suppressions", {"channel": "email", "address": "no@example.com"}).expect(201)
    steps = [{"channel": "email", "template": "hi"}, {"channel": "in_app", "template": "broken"}]
    tenant.rule(*steps, "sms")
    to = [ADA, {"id": "bob", "name": "Bob"}, "nobody", {"email": "no@example.com"}]

    before = everything_stored()
    predicted = previewed(tenant, to=to)["deliveries"]
    assert everything_stored() == before

    tenant.event(**EVENT | {"to": to})
    real = tenant.settle()
    names = ("recipient", "channel", "address", "reason")
    assert [[row[n] for n in names] for row in predicted] == [[r[n] for n in names] for r in real]
    assert {"suppressed", "no_channel_config", "unknown_recipient"} < {r["reason"] for r in real}
    sent = tenant.get(f"deliveries/{real[0]['id']}").expect(200)["content"]
    # The preview's recipient was not stored, so their link differs after its last slash.
    shown = predicted[0]["content"]
    assert shown["subject"] == "Order 7"
    assert shown["text"].rpartition("/")[0] == sent["text"].rpartition("/")[0]
    assert above_footer(sent["text"]) == "Hello Ada"
    assert shown.keys() <= sent.keys()


def test_a_preview_reports_a_whatsapp_template_that_is_not_approved(tenant):
    template = {"key": "shipped", "content": {"en": {"body": "Order {{1}} is on its way."}}}
    tenant.post("whatsapp-templates", template).expect(201)
    parameters = {"body": ["{{ data.order }}"]}
    tenant.rule({"channel": "whatsapp", "whatsapp_template": "shipped", "parameters": parameters})
    tenant.config("whatsapp")
    to = [{"phone": "+14155552671"}]
    (captured,) = previewed(tenant, to=to)["deliveries"]
    assert captured["content"]["text"] == "Order 7 is on its way."
    with Meta() as meta:
        tenant.config("whatsapp", "meta", meta.settings())
        assert previewed(tenant, to=to)["deliveries"][0]["reason"] == "template_pending"


def test_a_large_preview_counts_every_delivery_and_lists_the_first(tenant):
    tenant.rule("in_app")
    answer = previewed(tenant, to=[f"u{n}" for n in range(150)])
    assert (answer["delivery_count"], len(answer["deliveries"])) == (150, MAX_SHOWN)


def test_a_preview_refuses_what_intake_refuses(tenant):
    problem = tenant.post("events/preview", {"type": "a", "too": []}).expect(400)
    assert problem["errors"][0]["field"] == "too"


def test_a_draft_rule_is_previewed_on_a_stored_event_of_its_own_tenant(tenant, new_tenant):
    tenant.rule("in_app", key="saved")
    tenant.template("hi", text="Order {{ data.order }}")
    event_id = UUID(tenant.event(**EVENT))
    draft = {"key": "draft", "steps": [{"channel": "in_app", "template": "hi"}]}
    answer = preview(Tenant.objects.get(slug=tenant.slug).pk, event_id, draft)
    assert answer["rules"] == ["draft"]
    assert [row["content"] for row in answer["deliveries"]] == [{"text": "Order 7"}]
    with pytest.raises(NotFound):
        preview(Tenant.objects.get(slug=new_tenant().slug).pk, event_id, draft)


def test_a_sensitive_event_s_content_is_not_previewed(tenant):
    tenant.config("email")
    tenant.rule("email", event_type="code")
    event_id = tenant.event("code", data={"code": "open-sesame"}, to=[ADA], sensitive=True)
    answer = preview(Tenant.objects.get().pk, UUID(event_id))
    assert [row["status"] for row in answer["deliveries"]] == ["pending"]
    assert "open-sesame" not in repr(answer)


def test_processing_routes_now_and_a_repeat_notifies_nobody_twice(tenant, new_tenant):
    tenant.rule("in_app", key="all")
    path = f"events/{tenant.event(**EVENT)}"
    new_tenant().post(f"{path}/process").expect(404)
    assert tenant.get(path).expect(200)["status"] == "received"
    first = tenant.post(f"{path}/process").expect(200)
    assert (first["status"], first["rules"], len(first["deliveries"])) == ("routed", ["all"], 1)
    assert first == tenant.post(f"{path}/process").expect(200) == tenant.get(path).expect(200)
    assert len(tenant.settle()) == 1


def test_processing_does_not_revive_a_cancelled_event(tenant):
    tenant.rule("in_app")
    path = f"events/{tenant.event(**EVENT)}"
    tenant.post(f"{path}/cancel").expect(200)
    answer = tenant.post(f"{path}/process").expect(200)
    assert (answer["status"], answer["deliveries"]) == ("cancelled", [])
