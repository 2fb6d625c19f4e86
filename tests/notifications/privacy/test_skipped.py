"""Export, erasure and retention of the records of whom routing left out."""

from datetime import timedelta

from django.utils import timezone

from notifications.models import Event, SkippedRecipient
from notifications.privacy import purge, retention

EMAIL, PHONE = "ada@example.com", "+14155552671"


def skip(tenant, *people):
    tenant.event()
    tenant.settle()
    event = Event.objects.get()
    for person in people:
        SkippedRecipient.objects.create(
            tenant=event.tenant, event=event, rule="news", reason="excluded", **person
        )
    return str(event.pk)


def test_a_persons_records_are_exported_and_erased(tenant):
    tenant.put("recipients/ada", {"email": EMAIL, "phone": PHONE}).expect(201)
    theirs = [{"recipient": "ada"}, {"email": EMAIL}, {"phone": PHONE}]
    event = skip(tenant, *theirs, {"recipient": "deleted"}, {"email": "bob@example.com"})

    blank = {"event": event, "rule": "news", "reason": "excluded"}
    blank |= dict.fromkeys(("recipient", "email", "phone"))
    exported = tenant.get("recipients/ada/export").expect(200)["skipped"]
    assert exported == [blank | person for person in theirs]

    tenant.post("recipients/ada/erase").expect(200)
    tenant.post("erase", {"email": "bob@example.com"}).expect(200)
    assert str(SkippedRecipient.objects.get()) == "deleted"
    tenant.post("recipients/deleted/erase").expect(200)
    assert not SkippedRecipient.objects.exists()


def test_the_records_of_an_event_that_no_rule_matched_are_exported_and_erased(tenant):
    tenant.post("topics/all/recipients", {"recipients": [{"id": "ada", "email": EMAIL}]})
    tenant.event(to=["ada", {"email": EMAIL}, {"topic": "all"}])
    tenant.settle()

    exported = tenant.get("recipients/ada/export").expect(200)["skipped"]
    assert [row["reason"] for row in exported] == ["no_rule", "no_rule"]

    tenant.post("recipients/ada/erase").expect(200)
    assert str(SkippedRecipient.objects.get()) == "The topic all"


def test_an_event_that_left_them_out_is_erased_if_only_its_data_named_them(tenant):
    tenant.rule("email", condition="data.vip", to=[{"email": "{{ data.email }}"}])
    tenant.event(data={"email": EMAIL})
    kept = tenant.event(data={"email": "bob@example.com"})
    tenant.settle()

    assert tenant.post("erase", {"email": EMAIL}).expect(200)["events_erased"] == 1

    assert not Event.objects.filter(data__contains=EMAIL).exists()
    assert not Event.objects.get(pk=kept).erased


def test_retention_deletes_the_records_in_batches(tenant, monkeypatch):
    monkeypatch.setattr(purge, "BATCH_SIZE", 2)
    skip(tenant, *({"recipient": f"u{n}"} for n in range(5)))
    tenant.patch("", {"retention_days": 1}).expect(200)
    Event.objects.update(created_at=timezone.now() - timedelta(days=2))

    # Pruning pauses after each transaction.
    left = []
    monkeypatch.setattr(
        retention.stopping, "wait", lambda _: left.append(SkippedRecipient.objects.count())
    )
    retention.prune()

    assert left == [3, 1, 0, 0] and not Event.objects.exists()
