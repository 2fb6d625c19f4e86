"""A token in a webhook's URL reaches the receiver, and nothing that a viewer reads."""

import json
from importlib import import_module
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from django.apps import apps
from django.db import connection

from channels_app.models import ChannelConfig
from notifications.models import Attempt, Delivery
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fakes.http import Answer
from tests.fixtures import QUICK_RETRY, Api

TOKEN = "t0ken-in-the-url"


def add_hook(tenant, url, key="hook", **fields):
    return tenant.config("webhook", "webhook", {"url": url}, key=key, retry=QUICK_RETRY, **fields)


@pytest.mark.parametrize("rest", [f"/hooks/{TOKEN}", f"?key={TOKEN}", f"/in?a=1&{TOKEN}"])
def test_a_viewer_finds_the_token_nowhere(tenant, receiver, rest):
    add_hook(tenant, receiver.url + rest)
    add_hook(tenant, receiver.url, "status", source="tidings", status_events=["delivery.failed"])
    moved = Answer(308, f"Cannot POST {rest}", {"Location": f"https://example.com{rest}"})
    receiver.script(moved, Answer(410, f"{TOKEN} was revoked"))
    event = tenant.send("webhook")
    tenant.settle()
    reader = Api(tenant.post("api-keys", {"scope": "read"}).expect(201)["key"], tenant.prefix)

    paths = ["deliveries", "suppressions", "channel-configs", "channel-configs/hook"]
    paths += ["notifications", "notifications/search?q=send"]
    paths += [f"{name}/{r['id']}" for name in ("events", "deliveries") for r in reader.list(name)]
    for path in paths:
        assert TOKEN not in json.dumps(reader.get(path).expect(200)), path

    assert TOKEN in f"{receiver.requests[0].path} {receiver.requests[0].query}"
    delivery = tenant.delivery(event=event)
    assert delivery["address"].startswith(f"{receiver.url}/[redacted] (")
    assert delivery["attempts"][0]["request"].startswith(f"POST {receiver.url}/[redacted]\n")
    assert delivery["attempts"][1]["reply"].endswith("[redacted] was revoked")


def test_only_those_who_may_edit_a_config_see_its_whole_url(tenant, receiver):
    url = f"{receiver.url}/{TOKEN}"
    add_hook(tenant, url)
    page = url_of(ChannelConfig, ChannelConfig.objects.get().pk)

    assert tenant.get("channel-configs/hook").expect(200)["settings"]["url"] == url
    assert url in member_of("acme", "editor").get(page).text
    shown = member_of("acme", "viewer").get(page).text
    assert f"{receiver.url}/[redacted]" in shown and TOKEN not in shown
    assert TOKEN not in json.dumps(tenant.post("channel-configs/hook/test", {}).expect(200))


def test_the_words_of_the_path_stay_in_the_recorded_body(tenant, receiver):
    add_hook(tenant, f"{receiver.url}/shipments")
    tenant.send("webhook", data={"shipments": 2})

    tenant.settle()

    assert '{"shipments":2}' in tenant.delivery()["attempts"][0]["request"]


def test_a_suppression_and_test_allow_take_the_url_and_apply_to_it_alone(tenant, receiver):
    urls = {key: f"{receiver.url}/{TOKEN}/{key}" for key in ("allowed", "suppressed", "other")}
    for key, url in urls.items():
        add_hook(tenant, url, key)
    entry = {"channel": "webhook", "address": urls["suppressed"]}
    made = tenant.post("suppressions", entry).expect(201)
    changed = tenant.patch("", {"test_mode": True, "test_allow": [urls["allowed"]]}).expect(200)
    tenant.patch("", {"test_allow": changed["test_allow"]}).expect(200)
    tenant.send("webhook")

    reasons = {row["config"]: row["reason"] for row in tenant.settle()}

    assert reasons == {"allowed": "", "suppressed": "suppressed", "other": "test_mode"}
    assert TOKEN not in json.dumps([made, changed, tenant.delivery(config="other")])


def test_a_suppression_is_found_by_the_url_that_it_was_added_with(tenant, receiver):
    url = f"{receiver.url}/{TOKEN}"
    made = tenant.post("suppressions", {"channel": "webhook", "address": url}).expect(201)

    for address in (url, made["address"]):
        assert tenant.list(f"suppressions?address={quote(address)}") == [made]


def upgrade():
    migration = import_module("notifications.migrations.0005_webhook_addresses")
    migration.replace_urls(apps, SimpleNamespace(connection=connection))


@pytest.mark.parametrize("address", ["https://example.com/later", "hook (0123abcd)"])
def test_the_upgrade_redacts_an_attempt_whose_url_is_not_the_address(tenant, receiver, address):
    """The config's URL changed between attempts, or was too long to be an address."""
    add_hook(tenant, receiver.url)
    tenant.send("webhook")
    tenant.settle()
    Delivery.objects.update(address=address)
    Attempt.objects.update(request=f"POST https://example.com/{TOKEN}\nAccept: */*\n\n{{}}")

    upgrade()

    (attempt,) = tenant.delivery()["attempts"]
    assert attempt["request"] == "POST https://example.com/[redacted]\nAccept: */*\n\n{}"
