"""A topic or a template cannot be deleted while a send is using it."""

import pytest
from django.core.management import CommandError, call_command

from notifications.content import usage
from notifications.models import Template, Topic
from notifications.routing import audience, expander
from notifications.routing.router import Router
from notifications.uploads import processing
from notifications.uploads.worker import UploadWorker
from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tests.admin.browsing import member_of
from tests.fixtures import work
from tests.notifications.uploads import steps as uploads

ADA = {"email": "ada@example.com", "phone": "+14155552671"}


@pytest.fixture
def tenant(tenant, monkeypatch):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 1)
    monkeypatch.setattr(audience, "CHUNK_SIZE", 2)
    monkeypatch.setattr(processing, "BATCH_SIZE", 2)
    tenant.config("email")
    tenant.template("hello", text="Hello")
    people = [{"id": f"u{n}", "email": f"u{n}@example.com"} for n in range(5)]
    for topic in ("news", "News", "other"):
        tenant.post(f"topics/{topic}/recipients", {"recipients": people}).expect(200)
    return tenant


def refusal(api, path):
    problem = api.delete(path).expect(409)
    assert problem["code"] == "in_use"
    return problem["detail"]


def checked_send(tenant, template="hello"):
    return uploads.check(tenant, uploads.people(5), "send", channel="email", template=template)


def test_a_topic_stays_until_its_event_has_reached_everyone(tenant):
    event = tenant.send("email", [{"topic": "news"}])
    assert event in refusal(tenant, "topics/news")
    tenant.delete("topics/News").expect(204)

    Router().run_once()
    expander.Expander().run_once()
    assert event in refusal(tenant, "topics/news")
    page = member_of("acme", "editor").submit(
        url_of(Topic, Topic.objects.get(key="news").pk, "delete")
    )
    assert f"This topic is used by event {event}" in page.text
    tenant.delete("topics/other").expect(204)

    work()
    assert len(tenant.settle()) == 5
    tenant.delete("topics/news").expect(204)
    assert AuditEntry.objects.filter(action="removed", subject="news").count() == 1


def test_cancelling_its_event_frees_a_topic(tenant):
    event = tenant.send("email", [{"topic": "news"}])
    Router().run_once()
    refusal(tenant, "topics/news")
    tenant.post(f"events/{event}/cancel").expect(200)
    tenant.delete("topics/news").expect(204)


@pytest.mark.parametrize("topic", ["news", "{{ data.list }}"])
def test_a_topic_stays_for_an_unrouted_event_whose_rule_names_it(tenant, topic):
    tenant.rule("email", event_type="post", to=[{"topic": topic}])
    tenant.event("unrelated", data={"list": "other"})
    tenant.event("post")
    event = tenant.event("post", data={"list": "news"})
    assert event in refusal(tenant, "topics/news")
    tenant.delete("topics/other").expect(204)
    work()
    tenant.delete("topics/news").expect(204)


def test_a_backlog_too_long_to_evaluate_counts_as_using_the_topic(tenant, monkeypatch):
    monkeypatch.setattr(usage, "MAX_EVALUATED_EVENTS", 2)
    tenant.rule("email", to=[{"topic": "{{ data.n }}"}])
    tenant.events(3)
    refusal(tenant, "topics/news")


def test_a_topic_stays_for_an_import_into_it(tenant):
    upload = uploads.check(tenant, uploads.people(5), topic="news")
    assert upload["id"] in refusal(tenant, "topics/news")


def test_an_event_that_raced_with_the_deletion_of_its_topic_says_so(tenant):
    event = tenant.send("email", [{"topic": "news"}])
    Router().run_once()
    Topic.objects.filter(key="news").delete()
    work()
    shown = tenant.get(f"events/{event}").expect(200)
    assert shown["reason"] == shown["decisions"][0]["reason"] == "topic_deleted"


def test_another_tenants_send_holds_nothing(tenant, new_tenant):
    other = new_tenant()
    other.template("hello", text="Hello")
    checked_send(other)
    other.send("email", [{"topic": "news"}], template="hello")
    tenant.delete("topics/news").expect(204)
    tenant.delete("templates/hello").expect(204)


def test_a_template_stays_for_an_upload_in_the_api_the_admin_and_yaml(tenant, tmp_path):
    upload = checked_send(tenant)
    used = f"This template is used by upload {upload['id']}"
    assert used in refusal(tenant, "templates/hello")
    delete = url_of(Template, Template.objects.get().pk, "delete")
    assert used in member_of("acme", "editor").submit(delete).text
    (file := tmp_path / "acme.yaml").write_text("templates: []")
    with pytest.raises(CommandError, match=used):
        call_command("apply_config", "acme", str(file), "--prune")

    uploads.start(tenant, upload).expect(202)
    UploadWorker().run_once()
    assert used in refusal(tenant, "templates/hello")
    tenant.post(f"uploads/{upload['id']}/cancel").expect(200)
    tenant.delete("templates/hello").expect(204)


def test_a_template_stays_until_its_send_is_routed(tenant):
    event = tenant.send("email", [ADA], template="hello")
    assert event in refusal(tenant, "templates/hello")
    Router().run_once()
    tenant.delete("templates/hello").expect(204)
    assert [row["status"] for row in tenant.settle()] == ["sent"]


def test_a_shared_template_stays_for_a_tenants_upload(tenant, operator):
    shared = {"key": "common", "content": {"en": {"text": "Hi"}}, "granted_to": ["acme"]}
    operator.post("shared/templates", shared).expect(201)
    upload = checked_send(tenant, "common")
    assert upload["id"] in refusal(operator, "shared/templates/common")


def test_a_whatsapp_template_stays_until_its_messages_have_ended(tenant):
    tenant.config("whatsapp")
    template = {"key": "left", "content": {"en": {"body": "Your order has left."}}}
    tenant.post("whatsapp-templates", template).expect(201)
    send = {"channel": "whatsapp", "to": [ADA], "whatsapp_template": "left"}
    event = tenant.post("send", send).expect(202)["id"]
    assert event in refusal(tenant, "whatsapp-templates/left")
    Router().run_once()
    assert tenant.delivery()["id"] in refusal(tenant, "whatsapp-templates/left")
    assert [row["status"] for row in tenant.settle()] == ["sent"]
    tenant.delete("whatsapp-templates/left").expect(204)
