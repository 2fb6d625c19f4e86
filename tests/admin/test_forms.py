"""What is saved in a form is what the API then returns, and it is audited."""

import re

import pytest
from django.test import Client

from channels_app.models import ChannelConfig, WhatsAppTemplate
from channels_app.providers.registry import providers
from notifications.models import (
    Device,
    Event,
    Recipient,
    Rule,
    Source,
    Suppression,
    Template,
    Topic,
    Upload,
)
from tenants.admin.display import url_of
from tenants.models import ApiKey, AuditEntry, Member, Tenant, User
from tests.admin.browsing import an_operator, member_of
from tests.fakes.vendors import vendors
from tests.fixtures import TenantApi
from tests.notifications.delivery.whatsapp.steps import SHIPPED, approve


@pytest.fixture
def owner(tenant):
    return member_of("acme", "owner")


def add(model, **query):
    return url_of(model, page="add", **{"tenant": "acme", **query})


def last_audit():
    return AuditEntry.objects.values_list("actor", "action", "fields").last()


def test_a_new_tenant_shows_its_key_and_secret_once(transactional_db):
    browser = an_operator()
    typed = {"slug": "acme", "branding.color": "#fff", "test_allow": "a@b.example\r\nc@d.example"}
    key, secret = browser.submit(url_of(Tenant, page="add"), typed).shown_once
    api, pk = TenantApi("acme", key, secret), Tenant.objects.get().pk
    stored = api.get("").expect(200)
    assert stored["branding"] == {"color": "#fff"}
    assert stored["test_allow"] == ["a@b.example", "c@d.example"]
    (replaced,) = browser.submit(url_of(Tenant, pk, "replace_secret")).shown_once
    assert Tenant.objects.get().ingest_secret == replaced != secret
    browser.save(url_of(Tenant, pk, "suspend"))
    api.get("rules").expect(403)
    browser.save(url_of(Tenant, pk, "resume"))
    api.get("rules").expect(200)


def test_a_key_works_until_it_is_revoked(owner):
    (key,) = owner.submit(add(ApiKey), {"name": "Shop", "scope": "read"}).shown_once
    api = TenantApi("acme", key, "")
    api.get("rules").expect(200)
    owner.save(url_of(ApiKey, ApiKey.objects.get(name="Shop").pk, "delete"))
    api.get("rules").expect(401)
    assert last_audit()[:2] == ("owner@acme.example", "removed")


def test_an_operator_makes_operator_keys_and_shared_configs(tenant):
    browser = an_operator()
    (key,) = browser.submit(add(ApiKey, tenant="*"), {"scope": "manage"}).shown_once
    typed = {"key": "ours", "granted_to": "acme"}
    url = browser.save(add(ChannelConfig, tenant="*", kind="email:capture"), typed)
    browser.save(url, {"rank": "3"})
    stored = TenantApi("acme", key, "").get("/api/v1/shared/channel-configs/ours").expect(200)
    assert (stored["granted_to"], stored["rank"]) == (["acme"], 3)
    assert member_of("acme", "owner").get(url).status == 404


def test_a_link_for_a_shared_config_is_not_taken_for_the_only_tenant(tenant):
    assert an_operator().get(add(ChannelConfig, tenant="*")).fields["tenant"] == ["*"]


def test_a_member_is_invited_and_the_last_owner_stays(owner, tenant, mailoutbox):
    own = url_of(Member, Member.objects.get().pk, "delete")
    assert "Make someone else an owner first." in owner.submit(own).text
    url = owner.save(add(Member), {"email": "Bo@example.com"})
    owner.save(url, {"role": "editor"})
    owner.save(url.replace("change", "invite"))
    assert [mail.to for mail in mailoutbox] == [["bo@example.com"]] * 2
    assert [member["role"] for member in tenant.list("members")] == ["editor", "owner"]
    owner.save(url.replace("change", "delete"))
    assert len(tenant.list("members")) == 1


def test_an_operator_sets_a_password_with_which_a_member_logs_in(owner):
    browser, url = an_operator(), url_of(User, owner.user.pk)
    assert list(browser.submit(url, {"password": "x7!"}).errors) == ["password"]
    browser.save(url, {"password": "a long pass phrase"})
    login = {"username": owner.user.email, "password": "a long pass phrase"}
    assert Client().post("/admin/login/", login)["Location"] == "/admin/"
    own = browser.submit(url_of(User, browser.user.pk), {"is_superuser": None})
    assert own.errors == {"is_superuser": "Another operator must do this."}


def test_a_blank_secret_is_kept_and_a_blank_setting_removed(owner, tenant, mail_server):
    settings = mail_server.settings(username="ada", password="hunter2-secret")
    typed = {f"settings.{name}": value for name, value in settings.items()}
    typed |= {"key": "mail", "rate_limit.count": "14", "rate_limit.seconds": "1"}
    typed["rate_limit.seconds:unit"] = "seconds"
    url = owner.save(add(ChannelConfig, kind="email:smtp"), typed)
    version = Tenant.objects.get().version
    owner.save(url, {"settings.from_email": "new@example.com", "retry.max_attempts": "3"})
    stored = tenant.get("channel-configs/mail").expect(200)
    assert stored["rate_limit"] == {"count": 14, "seconds": 1}
    assert stored["retry"]["max_attempts"] == 3
    assert ChannelConfig.objects.get().settings["password"] == "hunter2-secret"
    assert last_audit() == ("owner@acme.example", "changed", ["retry", "settings"])
    assert Tenant.objects.get().version != version
    assert "retry, settings" in owner.get(url.replace("change", "history")).text

    refused = owner.submit(url, {"settings.port": "many", "settings.password": "second-secret"})
    assert list(refused.errors) == ["settings.port"]
    assert "second-secret" not in refused.text and "Type this again" in refused.text

    cleared = dict.fromkeys(("settings.username", "rate_limit.count", "rate_limit.seconds"), "")
    owner.save(url, cleared | {"settings.password:remove": "on"})
    config = ChannelConfig.objects.get()
    assert not config.settings.get("username") and not config.settings.get("password")
    assert config.rate_limit is None


def test_a_cleared_retry_field_returns_to_its_default(owner, tenant):
    tenant.config("email", key="mail", retry={"max_attempts": 3, "initial_delay": 5})
    url = url_of(ChannelConfig, ChannelConfig.objects.get().pk)

    owner.save(url, {"retry.max_attempts": ""})

    retry = tenant.get("channel-configs/mail").expect(200)["retry"]
    assert (retry["max_attempts"], retry["initial_delay"]) == (35, 5)
    patch = {"retry": {"initial_delay": None}}
    assert tenant.patch("channel-configs/mail", patch).expect(200)["retry"]["initial_delay"] == 1


def test_with_one_tenant_no_page_asks_which(tenant, new_tenant):
    browser = an_operator()
    adds = [url_of(m, page="add") for m in (ApiKey, ChannelConfig, Rule, Template, Upload)]
    urls = [*adds, url_of(Event, page="test"), url_of(Recipient, page="erase_address")]

    def asks(url):
        return bool(re.search(r'<select[^>]* name="tenant"', browser.get(url).source))

    assert [url for url in urls if asks(url)] == []
    assert add(Template, tenant="*") in browser.get(url_of(Template, page="add")).source
    browser.save(url_of(Event, page="test"), {"type": "order.shipped"})
    new_tenant("other")
    assert [url for url in urls if not asks(url)] == []


@pytest.mark.parametrize("kind", sorted(vendors()), ids="-".join)
def test_each_providers_form_has_its_settings_and_leaves_them_as_they_are(owner, tenant, kind):
    with vendors()[kind]() as vendor:
        tenant.config(*kind, vendor.settings())
    config = ChannelConfig.objects.get()
    page = owner.get(url_of(ChannelConfig, config.pk))
    for name, field in providers()[kind].settings_schema().fields.items():
        assert f'"settings.{name}"' in page.source
        if field.write_only and isinstance(secret := config.settings.get(name), str):
            assert f'"{secret}"' not in page.text
    owner.save(url_of(ChannelConfig, config.pk), {"rank": "2"})
    assert last_audit()[2] == ["rank"]


def test_a_generated_secret_is_shown_once_and_a_test_send_shows_the_response(owner, receiver):
    typed = {"key": "hook", "settings.url": receiver.url, "settings.headers": "7"}
    typed |= {"settings.headers.7.name": "X-Team", "settings.headers.7.value": "blue"}
    (secret,) = owner.submit(add(ChannelConfig, kind="webhook:webhook"), typed).shown_once
    config = ChannelConfig.objects.get()
    assert (config.settings["secret"], config.settings["headers"]) == (secret, {"X-Team": "blue"})
    answer = owner.submit(url_of(ChannelConfig, config.pk, "test"))
    assert 'good">sent' in answer.source and "tidings.test" in answer.text
    assert secret not in answer.text + owner.get(url_of(ChannelConfig, config.pk)).text
    owner.save(url_of(ChannelConfig, config.pk, "pause"))
    assert ChannelConfig.objects.get().paused


def test_a_rule_takes_recipients_and_steps_with_errors_at_their_fields(owner, tenant):
    typed = {
        "key": "shipped", "priority": "urgent", "to": ["0", "1", "2"],
        "to.0": "recipient", "to.0.recipient": "{{ data.watchers }}",
        "to.1": "person", "to.1.person.email": "not an address",
        "to.2": "members",
        "steps": ["0", "9", "4"], "steps.9.channel": "in_app",
        "steps.4.channel": "email", "steps.4.template": "typo",
        "steps.4.delay": "10", "steps.4.delay:unit": "minutes",
    }  # fmt: skip
    assert list(owner.submit(add(Rule), typed).errors) == ["to.1.person.email"]
    typed["to.1.person.email"] = "{{ data.email }}"
    errors = owner.submit(add(Rule), typed).errors
    assert errors == {"steps.4.template": "There is no template called typo."}
    url = owner.save(add(Rule), typed | {"steps.4.template": ""})
    owner.save(url, {"priority": "", "required": "on"})
    rule = tenant.get("rules/shipped").expect(200)
    assert rule["to"] == ["{{ data.watchers }}", {"email": "{{ data.email }}"}, {"members": True}]
    assert rule["steps"] == [{"channel": "in_app"}, {"channel": "email", "delay": 600}]
    assert (rule["priority"], rule["required"], rule["active"]) == (None, True, True)
    assert last_audit()[2] == ["priority", "required"]


def test_a_templates_locales_are_edited_and_broken_liquid_is_refused(owner, tenant):
    tenant.template("hello", subject="Hi", text="\nLine one\nLine two\n")
    url = url_of(Template, Template.objects.get().pk)
    typed = {"content": ["0", "1"], "content.1.name": "pt_br", "content.1.value.text": "{% if %}"}
    assert list(owner.submit(url, typed).errors) == ["content.1.value.text"]
    assert list(owner.submit(url, typed | {"content.1.name": "en"}).errors) == ["content"]
    owner.save(url, typed | {"content.1.value.text": "Olá"})
    stored = tenant.get("templates/hello").expect(200)
    assert stored["version"] == 2
    assert stored["content"] == {
        "en": {"subject": "Hi", "text": "\nLine one\nLine two\n"},
        "pt-BR": {"text": "Olá"},
    }


def test_a_recipient_keeps_the_types_of_their_data_and_gets_a_device(owner, tenant):
    url = owner.save(add(Recipient), {"id": "ada", "phone": "+1 415 555 2671"})
    assert "id" in owner.submit(add(Recipient), {"id": "ada"}).errors
    data = {"plan": "pro", "zip": "10115", "seats": 3, "tags": ["a"], "none": None, "blank": ""}
    tenant.put("recipients/ada", {"phone": "+14155552671", "data": data}).expect(200)
    owner.save(url, {"data.0.value": "free", "name": "Ada"})
    stored = tenant.get("recipients/ada").expect(200)
    assert (stored["phone"], stored["data"]) == ("+14155552671", data | {"plan": "free"})
    device = owner.save(add(Device, recipient="ada"), {"token": "abc", "platform": "ios"})
    owner.save(device, {"app": "shop"})
    assert [(d["token"], d["app"]) for d in tenant.list("recipients/ada/devices")] == [
        ("abc", "shop")
    ]


def test_a_topic_is_filled_and_named_in_a_rule_with_timed_steps(owner, tenant):
    for key in ("ada", "bo"):
        tenant.put(f"recipients/{key}", {}).expect(201)
    url = owner.save(add(Topic), {"key": "ops"}).replace("change", "subscribe")
    assert list(owner.submit(url, {"recipients": "ada\r\nnobody"}).errors) == ["recipients"]
    owner.save(url, {"recipients": "ada\r\nbo"})
    owner.save(url.replace("subscribe", "unsubscribe"), {"recipients": "bo"})
    assert [each["id"] for each in tenant.list("topics/ops/recipients")] == ["ada"]
    typed = {"key": "r", "to": "0", "to.0": "topic", "to.0.topic.topic": "ops"}
    typed |= {"steps.0.channel": "email", "steps.0.throttle.count": "2"}
    assert list(owner.submit(add(Rule), typed).errors) == ["steps.0.throttle.seconds"]
    owner.save(add(Rule), typed | {"steps.0.throttle.seconds": "1"})
    rule = tenant.get("rules/r").expect(200)
    assert rule["to"] == [{"topic": "ops"}]
    assert rule["steps"] == [{"channel": "email", "throttle": {"count": 2, "seconds": 60}}]


def test_a_suppression_is_added_and_lifted(owner, tenant):
    url = owner.save(add(Suppression), {"channel": "email", "address": "ada@example.com"})
    assert [each["reason"] for each in tenant.list("suppressions")] == ["manual"]
    owner.save(url.replace("change", "delete"))
    assert tenant.list("suppressions") == []


def test_a_sources_secret_is_rotated(owner):
    url = owner.save(add(Source), {"key": "hub", "kind": "github", "secret": "first"})
    owner.save(url, {"secret": "second"})
    assert Source.objects.get().secrets() == ["second", "first"]


def test_a_whatsapp_template_is_written_and_mapped_in_a_step(owner, tenant):
    tenant.config("whatsapp", key="wa")
    typed = {"key": "shipped", "content.0.value.body": "Order {{1}}"}
    url = owner.save(add(WhatsAppTemplate), typed | {"approved": "0", "approved.0.config": "wa"})
    owner.save(url, {"content.0.value.footer": "Acme"})
    (approval,) = tenant.get("whatsapp-templates/shipped").expect(200)["approvals"]
    assert (approval["status"], approval["by_hand"]) == ("approved", True)
    step = {"channel": "whatsapp", "whatsapp_template": "shipped", "parameters.body": "0"}
    step |= {"parameters.body.0.name": "1", "parameters.body.0.value": "{{ data.order }}"}
    owner.save(add(Rule), {"key": "r"} | {f"steps.0.{name}": v for name, v in step.items()})
    (stored,) = tenant.get("rules/r").expect(200)["steps"]
    assert stored["parameters"] == {"body": {"1": "{{ data.order }}"}}


def test_templates_are_imported_from_a_configs_account(owner, tenant, settings):
    settings.TIDINGS_WHATSAPP_POLL_SECONDS = 0.3
    with vendors()["whatsapp", "meta"]() as meta:
        tenant.config("whatsapp", "meta", meta.settings())
        tenant.post("whatsapp-templates", SHIPPED).expect(201)
        approve(tenant, meta)
        WhatsAppTemplate.objects.all().delete()
        page = owner.submit(url_of(ChannelConfig, ChannelConfig.objects.get().pk, "sync"))
    (imported,) = tenant.list("whatsapp-templates")
    assert imported["key"] in page.text
