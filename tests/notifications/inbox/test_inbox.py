from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from notifications.inbox import items
from notifications.models import Event, Notification
from tests.fixtures import work_until
from tests.tenants.helpers import member, recipient

INBOX = "recipients/ada/inbox"


@pytest.fixture
def ada(tenant):
    return recipient(tenant, "ada")


def notify(tenant, *subjects, to="ada", **options):
    for subject in subjects:
        tenant.send("in_app", [to], content={"subject": subject, "text": "Text"}, **options)
    return tenant.settle()


def shown(client, query=""):
    return [item["subject"] for item in client.list(f"{INBOX}?{query}")]


def ids(client):
    return {item["subject"]: item["id"] for item in client.list(INBOX)}


def mark(client, how, **which):
    answer = client.post(f"{INBOX}/{how}", which).expect(200)
    return answer["changed"], answer["unread_count"]


def test_an_inbox_holds_what_was_delivered_in_app_and_nothing_else(tenant, ada):
    tenant.config("email")
    tenant.template("shipped", subject="Order {{ data.n }}", text="On its way", url="/orders/7")
    tenant.rule({"channel": "in_app", "template": "shipped"}, event_type="a", category="orders")
    tenant.rule("email", event_type="b")
    event = tenant.event("a", source="shop", data={"n": 7}, to=["ada"])
    tenant.event("b", to=[{"id": "ada", "email": "ada@example.com"}])
    tenant.event("a", data={}, to=["ada"])
    tenant.event("a", data={"n": 8}, to=[{"id": "bob"}])
    tenant.settle()

    page = ada.get(INBOX).expect(200)
    (item,) = page.pop("results")
    assert page == {"next": None, "unread_count": 1}
    assert item.pop("created_at").endswith("Z")
    assert item == {
        **{"id": tenant.delivery(event=event)["notification"], "event": event, "type": "a"},
        **{"source": "shop", "category": "orders", "subject": "Order 7", "text": "On its way"},
        **{"url": "/orders/7", "read": False, "read_at": None, "archived": False},
    }


def test_marks_move_notifications_and_keep_the_count(tenant, ada):
    notify(tenant, "a", "b", "c")
    a, b, c = (ids(ada)[subject] for subject in "abc")
    assert mark(ada, "read", ids=[a, a]) == (1, 2)
    assert mark(ada, "read", ids=[a]) == (0, 2)
    read_at = Notification.objects.get(pk=a).read_at
    assert (shown(ada, "read=true"), shown(ada, "read=false")) == (["a"], ["c", "b"])
    assert mark(ada, "archive", ids=[a, b]) == (2, 1)
    assert (shown(ada), shown(ada, "archived=true")) == (["c"], ["b", "a"])
    assert shown(ada, "archived=true&read=false") == []
    assert mark(ada, "unarchive", all=True) == (2, 1)
    assert read_at and Notification.objects.get(pk=a).read_at == read_at
    assert mark(ada, "unread", ids=[a, c]) == (1, 2)
    assert Notification.objects.get(pk=a).read_at is None
    assert ada.get(f"{INBOX}/unread-count").expect(200) == {"unread_count": 2}


def test_marking_all_reaches_past_one_chunk(tenant, ada, monkeypatch):
    monkeypatch.setattr(items, "BATCH_SIZE", 2)
    notify(tenant, *"abcde")
    assert mark(ada, "read", all=True) == (5, 0)
    assert not Notification.objects.filter(read_at=None).exists()


def test_pages_merge_read_and_unread_and_keep_their_filter(tenant, ada):
    notify(tenant, "a", "b", "c", category="x")
    notify(tenant, "d", category="y")
    mark(ada, "read", ids=[ids(ada)["b"]])
    first = ada.get(f"{INBOX}?limit=2&category=x").expect(200)
    second = ada.get(f"{INBOX}?{first['next'].partition('?')[2]}").expect(200)
    assert [item["subject"] for item in first["results"] + second["results"]] == ["c", "b", "a"]
    assert (second["next"], second["unread_count"]) == (None, 3)


def test_the_category_filter_ignores_case_and_items_keep_their_spelling(tenant, ada):
    for category in ("été", "autumn", "ÉTÉ", "Été"):
        notify(tenant, category, category=category)

    found = ada.list(f"{INBOX}?category=%C3%A9t%C3%89")

    assert [item["category"] for item in found] == ["Été", "ÉTÉ", "été"]
    assert shown(ada, "category=winter") == []


def test_a_delayed_message_arrives_on_top_despite_its_old_id(tenant, ada):
    later = (timezone.now() + timedelta(seconds=1)).isoformat()
    tenant.send("in_app", ["ada"], content={"subject": "late"}, send_at=later)
    tenant.send("in_app", ["ada"], content={"subject": "prompt"})
    work_until(lambda: len(shown(ada)) == 2)
    assert shown(ada) == ["late", "prompt"]
    assert ids(ada)["late"] < ids(ada)["prompt"]


def test_a_replay_returns_to_the_top_and_counts_once(tenant, ada):
    first, _ = notify(tenant, "a", "b")
    for _ in range(2):
        assert tenant.post(f"deliveries/{first['id']}/replay").status < 300
        tenant.settle()
        assert shown(ada, "read=false") == ["a", "b"]
        assert mark(ada, "archive", ids=[first["notification"]]) == (1, 1)


def test_a_recipient_that_is_made_again_has_an_empty_inbox(tenant, ada):
    notify(tenant, "old")
    old = ids(ada)["old"]
    tenant.delete("recipients/ada").expect(204)
    tenant.get(INBOX).expect(404)
    ada = recipient(tenant, "ada")
    assert ada.get(INBOX).expect(200) == {"results": [], "next": None, "unread_count": 0}
    notify(tenant, "new")
    assert (shown(ada), mark(ada, "read", ids=[old])) == (["new"], (0, 1))


def test_deleting_old_notifications_keeps_the_count_right(tenant, ada):
    notify(tenant, "a", "b", "c")
    mark(ada, "read", ids=[ids(ada)["a"]])
    old = Notification.objects.exclude(pk=ids(ada)["c"])
    with transaction.atomic():
        items.subtract_unread(old[0].tenant_id, old)
        Event.objects.filter(pk__in=old.values("event")).delete()
    assert (shown(ada), ada.get(INBOX).json()["unread_count"]) == (["c"], 1)


def test_a_recipient_reaches_only_their_own_inbox(tenant, ada):
    notify(tenant, "a")
    bob = recipient(tenant, "bob")
    bob.get(INBOX).expect(404)
    bob.post(f"{INBOX}/read", {"all": True}).expect(404)
    bob.post("recipients/bob/inbox/read", {"ids": [ids(ada)["a"]]}).expect(200)
    assert shown(ada, "read=false") == ["a"]


def test_a_viewer_marks_their_own_inbox_but_not_another(tenant, ada):
    viewer = member(tenant, "viewer")
    own = f"recipients/{viewer.recipient}/inbox"
    assert viewer.list(own) == []
    notify(tenant, "a", to={"members": True})
    assert viewer.post(f"{own}/read", {"all": True}).expect(200)["changed"] == 1
    viewer.post(f"{INBOX}/read", {"all": True}).expect(403)


def test_bad_input_is_named(ada):
    for query in ("red=true", "read=maybe", "cursor=x", f"cursor={10**30}", "category=%00"):
        (error,) = ada.get(f"{INBOX}?{query}").expect(400)["errors"]
        assert error["field"] == query.partition("=")[0]
    for body in ({}, {"all": False}, {"all": True, "ids": []}, {"ids": ["x"]}, {"id": []}):
        ada.post(f"{INBOX}/read", body).expect(400)
