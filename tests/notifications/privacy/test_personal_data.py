import base64
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from channels_app.models import ChannelConfig
from notifications import tasks
from notifications.delivery.actions import bulk, changes
from notifications.models import Delivery, Event, Lane, Preferences, Receipt, Recipient
from notifications.search import blocks
from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tenants.writes import Author
from tests.admin.browsing import an_operator, member_of
from tests.fixtures import work
from tests.notifications.privacy.stored import tables_holding
from tests.notifications.uploads import steps as uploads

# The index stores a word without the prefix that it shares with the previous word.
MARK = "xylophonequokka"
KEY, EMAIL = f"id{MARK}", f"mail{MARK}@example.com"
ADA = {"id": KEY, "email": EMAIL, "name": f"name{MARK}"}
BOB = {"id": "bob", "email": "bob@example.com"}


def run_background_tasks():
    work()
    tasks.erase_payloads()
    tasks.index_notifications()


def found(tenant, query):
    return [row["recipient"] for row in tenant.list(f"notifications/search?q={query}")]


@pytest.fixture
def history(tenant, mail_server, receiver, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_UNSEALED", 1)
    tenant.smtp(mail_server)
    tenant.config("push")
    tenant.webhook(receiver, key="hook", status_events=["delivery.sent"])
    tenant.template("hi", subject="Greetings", text="Greetings, {{ recipient.name }}")
    steps = [{"channel": channel, "template": "hi"} for channel in ("email", "in_app", "push")]
    tenant.rule(*steps, {"channel": "webhook", "config": "hook"}, event_type="hi")
    tenant.put(f"recipients/{KEY}", ADA).expect(201)
    an_operator().save(url_of(Recipient, Recipient.objects.get().pk), {"name": f"newname{MARK}"})
    tenant.post(f"recipients/{KEY}/devices", {"token": f"token{MARK}"}).expect(201)
    tenant.post("topics/news/recipients", {"recipients": [KEY]}).expect(200)
    note = {"note": f"note{MARK}"}
    events = {
        "own": tenant.event("hi", to=[KEY], data=note),
        "shared": tenant.event("hi", to=[ADA, BOB], data=note),
        "unmatched": tenant.event("other", to=[ADA], data=note),
        "bobs": tenant.event("hi", to=[BOB], exclude=[KEY], data={"note": "kept"}),
    }
    file = {"filename": "a.txt", "content": base64.b64encode(MARK.encode()).decode()}
    tenant.send("email", [{"email": EMAIL.capitalize()}], attachments=[file])
    tenant.settle()
    sent = Delivery.objects.filter(recipient=KEY, channel="email").first()
    config = ChannelConfig.objects.get(channel="email")
    Receipt.objects.create(config=config, delivery=sent, status="delivered", address=EMAIL)
    uploads.check(tenant, f"id,email\n{KEY},{EMAIL}\nbob,bob@example.com\n")
    run_background_tasks()
    return events


def test_an_export_holds_all_of_theirs_and_nothing_of_anyone_else(tenant, history):
    reply = tenant.get(f"recipients/{KEY}/export")
    export = reply.expect(200)

    assert export["recipient"]["email"] == EMAIL and export["topics"] == ["news"]
    assert export["devices"][0]["token"] == f"token{MARK}"
    assert [row["inbox_state"] for row in export["notifications"]] == ["unread", "unread", None]
    assert len(export["deliveries"]) == 7 and len(export["upload_rows"]) == 1
    assert any(row["receipts"] and row["attempts"] for row in export["deliveries"])
    events = {event["id"]: event for event in export["events"]}
    assert events[history["own"]]["data"] == {"note": f"note{MARK}"}
    assert (events[history["shared"]]["data"], events[history["shared"]]["to"]) == (None, [ADA])
    assert b"bob" not in reply.body and history["bobs"] not in events


def test_an_erased_recipient_is_found_nowhere_in_the_database(tenant, history):
    tenant.rule({"channel": "email", "digest": {"window": 3600}}, event_type="later")
    tenant.event("later", to=[KEY])
    tenant.event("later", to=[KEY], send_at=(timezone.now() + timedelta(days=1)).isoformat())
    work()
    tenant.event("hi", to=[ADA], data={"note": MARK})
    bulk.start(Author("someone", Recipient.objects.first().tenant_id), "replay", {"q": KEY})
    held = {"attachment", "attempt", "event", "receipt", "searchblock", "tenants_auditentry"}
    held |= {"searchtext_data"} if connection.vendor == "sqlite" else set()
    assert tables_holding(MARK) >= held

    done = tenant.post(f"recipients/{KEY}/erase").expect(200)
    tenant.settle()
    run_background_tasks()

    assert (done["notifications"], done["cancelled"]) == (5, 1)
    assert tables_holding(MARK) == set()
    assert AuditEntry.objects.filter(action="erased", subject="(erased)").count() == 1
    assert found(tenant, "greetings") == ["bob", "bob"]
    assert tenant.get(f"events/{history['bobs']}").expect(200)["data"] == {"note": "kept"}
    inbox = tenant.get("recipients/bob/inbox").expect(200)
    assert inbox["unread_count"] == 2 and inbox["results"][1]["subject"] == "Greetings"
    tenant.get(f"recipients/{KEY}/export").expect(404)


def test_the_full_text_index_keeps_no_erased_word(tenant, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_UNSEALED", 1)
    tenant.send("in_app", ["ada"], content={"text": MARK})
    tenant.put("recipients/ada", {}).expect(201)
    tenant.settle()
    assert found(tenant, MARK) == ["ada"] and "searchblock" in tables_holding(MARK)

    tenant.post("recipients/ada/erase").expect(200)

    assert tables_holding(MARK) == set()


def test_a_shared_event_keeps_its_data_until_it_is_sent_to_the_other_recipients(
    tenant, mail_server
):
    tenant.smtp(mail_server)
    tenant.template("news", subject="News", text="About {{ data.about }}")
    tenant.rule({"channel": "email", "template": "news", "delay": 3600})
    event = tenant.event(to=[ADA, BOB], data={"about": "otters"})
    work()

    done = tenant.post(f"recipients/{KEY}/erase").expect(200)
    run_background_tasks()
    assert (done["cancelled"], done["events_waiting"]) == (1, 1)
    assert tables_holding(MARK) == set() and not Event.objects.get().erased

    changes.make_due_now(Delivery.objects.all())
    (sent,) = tenant.settle()
    assert (sent["address"], sent["status"]) == (BOB["email"], "sent")
    assert "About otters" in tenant.delivery()["content"]["text"]
    run_background_tasks()
    assert tenant.get(f"events/{event}").expect(200)["data"] == {}


def test_suppressions_and_rules_are_kept_and_reported(tenant, new_tenant):
    other = new_tenant()
    for each in (tenant, other):
        each.put(f"recipients/{KEY}", ADA).expect(201)
    entry = {"channel": "email", "address": EMAIL, "detail": "Asked by phone"}
    tenant.post("suppressions", entry).expect(201)
    tenant.rule("in_app", key="always", to=[KEY])
    tenant.post(f"recipients/{KEY}/erase", {"dry_run": True}).expect(400)

    done = tenant.post(f"recipients/{KEY}/erase").expect(200)

    assert (done["suppressions_kept"], done["rules"]) == (1, ["always"])
    assert [(s["address"], s["detail"]) for s in tenant.list("suppressions")] == [(EMAIL, "")]
    other.get(f"recipients/{KEY}").expect(200)


def test_the_history_of_a_deleted_recipient_can_be_erased_even_in_flight(tenant):
    tenant.send("in_app", [ADA])
    tenant.settle()
    tenant.delete(f"recipients/{KEY}").expect(204)
    Delivery.objects.update(status="sending", holds_slot=True)
    Lane.objects.update(in_flight=1)

    assert tenant.post(f"recipients/{KEY}/erase").expect(200)["events_erased"] == 1
    assert tables_holding(MARK) == set() and Lane.objects.get().in_flight == 0


def test_erasing_a_prefetched_delivery_frees_no_slot(tenant):
    tenant.send("in_app", [ADA, BOB])
    tenant.settle()
    Delivery.objects.filter(recipient="bob").update(status="sending", holds_slot=True)
    Delivery.objects.filter(recipient=KEY).update(status="sending", holds_slot=False)
    Lane.objects.update(in_flight=1)

    tenant.post(f"recipients/{KEY}/erase").expect(200)

    assert Lane.objects.get().in_flight == 1


def test_an_erased_address_leaves_exclusions_and_the_audit_log(tenant):
    tenant.put(f"recipients/{KEY}", ADA).expect(201)
    tenant.rule("in_app")
    event = tenant.event(to=[BOB], exclude=[EMAIL.capitalize(), "cy"])
    tenant.settle()
    lifted = tenant.post("suppressions", {"channel": "email", "address": EMAIL}).expect(201)
    tenant.delete(f"suppressions/{lifted['id']}").expect(204)
    chosen = Preferences.objects.create(tenant=Recipient.objects.first().tenant, address=EMAIL)
    an_operator().save(url_of(Preferences, chosen.pk), {"email:channels:": "off"})
    assert AuditEntry.objects.filter(subject__contains=EMAIL).count() == 3

    tenant.post(f"recipients/{KEY}/erase").expect(200)

    assert tables_holding(MARK) == {"preferences"}
    assert Event.objects.get(pk=event).options["exclude"] == ["cy"]


def test_an_editor_erases_in_the_admin_and_a_viewer_cannot(tenant):
    tenant.send("in_app", [ADA])
    tenant.settle()
    url = url_of(Recipient, Recipient.objects.get().pk, "erase_data")

    assert member_of("acme", "viewer").post(url).status == 403
    assert "Notifications deleted" in member_of("acme", "editor").submit(url).text
    assert tables_holding(MARK) == set()
    assert AuditEntry.objects.get(action="erased").actor == "editor@acme.example"
