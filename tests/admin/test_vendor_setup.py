"""A source's, config's or WhatsApp template's page says what to do next, and whether it worked."""

import re
from base64 import b64encode
from datetime import timedelta
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppTemplate, calls
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from notifications.models import Source
from tenants.admin.display import url_of
from tenants.models import Tenant
from tests.admin.browsing import member_of
from tests.notifications.intake.test_sources import BODY, NEW, SECRET, SIGN

POSTMARK = {"server_token": "token", "from_email": "shop@example.com"}
META = {"access_token": "token", "phone_number_id": "1", "waba_id": "2", "verify_token": "chosen"}


@pytest.fixture
def editor(tenant):
    return member_of("acme", "editor")


def page_of(browser, model):
    return browser.get(url_of(model, model.objects.get().pk))


def copyable(page):
    return [unescape(text) for text in re.findall(r'"t-copy"><pre>(.*?)</pre>', page.source)]


def ingest(kind, **signing):
    headers = SIGN[kind](**signing)
    return Client().post("/webhooks/acme/ingest/s", BODY, "application/json", headers=headers)


def call_back(url):
    """Posts as a vendor that was given this URL."""
    parts, body = urlsplit(url), {"RecordType": "Open", "MessageID": "1"}
    login = b64encode(f"{parts.username}:{parts.password}".encode()).decode()
    headers = {"Authorization": f"Basic {login}"} if parts.username else {}
    return Client().post(parts.path, body, "application/json", headers=headers).status_code


def updates_during(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return [query["sql"] for query in queries if query["sql"].startswith("UPDATE")]


@pytest.mark.parametrize("kind", SIGN)
def test_a_sources_page_follows_its_calls(editor, kind):
    url = editor.save(url_of(Source, page="add"), {"key": "s", "kind": kind, "secret": SECRET})
    page, version = editor.get(url), Tenant.objects.get().version
    assert "none yet" in page.text and "Set-up steps" not in page.text
    assert copyable(page)[0].endswith("/webhooks/acme/ingest/s")

    assert ingest(kind, secret=NEW).status_code == 401
    page = editor.get(url)
    assert "none yet" in page.text and "is not a signature of this request" in page.text

    assert ingest(kind).status_code == 202
    page = editor.get(url)
    assert 'good">received' in page.text and "Set-up steps" in page.text
    assert "refused call" not in page.text
    assert Tenant.objects.get().version == version


def test_only_the_first_call_and_one_refusal_a_minute_are_written(editor, tenant, monkeypatch):
    tenant.post("sources", {"key": "s", "kind": "stripe", "secret": SECRET}).expect(201)
    assert len(updates_during(lambda: [ingest("stripe") for _ in range(3)])) == 1
    first_call_at = Source.objects.get().first_call_at
    assert len(updates_during(lambda: [ingest("stripe", secret=NEW) for _ in range(3)])) == 1
    monkeypatch.setattr(calls, "REFUSAL_INTERVAL", timedelta(0))
    ingest("stripe", age=1000)
    tenant.patch("sources/s", {"overlap": 0}).expect(200)
    assert updates_during(lambda: ingest("stripe")) == []
    assert Source.objects.get().first_call_at == first_call_at
    assert "time is not within 300 seconds" in page_of(editor, Source).text


@pytest.mark.parametrize("kind", ["github", "standard"])
def test_a_blank_secret_is_generated_and_shown_once(editor, kind):
    (secret,) = editor.submit(url_of(Source, page="add"), {"key": "s", "kind": kind}).shown_once
    assert ingest(kind, secret=secret).status_code == 202
    assert secret not in page_of(editor, Source).text


def test_a_stripe_source_is_added_before_stripe_gives_its_secret(editor):
    url = editor.save(url_of(Source, page="add"), {"key": "s", "kind": "stripe"})
    assert ingest("stripe", secret="").status_code == 401
    editor.save(url, {"secret": SECRET})
    assert ingest("stripe").status_code == 202
    add_rule = re.search(r'href="([^"]*)">a rule', editor.get(url).text)[1]
    assert editor.get(add_rule).fields["source"] == ["s"]


def test_an_email_providers_url_has_its_secret_only_once(editor):
    typed = {"key": "mail"} | {f"settings.{name}": value for name, value in POSTMARK.items()}
    added = editor.submit(url_of(ChannelConfig, page="add", kind="email:postmark"), typed)
    secret, url = added.shown_once
    page, bare_url = page_of(editor, ChannelConfig), ChannelConfig.objects.get().callback_url
    assert secret not in page.text and "In Postmark" in page.text
    assert copyable(page) == [url.replace(secret, "CALLBACK_SECRET")]

    assert call_back(bare_url) == 401
    assert "The callback secret is wrong." in page_of(editor, ChannelConfig).text
    version = Tenant.objects.get().version
    assert call_back(url) == 200
    # A vendor may make every call without credentials first.
    assert updates_during(lambda: (call_back(bare_url), call_back(url))) == []
    page = page_of(editor, ChannelConfig)
    assert 'good">received' in page.text and "refused call" not in page.text
    assert Tenant.objects.get().version == version

    lost = {"settings.callback_secret:remove": "on"}
    _, new_url = editor.submit(
        url_of(ChannelConfig, ChannelConfig.objects.get().pk), lost
    ).shown_once
    assert (call_back(url), call_back(new_url)) == (401, 200)
    assert "refused call" in page_of(editor, ChannelConfig).text


def test_every_provider_with_callbacks_has_steps_of_its_own():
    with_callbacks = {kind for kind, each in providers().items() if each.has_callbacks()}
    assert ("email", "ses") in with_callbacks
    assert with_callbacks == {
        kind for kind, each in providers().items() if each.setup_steps != Provider.setup_steps
    }


def test_a_provider_without_receipts_shows_no_url(editor, tenant):
    tenant.config("email")
    assert "/callbacks/" not in page_of(editor, ChannelConfig).text


def test_a_url_that_no_vendor_can_reach_is_pointed_out(editor, tenant, settings):
    tenant.config("email", "postmark", POSTMARK)
    for url, is_local in (("http://localhost:8000", True), ("https://t.example.com", False)):
        settings.TIDINGS_PUBLIC_URL = url
        assert ("cannot reach the URL" in page_of(editor, ChannelConfig).text) == is_local


def test_a_whatsapp_templates_steps_follow_its_configs_and_approvals(editor, tenant, receiver):
    tenant.post("whatsapp-templates", {"key": "w", "content": {"en": {"body": "Hi"}}}).expect(201)
    assert "Add a WhatsApp config" in page_of(editor, WhatsAppTemplate).text
    config = tenant.config("whatsapp", "meta", META | {"base_url": receiver.url})
    page = page_of(editor, WhatsAppTemplate)
    assert "Add a WhatsApp config" not in page.text and "Tidings submits it" in page.text
    assert copyable(page) == [config["callback_url"]]

    check = {"hub.mode": "subscribe", "hub.verify_token": "chosen", "hub.challenge": "7"}
    assert Client().get(urlsplit(config["callback_url"]).path, check).content == b"7"
    rows = {"template": WhatsAppTemplate.objects.get(), "config": ChannelConfig.objects.get()}
    WhatsAppApproval.objects.create(**rows, language="en", status="rejected")
    page = page_of(editor, WhatsAppTemplate)
    assert "WhatsApp rejected it" in page.text and "Tidings submits it" not in page.text
    assert 'good">received' in page.text


def test_a_whatsapp_template_hides_the_url_of_a_shared_config(editor, tenant, operator, receiver):
    shared = {"key": "wa", "channel": "whatsapp", "provider": "meta", "granted_to": ["acme"]}
    shared["settings"] = META | {"base_url": receiver.url}
    operator.post("shared/channel-configs", shared).expect(201)
    tenant.post("whatsapp-templates", {"key": "w", "content": {"en": {"body": "Hi"}}}).expect(201)
    page = page_of(editor, WhatsAppTemplate)
    assert "/callbacks/" not in page.text and "Add a WhatsApp config" not in page.text
