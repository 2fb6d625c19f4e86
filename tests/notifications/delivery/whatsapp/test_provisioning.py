import threading

import pytest
from django.db import connection

from notifications import tasks
from notifications.delivery.whatsapp.poll import TemplatePoller
from tests.fakes.http import Answer
from tests.harness import wait_until
from tests.notifications.delivery.whatsapp.steps import (
    ADA,
    BODY,
    FILLING,
    SHIPPED,
    add_template,
    approvals,
    approve,
    connect,
    poll_until,
    poll_until_all,
    send,
)


def names_at(meta):
    return sorted(template["name"] for template in meta.templates.values())


def test_a_new_config_gets_the_tenants_and_the_granted_templates(tenant, operator, meta):
    add_template(tenant)
    for key, granted_to in {"granted": ["acme"], "withheld": []}.items():
        shared = SHIPPED | {"key": key, "granted_to": granted_to}
        operator.post("shared/whatsapp-templates", shared).expect(201)
    connect(tenant, meta)

    tasks.poll_whatsapp()

    assert names_at(meta) == ["granted", "shipped"]
    [approval] = approvals(operator, "granted", "shared/")
    assert (approval["tenant"], approval["status"]) == ("acme", "pending")


def test_a_new_template_is_submitted_in_each_language_and_its_rejection_shows(tenant, vendor):
    connect(tenant, vendor)
    tasks.poll_whatsapp()
    add_template(tenant, content={"en": {"body": BODY}, "pt_br": {"body": "Pedido {{1}} enviado."}})
    poll_until_all(tenant, "pending")

    vendor.decide("rejected", "INVALID_FORMAT")
    poll_until_all(tenant, "rejected")

    found = {each["language"]: each["reason"] for each in approvals(tenant)}
    assert found == {"en": "INVALID_FORMAT", "pt-BR": "INVALID_FORMAT"}
    assert vendor.submissions == 2


def test_a_refused_submission_shows_why_and_an_edit_submits_it_again(tenant, meta):
    connect(tenant, meta)
    add_template(tenant, content={"en": {"body": "Shipped: {{1}}"}})
    poll_until_all(tenant, "rejected")
    assert "at the end" in approvals(tenant)[0]["reason"]

    tenant.patch("whatsapp-templates/shipped", {"content": SHIPPED["content"]}).expect(200)

    poll_until_all(tenant, "pending")


def test_the_same_content_at_the_provider_is_adopted(tenant, vendor):
    provider_id = vendor.hold("shipped", "en", BODY)
    connect(tenant, vendor)
    add_template(tenant)

    poll_until_all(tenant, "approved")

    assert (approvals(tenant)[0]["provider_id"], vendor.submissions) == (provider_id, 0)


def test_other_content_under_the_same_name_is_never_sent(tenant, meta):
    meta.hold("shipped", "en", "You owe us {{1}} dollars.")
    connect(tenant, meta)
    add_template(tenant)
    approve(tenant, meta)

    send(tenant)
    tenant.settle()

    assert meta.messages[0]["template"]["name"].startswith("shipped_t")


def test_moving_a_config_to_another_account_provisions_that_account(tenant, meta):
    key = connect(tenant, meta)["key"]
    add_template(tenant)
    approve(tenant, meta)
    meta.server.script(Answer(json={"data": []}), Answer(json={"id": "9", "status": "PENDING"}))

    tenant.patch(f"channel-configs/{key}", {"settings": {"waba_id": "77"}}).expect(200)
    tasks.poll_whatsapp()

    assert [(each["status"], each["provider_id"]) for each in approvals(tenant)] == [
        ("pending", "9")
    ]
    assert meta.server.requests[-1].path == "/v25.0/77/message_templates"


def test_a_template_deleted_at_the_provider_becomes_unavailable(tenant, vendor):
    connect(tenant, vendor)
    add_template(tenant)
    poll_until_all(tenant, "pending")

    vendor.templates.clear()

    poll_until_all(tenant, "unavailable")


def test_a_template_that_a_lagging_list_omits_is_not_given_up(tenant, meta):
    connect(tenant, meta)
    add_template(tenant)
    poll_until_all(tenant, "pending")
    add_template(tenant, key="second")
    meta.server.script(Answer(json={"data": []}))

    tasks.poll_whatsapp()

    assert [approvals(tenant, key)[0]["status"] for key in ("shipped", "second")] == ["pending"] * 2


def test_a_withdrawn_grant_ends_the_tenants_approvals(tenant, operator, meta):
    connect(tenant, meta)
    operator.post("shared/whatsapp-templates", SHIPPED | {"granted_to": ["acme"]}).expect(201)
    poll_until(lambda: approvals(operator, prefix="shared/"))

    operator.patch("shared/whatsapp-templates/shipped", {"granted_to": []}).expect(200)
    tasks.poll_whatsapp()

    assert approvals(operator, prefix="shared/") == []
    tenant.post("send", {"channel": "whatsapp", "to": [ADA], **FILLING}).expect(400)


def test_a_providers_error_shows_and_the_submission_is_tried_again(tenant, meta):
    connect(tenant, meta)
    add_template(tenant)
    meta.server.script(503)

    tasks.poll_whatsapp()

    assert "HTTP 503" in approvals(tenant)[0]["reason"]
    poll_until_all(tenant, "pending")


def test_an_idle_poll_is_one_query_and_no_request(tenant, meta, django_assert_num_queries):
    connect(tenant, meta)
    add_template(tenant)
    approve(tenant, meta)
    tasks.poll_whatsapp()
    requests = len(meta.server.requests)

    with django_assert_num_queries(1):
        tasks.poll_whatsapp()

    assert len(meta.server.requests) == requests


def poll_in_background(name):
    def run():
        poller = TemplatePoller()
        # As if in a process of its own.
        poller.queue = name
        poller.run()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


def test_two_beats_submit_once(tenant, meta):
    meta.latency = 0.2
    connect(tenant, meta)
    add_template(tenant)

    for thread in [poll_in_background(name) for name in ("one", "two")]:
        thread.join()

    assert meta.submissions == 1


@pytest.mark.slow
def test_a_hanging_vendor_does_not_hold_up_another_tenant(new_tenant, new_vendor):
    stuck, other = new_tenant(), new_tenant()
    hanging, meta = new_vendor("meta"), new_vendor("meta")
    hanging.server.script(Answer(503, delay=4))
    connect(stuck, hanging)
    add_template(stuck)
    thread = poll_in_background("beat")
    wait_until(lambda: hanging.server.requests)

    connect(other, meta)
    add_template(other)

    wait_until(lambda: [each["status"] for each in approvals(other)] == ["pending"])
    assert [(each["status"], each["reason"]) for each in approvals(stuck)] == [("new", "")]
    thread.join()


def test_sync_imports_every_page_and_says_what_it_skips(tenant, vendor):
    for number in range(4):
        vendor.hold(f"t{number}", "en", BODY)
    vendor.hold("t0", "pt_BR", "Pedido {{1}} enviado.", "rejected")
    vendor.hold("shipped", "en", "Other words.")
    config = {"config": connect(tenant, vendor)["key"]}
    add_template(tenant)

    report = tenant.post("whatsapp-templates/sync", config).expect(200)

    assert [each["key"] for each in report["imported"]] == ["t0", "t1", "t2", "t3", "t0"]
    assert [each["name"] for each in report["skipped"]] == ["shipped"]
    assert [each["status"] for each in approvals(tenant, "t0")] == ["approved", "rejected"]
    assert tenant.post("whatsapp-templates/sync", config).expect(200)["imported"] == []
    send(tenant, whatsapp_template="t3")
    assert [each["status"] for each in tenant.settle()] == ["sent"]


def test_sync_reports_a_provider_that_refuses(tenant, meta):
    config = {"config": connect(tenant, meta)["key"]}
    meta.server.script(401)

    assert tenant.post("whatsapp-templates/sync", config).expect(424)["code"] == "bad_config"


def test_tenants_on_one_shared_config_keep_their_templates_apart(new_tenant, operator, meta):
    one, two = new_tenant(), new_tenant()
    config = {"key": "wa", "channel": "whatsapp", "provider": "meta", "settings": meta.settings()}
    operator.post("shared/channel-configs", config | {"granted_to": [one.slug, two.slug]}).expect(
        201
    )
    add_template(one)
    add_template(two)

    poll_until(lambda: len(set(names_at(meta))) == 2)

    assert "shipped" not in names_at(meta)
    one.post("whatsapp-templates/sync", {"config": "wa"}).expect(400)
    one.patch("whatsapp-templates/shipped", {"approved": [{"config": "wa"}]}).expect(400)
    one.get(f"/api/v1/tenants/{two.slug}/whatsapp-templates/shipped").expect(404)
    one.get("/api/v1/shared/whatsapp-templates").expect(403)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"key": "Shipped-1"}, "key"),
        ({"content": {"en": {"body": "Hi {{ data.name }}."}}}, "content.en.body"),
        (
            {"content": {"en": {"body": "Hi", "header": {"type": "image"}}}},
            "content.en.header.example",
        ),
        (
            {"content": {"en": {"body": "Hi", "buttons": [{"type": "url", "text": "Go"}]}}},
            "content.en.buttons[0].url",
        ),
        ({"default_locale": "fr"}, "default_locale"),
        ({"category": "authentication"}, "category"),
    ],
)
def test_a_bad_template_is_refused_by_field(tenant, change, field):
    problem = tenant.post("whatsapp-templates", SHIPPED | change).expect(400)

    assert [error["field"] for error in problem["errors"]] == [field]
