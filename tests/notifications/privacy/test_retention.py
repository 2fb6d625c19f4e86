import base64
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from notifications import models, tasks
from notifications.delivery.actions import changes
from notifications.models import Delivery, Event, Upload
from notifications.privacy import purge, retention
from tests.fixtures import work
from tests.notifications.uploads import steps as uploads

ADA = {"id": "ada", "email": "ada@example.com"}
HISTORY = (
    "Event", "Notification", "Delivery", "Attempt", "Receipt", "Attachment", "DigestEntry",
    "SearchEntry", "Upload",
)  # fmt: skip


@pytest.fixture
def prune_after(tenant, monkeypatch):
    tenant.config("email")
    monkeypatch.setattr(purge, "BATCH_SIZE", 2)
    monkeypatch.setattr(retention, "PAUSE_SECONDS", 0)

    def prune(days):
        later = SimpleNamespace(now=lambda: timezone.now() + timedelta(days=days))
        monkeypatch.setattr(retention, "timezone", later)
        tasks.prune()
        return {str(pk) for pk in Event.objects.values_list("pk", flat=True)}

    return prune


def present():
    return {name for name in HISTORY if getattr(models, name).objects.exists()}


def test_history_is_kept_until_a_period_is_set_and_has_passed(tenant, new_tenant, prune_after):
    tenant.rule("in_app", {"channel": "email", "digest": {"window": 3600}})
    tenant.events(3, to=[ADA, {"id": "bob"}, {"id": "cy"}])
    file = {"filename": "a.txt", "content": base64.b64encode(b"a").decode()}
    tenant.send("email", [ADA], attachments=[file])
    work()
    changes.make_due_now(Delivery.objects.all())
    tenant.settle()
    models.Receipt.objects.create(delivery=Delivery.objects.first(), status="delivered")
    uploads.run(tenant, "id,name\ndee,Dee\n")
    tasks.index_notifications()

    assert len(prune_after(9999)) == 4
    tenant.patch("", {"retention_days": 0}).expect(400)
    tenant.patch("", {"retention_days": 30}).expect(200)
    assert len(prune_after(29)) == 4 and present() == set(HISTORY)

    assert not prune_after(31) and present() == set()
    assert tenant.get("recipients/ada/inbox").expect(200)["unread_count"] == 0
    other = new_tenant()
    theirs = other.event()
    other.settle()
    assert prune_after(31) == {theirs}


def test_what_is_pending_is_never_pruned(tenant, prune_after):
    tenant.patch("", {"retention_days": 1}).expect(200)
    tenant.rule("in_app", {"channel": "email", "delay": 3600}, event_type="delayed")
    tenant.rule({"channel": "email", "digest": {"window": 3600}}, event_type="digested")
    soon = (timezone.now() + timedelta(hours=1)).isoformat()
    kept = {
        tenant.event("delayed", to=[ADA]),
        *tenant.events(3, "digested", to=[ADA]),
        tenant.event("digested", to=[ADA], send_at=soon),
        tenant.send("email", [ADA], send_at=soon),
    }
    expanding, late, _ = (tenant.send("email", [ADA]) for _ in range(3))
    upload = uploads.check(tenant, "id,name\ndee,Dee\n")
    work()
    uploads.start(tenant, upload).expect(202)
    Delivery.objects.filter(event=late).update(ended_at=timezone.now() + timedelta(days=9.5))
    event = Event.objects.get(pk=expanding)
    event.expansions.create(tenant=event.tenant, rule={}, topics=[], skip=[], turn_at=soon)
    kept |= {expanding, late, tenant.event("unrouted")}
    deliveries = Delivery.objects.count()

    assert prune_after(10) == kept
    assert Delivery.objects.count() == deliveries - 1 and Upload.objects.exists()


def test_a_sent_digest_stays_while_one_of_its_events_is_pending(tenant, prune_after):
    tenant.patch("", {"retention_days": 1}).expect(200)
    tenant.rule({"channel": "email", "digest": {"window": 3600}})
    tenant.rule({"channel": "in_app", "delay": 3600}, event_type="second")
    events = {tenant.event("first", to=[ADA]), tenant.event("second", to=[ADA])}
    work()
    changes.make_due_now(Delivery.objects.filter(channel="email"))
    work()

    assert tenant.delivery(channel="email")["status"] == "sent"
    assert prune_after(10) == events
