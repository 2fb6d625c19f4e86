import json
from importlib import import_module

import pytest
from cryptography.fernet import Fernet
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Value
from django.db.models.functions import Replace

from notifications.models import Attempt, Delivery, Event, SearchEntry
from notifications.search import indexing
from tenants.webhook_urls import redact_url, webhook_address
from tests.fakes.http import Receiver
from tests.harness import TenantClient, wait_until
from tests.upgrades import filling, releases, stored
from tests.upgrades.support import KEYS, SITE

TOKEN = "t0ken-in-the-url"
migration = import_module("notifications.migrations.0005_webhook_addresses")


def add_token_to_urls(install, old, url):
    """Write the rows as 0.2.0 did for such a URL, and suppress it for the tenant `shop`."""
    cipher = Fernet(KEYS["TIDINGS_ENCRYPTION_KEYS"])
    configs = "SELECT id, settings FROM channels_app_channelconfig WHERE channel = 'webhook'"
    for pk, encrypted in stored.query(install, configs):
        settings = json.loads(cipher.decrypt(encrypted)) | {"url": url}
        text = cipher.encrypt(json.dumps(settings).encode()).decode()
        update(install, "channels_app_channelconfig", f"settings = '{text}' WHERE id = {pk}")
    update(install, "notifications_delivery", f"address = '{url}' WHERE channel = 'webhook'")
    update(install, "notifications_attempt", f"request = replace(request, '{old}', '{url}')")
    suppressed = f"channel = 'webhook', address = '{url}' WHERE reason = 'manual'"
    update(install, "notifications_suppression", suppressed)
    update(install, "tenants_tenant", f"test_allow = '{json.dumps([url])}'")
    update(install, "tenants_tenant", "test_mode = true WHERE slug = 'depot'")


def update(install, table, change):
    assert stored.query(install, f"UPDATE {table} SET {change} RETURNING 1")


@pytest.mark.slow
def test_stored_urls_lose_their_tokens_and_keep_their_effect(new_install, vendors):
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = releases.restore("0.2.0", install, vendors)
    add_token_to_urls(install, vendors.hooks.url, f"{vendors.hooks.url}/{TOKEN}")
    if install.postgres:
        install.manage("release", check=True)
    install.start()
    shop, depot = (TenantClient(install.url, **notes["tenants"][s]) for s in ("shop", "depot"))

    filling.wait_for_status(depot, f"deliveries/{notes['in_flight']}", "sent")
    event = filling.route(shop, "hooked")
    wait_until(lambda: shop.list(f"deliveries?event={event}&reason=suppressed"))

    assert [request.path for request in vendors.hooks.requests] == [f"/{TOKEN}"]
    for tenant in (shop, depot):
        paths = [f"deliveries/{row['id']}" for row in tenant.list("deliveries?channel=webhook")]
        for path in (*paths, "suppressions", tenant.prefix.rstrip("/")):
            assert TOKEN not in json.dumps(tenant.get(path).expect(200)), path


def texts():
    """Every stored text in which 0.2.0 could have a webhook's URL."""
    indexing.catch_up(Event.objects.first().tenant_id)
    columns = {
        Delivery: ("address",),
        Attempt: ("request", "reply"),
        Event: ("data",),
        SearchEntry: ("words",),
    }
    return [list(model.objects.order_by("pk").values_list(*c)) for model, c in columns.items()]


@pytest.fixture
def upgraded(tenant, receiver):
    """Stores deliveries as 0.2.0 did. Returns their texts as they are stored today."""
    url = f"{receiver.url}/{TOKEN}"
    tenant.config("webhook", "webhook", {"url": url}, key="hook")
    with Receiver() as subscriber:
        tenant.webhook(subscriber, status_events=["delivery.sent"])
        tenant.rule({"channel": "webhook", "config": "hook"})
        tenant.events(2)
        tenant.settle()
    tenant.patch("", {"test_mode": True}).expect(200)
    tenant.event()
    tenant.settle()
    posted = Attempt.objects.filter(config="hook", provider="webhook")
    posted.update(reply="HTTP 200 OK\nLocation: [redacted]\n\nWelcome, [redacted]")
    today = texts()

    posted.update(reply=f"HTTP 200 OK\nLocation: /{TOKEN}\n\nWelcome, {TOKEN}")
    for model, column in ((Delivery, "address"), (Attempt, "request"), (Event, "data")):
        for shown in (webhook_address(url), redact_url(url)):
            model.objects.update(**{column: Replace(column, Value(shown), Value(url))})
    indexing.queue_changed(Delivery.objects.values_list("tenant", "notification"))
    assert all("t0ken" in str(rows) for rows in texts())
    return today


def migrate():
    state = MigrationLoader(connection).project_state(("notifications", "0005_webhook_addresses"))
    with connection.schema_editor(atomic=migration.Migration.atomic) as editor:
        migration.replace_urls(state.apps, editor)


def test_replies_status_events_and_the_search_index_lose_the_token(upgraded):
    migrate()

    assert texts() == upgraded


def test_an_interrupted_upgrade_keeps_its_batches_and_can_be_run_again(upgraded, monkeypatch):
    monkeypatch.setattr(migration, "BATCH_SIZE", 1)
    updates = []

    def fail_in_the_second_batch(execute, sql, *arguments):
        updates.extend([sql] * sql.startswith("UPDATE notifications_attempt SET reply"))
        if len(updates) == 2:
            raise DatabaseError("The connection was lost.")
        return execute(sql, *arguments)

    with connection.execute_wrapper(fail_in_the_second_batch), pytest.raises(DatabaseError):
        migrate()
    replies = Attempt.objects.filter(config="hook", provider="webhook").order_by("delivery")
    assert [TOKEN in attempt.reply for attempt in replies] == [False, True]

    migrate()
    assert texts() == upgraded
