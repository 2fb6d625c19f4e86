import random
import threading
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode, urlsplit
from uuid import UUID

import pytest
from django.db import connection, transaction

from notifications import tasks
from notifications.models import Notification, SearchBlock, SearchEntry, SearchNote
from notifications.search import blocks, indexing, lookup
from notifications.search.find import build_search
from notifications.search.indexing import remove_from_index
from tests.fixtures import work

ADA = {"id": "ada", "email": "Ada.L@example.com", "phone": "+14155550123"}


@pytest.fixture(params=["loose", "recent blocks", "full-text index"])
def storage_tier(request, monkeypatch):
    """Each place where an entry may be found, reached with only a few notifications."""
    if request.param != "loose":
        monkeypatch.setattr(blocks, "MAX_UNSEALED", 1)
        monkeypatch.setattr(blocks, "MAX_BLOCK_ENTRIES", 3)
    if request.param == "full-text index":
        monkeypatch.setattr(lookup, "SCAN_BATCH_SIZES", ())
        monkeypatch.setattr(lookup, "LOOKUP_BATCH_SIZE", 2)


def send_text(tenant, text, channel="in_app", to=ADA, subject="Note", **fields):
    return tenant.send(channel, [to], content={"subject": subject, "text": text}, **fields)


def found(tenant, q, **filters):
    rows = tenant.list("notifications/search?" + urlencode({"q": q, **filters}))
    return [row["event"] for row in rows]


def listed(tenant, **filters):
    return [row["event"] for row in tenant.list("notifications?" + urlencode(filters))]


def stored_text():
    return " ".join(
        [
            *SearchEntry.objects.values_list("words", flat=True),
            *SearchBlock.objects.values_list("terms", flat=True),
        ]
    )


LONG_WORD = "x" * 3000
CASES = {
    "Your order ORD-1042 has shipped": (
        ["SHIPPED order", '"has shipped"', "“has shipped”", "ord-1042", "#1042", '"has shipped'],
        ['"shipped has"', "104", "ship", "shipped parcel", '"note your"'],
    ),
    "Café Straße, İstanbul, Łódź": (["cafe", "CAFE\u0301", "STRASSE", "istanbul", "lodz"], ["caf"]),
    "Ваш ЗАКАЗ отправлен": (["заказ", '"ваш заказ"'], ['"заказ ваш"']),
    "تَمَّ إرسال طلبك ٧٧٨٨": (["تم", "ارسال", "7788"], ["طلب"]),
    "您的订单已发货。ご注文ありがとう 주문이": (
        ["订单", "发", "注文", "ありがとう", "주문"],
        ["单订"],
    ),
    "आपका ऑर्डर भेजा गया 🎉": (["भेजा", "🎉"], ["भज"]),
    f"It's 100% C:\\dir NEAR {LONG_WORD}": (
        ["it's", "100%", "c:\\dir", "NEAR(", "-near*", "!near &", "dir:*"],
        ["%", "_", "'", '""', "*", "near OR cafe", "' | '", "_t1", LONG_WORD[:400]],
    ),
}


def test_words_and_phrases_are_found_in_any_script_and_punctuation_is_only_text(
    tenant, storage_tier
):
    events = {text: send_text(tenant, text) for text in CASES}
    tenant.settle()
    for text, (hits, misses) in CASES.items():
        assert {q: found(tenant, q) for q in hits} == {q: [events[text]] for q in hits}
        assert {q: found(tenant, q) for q in misses} == {q: [] for q in misses}


def test_addresses_are_found_as_people_type_them(tenant, storage_tier):
    tenant.patch("", {"phone_region": "US"}).expect(200)
    tenant.config("email"), tenant.config("sms")
    email, sms = send_text(tenant, "Hi", "email"), send_text(tenant, "Hi", "sms")
    send_text(tenant, "Ada L", "email", {"email": "bob@example.com"})
    tenant.settle()
    assert found(tenant, "ada.l@EXAMPLE.com") == [email]
    assert listed(tenant, address="ADA.L@example.com") == [email]
    for typed in ("+14155550123", "+1 (415) 555-0123", "415.555.0123"):
        assert found(tenant, typed) == [sms]


def test_a_webhook_is_found_by_nested_data_however_large_the_event(tenant, receiver):
    tenant.webhook(receiver), tenant.rule("webhook")
    event = tenant.event(data={"items": [{"name": "blue\nkettle"}], "padding": "pad " * 50_000})
    tenant.settle()
    assert found(tenant, '"blue kettle"') == [event]


def test_a_notification_shows_its_title_metadata_and_deliveries(tenant):
    tenant.config("email")
    tenant.template("shipped", subject="Order {{ data.order }}", text="On its way")
    steps = [{"channel": channel, "template": "shipped"} for channel in ("email", "sms")]
    tenant.rule(*steps, key="ship", category="orders")
    data = {"order": 1042, "gift": True, "items": [1]}
    event = tenant.event("order.shipped", source="shop", data=data, to=[ADA])
    deliveries = tenant.settle()
    (row,) = tenant.list("notifications")
    assert row == tenant.get(f"notifications/{row['id']}").expect(200)
    assert (row["event"], row["type"], row["rule"]) == (event, "order.shipped", "ship")
    assert row["title"] == "Order 1042"
    assert row["metadata"] == {
        "addresses": [delivery["address"] for delivery in deliveries],
        "title": "Order 1042",
        "templates": ["shipped"],
        "source": "shop",
        "data": {"order": 1042, "gift": True},
    }
    assert [(d["id"], d["status"]) for d in row["deliveries"]] == [
        (d["id"], d["status"]) for d in deliveries
    ]


def test_each_filter_selects_exactly(tenant, storage_tier):
    tenant.template("plain", text="Hello")
    tenant.rule({"channel": "in_app", "template": "plain"}, event_type="a.b", category="Orders")
    tenant.rule("in_app", "sms", event_type="a.b.c")
    first = tenant.event("a.b", source="shop", data={"order": 7, "gift": True}, to=[ADA])
    tenant.settle()
    between = datetime.now(UTC).isoformat()
    second = tenant.event("a.b.c", data={"order": 70, "n": 7}, to=[{**ADA, "id": "bob"}])
    tenant.settle()
    for filters, expected in [
        ({}, [second, first]),
        ({"recipient": "ada"}, [first]),
        ({"type": "a.b"}, [first]),
        ({"source": "shop"}, [first]),
        ({"category": "orders"}, [first]),
        ({"category": "ORDERS"}, [first]),
        ({"template": "plain"}, [first]),
        ({"channel": "sms"}, [second]),
        ({"status": "delivered"}, [second, first]),
        ({"status": "failed"}, [second]),
        ({"status": "failed", "channel": "in_app"}, []),
        ({"data.order": "7", "data.gift": "true"}, [first]),
        ({"data.order": "7", "recipient": "bob"}, []),
        ({"since": between}, [second]),
        ({"until": between, "channel": "in_app"}, [first]),
        ({"until": "2001-01-01T00:00:00Z"}, []),
    ]:
        assert listed(tenant, **filters) == expected, filters
    assert found(tenant, "7", status="failed") == [second]


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("notifications?colour=red", "colour"),
        ("notifications?status=lost", "status"),
        ("notifications?cursor=x", "cursor"),
        ("notifications/search", "q"),
        ("notifications/search?q=" + "a" * 501, "q"),
    ],
)
def test_a_bad_request_names_its_field(tenant, path, field):
    assert [error["field"] for error in tenant.get(path).expect(400)["errors"]] == [field]


def test_pages_hold_every_match_once_newest_first(tenant, storage_tier):
    chance = random.Random(1)
    tenant.rule("in_app", "sms", event_type="two"), tenant.rule("in_app", event_type="one")
    batch = [
        {"type": chance.choice(["one", "two"]), "data": {"is": chance.choice(["red", "blue"])}}
        for _ in range(90)
    ]
    made = tenant.post("events/batch", {"events": [{**e, "to": [ADA]} for e in batch]}).expect(202)
    sent = {event["id"]: asked for event, asked in zip(made["events"], batch, strict=True)}
    tenant.settle()
    red = [event for event in listed(tenant) if sent[event]["data"]["is"] == "red"]
    failed = [event for event in red if sent[event]["type"] == "two"]
    assert len(red) > len(failed) > 8
    for query, expected in {"q=red": red, "q=red&status=failed": failed}.items():
        path, seen = f"notifications/search?{query}&limit=4", []
        while path:
            page = tenant.get(path).expect(200)
            seen += [row["event"] for row in page["results"]]
            path = page["next"] and "{0.path}?{0.query}".format(urlsplit(page["next"]))
        assert seen == expected


def test_another_tenants_notifications_are_never_found(tenant, new_tenant, storage_tier):
    other = new_tenant()
    mine, theirs = send_text(tenant, "shared word"), send_text(other, "shared secret")
    tenant.settle(), other.settle()
    assert (found(other, "shared"), found(tenant, "shared")) == ([theirs], [mine])
    assert found(tenant, "secret") == []
    assert listed(tenant, status="delivered") == listed(tenant, recipient="ada") == [mine]
    tenant.get(f"notifications/{other.list('notifications')[0]['id']}").expect(404)


def test_a_sensitive_events_data_and_content_are_neither_indexed_nor_shown(tenant, storage_tier):
    tenant.config("sms")
    data = {"code": "zebra"}
    event = send_text(
        tenant, "Your code is zebra", "sms", subject="zebra", data=data, sensitive=True
    )
    work()  # Without the tick that erases it.
    assert found(tenant, ADA["phone"]) == [event]
    assert listed(tenant, **{"data.code": "zebra"}) == []
    assert "zebra" not in stored_text() + str(tenant.list("notifications"))


def test_what_is_skipped_scheduled_or_cancelled_is_found_too(tenant):
    later = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    skipped = send_text(tenant, "Hi", "sms", {"id": "nophone"}, data={"order": 5})
    scheduled = send_text(tenant, "Hi", data={"order": 5}, send_at=later)
    work()
    assert found(tenant, "5") == [scheduled, skipped]
    tenant.post(f"events/{scheduled}/cancel").expect(200)
    assert found(tenant, "5", status="cancelled") == [scheduled]


def test_every_notification_in_a_digest_is_listed_with_it(tenant):
    tenant.config("email")
    step = {"channel": "email", "digest": {"window": 1}}
    tenant.rule(step, event_type="now"), tenant.rule({**step, "delay": 600}, event_type="later")
    first, second = tenant.events(2, "now", to=[ADA])
    (digest,) = tenant.settle()
    later = tenant.event("later", to=[ADA])
    work()
    shown = [
        [(d["id"], d["channel"], d["status"]) for d in row["deliveries"]]
        for row in tenant.list("notifications")
    ]
    sent = [(digest["id"], "email", digest["status"])]
    assert shown == [[(None, "email", "pending")], sent, sent]
    assert listed(tenant, status=digest["status"]) == [second, first]
    assert listed(tenant, status="pending") == [later]


def test_a_replay_makes_its_words_findable_and_leaves_its_neighbours(tenant, storage_tier):
    failed, neighbour = send_text(tenant, "second try", "sms"), send_text(tenant, "first try")
    tenant.settle()
    assert found(tenant, "try") == [neighbour]
    tenant.config("sms")
    tenant.post("deliveries/replay", {}).expect(200)
    tenant.settle()
    assert found(tenant, "try") == [neighbour, failed]


def test_removing_a_notification_from_the_index_removes_only_its_words(tenant, storage_tier):
    gone, stays = send_text(tenant, "private matter"), send_text(tenant, "public matter")
    tenant.settle(), tasks.index_notifications()
    assert "private" in stored_text()
    row = Notification.objects.get(event=gone)
    indexing.queue_changed([(row.tenant_id, row.pk)])
    with transaction.atomic():
        remove_from_index([row.pk])
        row.delete()
    tasks.index_notifications()
    assert "private" not in stored_text()
    assert [match.event_id for match in build_search(row.tenant_id, "matter").page(9)] == [
        UUID(stays)
    ]


def test_an_indexer_that_dies_loses_nothing(tenant, monkeypatch):
    event = send_text(tenant, "survivor")
    tenant.settle()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(blocks, "replace", lambda *_: 1 / 0)
        tasks.index_notifications()
    assert found(tenant, "survivor") == [event]


def test_workers_that_index_at_once_index_everything_once(tenant, monkeypatch):
    monkeypatch.setattr(indexing, "BATCH_SIZE", 50)
    monkeypatch.setattr(indexing, "MAX_IDS_PER_NOTE", 25)
    monkeypatch.setattr(indexing, "INDEX_DELAY", timedelta())
    tenant.rule("in_app")
    tenant.events(300, to=[ADA])
    tenant.settle()

    def index():
        tasks.index_notifications()
        connection.close()

    workers = [threading.Thread(target=index) for _ in range(3)]
    [worker.start() for worker in workers], [worker.join() for worker in workers]
    assert not SearchNote.objects.exists()
    assert SearchBlock.objects.exists()
    assert found(tenant, "happened") == listed(tenant)
    assert SearchEntry.objects.count() == 300
