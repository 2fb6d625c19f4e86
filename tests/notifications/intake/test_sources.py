import hmac
import io
import json
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone
from standardwebhooks import Webhook

from notifications.intake.source_webhooks import redeliverable_keys
from notifications.models import Event, IdempotencyKey, Source

pytestmark = pytest.mark.django_db

SECRET = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"
NEW = "whsec_YWJjZGVmZ2hpamtsbW5vcHFyc3R1dnd4"
BODY = b'{"id": "evt_1", "type": "invoice.paid", "action": "opened", "total": 19.90}'


def hex_hmac(secret, signed):
    return hmac.digest(secret.encode(), signed, "sha256").hex()


def github(body=BODY, secret=SECRET, event="pull_request"):
    return {
        "X-Hub-Signature-256": f"sha256={hex_hmac(secret, body)}",
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": "evt_1",
    }


def stripe(body=BODY, secret=SECRET, age=0):
    at = int(time.time()) - age
    return {"Stripe-Signature": f"t={at},v1=00,v1={hex_hmac(secret, b'%d.' % at + body)},v0=00"}


def standard(body=BODY, secret=SECRET, age=0):
    at = int(time.time()) - age
    signature = Webhook(secret).sign("evt_1", datetime.fromtimestamp(at, UTC), body.decode())
    return {
        "webhook-id": "evt_1",
        "webhook-timestamp": str(at),
        "webhook-signature": f"v1,AAAA {signature}",
    }


SIGN = {"github": github, "stripe": stripe, "standard": standard}
every_kind = pytest.mark.parametrize("kind", SIGN)


class Shop:
    """A tenant with a source of each kind, named for it."""

    def __init__(self, slug):
        call_command("create_tenant", slug, stdout=(printed := io.StringIO()))
        key = json.loads(printed.getvalue())["api_key"]
        self.slug, self.client = slug, Client(headers={"Authorization": f"Bearer {key}"})
        for kind in SIGN:
            source = {"key": kind, "kind": kind, "secret": SECRET}
            assert self.api("post", "sources", source).status_code == 201

    def api(self, method, path, data=None, **options):
        url = f"/api/v1/tenants/{self.slug}/{path}"
        return self.client.generic(
            method.upper(), url, json.dumps(data), "application/json", **options
        )

    def hook(self, key, headers, body=BODY, content_type="application/json"):
        url = f"/webhooks/{self.slug}/ingest/{key}"
        return Client().post(url, body, content_type, headers=headers)

    def accepts(self, kind):
        return [
            s for s in (SECRET, NEW) if self.hook(kind, SIGN[kind](secret=s)).status_code == 202
        ]


@pytest.fixture
def shop():
    return Shop("shop")


def stored(response):
    assert response.status_code == 202, response.content
    return Event.objects.get(pk=response.json()["id"])


def rejection(response):
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize(
    ("kind", "event_type"),
    [("github", "pull_request.opened"), ("stripe", "invoice.paid"), ("standard", "invoice.paid")],
)
def test_a_signed_webhook_becomes_an_event_of_its_source(shop, kind, event_type):
    event = stored(shop.hook(kind, SIGN[kind]()))

    assert (event.type, event.source, event.entrance) == (event_type, kind, "ingest")
    assert event.data == BODY.decode()


@every_kind
def test_a_wrong_or_missing_signature_stores_nothing(shop, kind):
    garbled = dict.fromkeys(SIGN[kind](), "t=é,v1=é")
    for headers in (SIGN[kind](secret=NEW), SIGN[kind](BODY + b" "), garbled, {}):
        assert rejection(shop.hook(kind, headers)) == (401, "bad_signature")

    assert not Event.objects.exists()


@pytest.mark.parametrize("kind", ["stripe", "standard"])
def test_a_signature_is_good_for_five_minutes_either_way(shop, kind):
    for age in (330, -330):
        assert rejection(shop.hook(kind, SIGN[kind](age=age))) == (401, "stale_signature")

    assert shop.hook(kind, SIGN[kind](age=270)).status_code == 202


@every_kind
def test_a_redelivery_gets_the_first_response_even_if_its_body_differs(shop, kind):
    again = BODY.replace(b"19.90", b"20")
    first = stored(shop.hook(kind, SIGN[kind]()))

    assert stored(shop.hook(kind, SIGN[kind](again), again)) == first
    assert Event.objects.count() == 1


def test_one_id_is_a_different_event_for_each_source_tenant_and_producer(shop):
    for tenant in (shop, Shop("other")):
        for kind, sign in SIGN.items():
            stored(tenant.hook(kind, sign()))
    taken = IdempotencyKey.objects.first().key

    def produce(key):
        return shop.api("post", "events", {"type": "a"}, headers={"Idempotency-Key": key})

    assert produce(taken).status_code == 400
    stored(produce("evt_1"))
    assert Event.objects.count() == 7


def test_only_a_sources_ids_are_spared_from_pruning_and_for_a_week(shop):
    stored(shop.hook("stripe", stripe()))
    stored(shop.api("post", "events", {"type": "a"}, headers={"Idempotency-Key": "mine"}))

    for days, spared in ((6, 1), (8, 0)):
        IdempotencyKey.objects.update(created_at=timezone.now() - timedelta(days=days))
        assert IdempotencyKey.objects.filter(redeliverable_keys()).count() == spared


def test_githubs_form_encoding_and_ping_are_understood(shop):
    payload = '{"zen": "a + b & 100% é", "hook_id": 1}'
    body = urlencode({"payload": payload}).encode()

    event = stored(
        shop.hook("github", github(body, event="ping"), body, "application/x-www-form-urlencoded")
    )

    assert (event.type, event.data) == ("ping", payload)


def test_a_standard_webhook_needs_no_type(shop):
    assert stored(shop.hook("standard", standard(b"[1]"), b"[1]")).type == "webhook"


@pytest.mark.parametrize(
    ("body", "named"),
    [(b'{"type": "a"}', b'"id"'), (b'{"id": "1", "type": 2}', b'"type"'), (b"{", b"invalid_json")],
)
def test_an_unreadable_webhook_is_refused_with_the_cause(shop, body, named):
    response = shop.hook("stripe", stripe(body), body)

    assert response.status_code == 400
    assert named in response.content


def test_a_deleted_source_accepts_no_webhooks(shop):
    stored(shop.hook("github", github()))

    assert shop.api("delete", "sources/github").status_code == 204
    assert shop.hook("github", github()).status_code == 404


@every_kind
def test_the_old_secret_works_for_a_day_after_a_rotation(shop, kind, monkeypatch):
    assert shop.accepts(kind) == [SECRET]

    for _ in range(2):
        shown = shop.api("patch", f"sources/{kind}", {"secret": NEW}).json()

    until = datetime.fromisoformat(shown["previous_secret_until"])
    assert timedelta(hours=23) < until - timezone.now() <= timedelta(days=1)
    assert shop.accepts(kind) == [SECRET, NEW]
    monkeypatch.setattr(timezone, "now", lambda: until)
    assert shop.accepts(kind) == [NEW]


@pytest.mark.parametrize(
    "patches", [[{"secret": NEW, "overlap": 0}], [{"secret": NEW}, {"overlap": 0}]]
)
def test_an_overlap_can_be_ended_early_and_not_revived(shop, patches):
    for patch in patches:
        assert shop.api("patch", "sources/github", patch).status_code == 200

    assert shop.api("patch", "sources/github", {"overlap": 60}).status_code == 400
    assert shop.accepts("github") == [NEW]


def test_secrets_are_neither_shown_nor_stored_in_the_clear(shop):
    patched = shop.api("patch", "sources/github", {"secret": NEW})
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {Source._meta.db_table}")
        seen = f"{cursor.fetchall()} {patched.content} {shop.api('get', 'sources').content}"

    assert patched.json()["ingest_url"].endswith("/webhooks/shop/ingest/github")
    assert SECRET not in seen
    assert NEW not in seen


@pytest.mark.parametrize(
    ("field", "source"),
    [
        ("secret", {"key": "a", "kind": "standard", "secret": "plain"}),
        ("secret", {"key": "a", "kind": "github", "secret": ""}),
        ("secret", {"key": "a", "kind": "github"}),
        ("kind", {"key": "a", "kind": "gitlab", "secret": "s"}),
        ("key", {"key": "github", "kind": "github", "secret": "s"}),
    ],
)
def test_a_mistake_in_a_source_is_named(shop, field, source):
    response = shop.api("post", "sources", source)

    assert [error["field"] for error in response.json()["errors"]] == [field]


def test_a_standard_source_accepts_the_svix_header_names():
    shop = Shop("svix")
    headers = {name.replace("webhook", "svix"): value for name, value in standard().items()}

    first, repeat = shop.hook("standard", headers), shop.hook("standard", standard())

    assert (first.status_code, first.json()) == (202, repeat.json())
    assert shop.hook("standard", headers | {"svix-id": "evt_2"}).status_code == 401
    # The id that makes a repeat must be the one that was signed.
    assert shop.hook("standard", headers | {"webhook-id": "evt_2"}).json() == first.json()
