import pytest

from notifications import tasks
from notifications.delivery.actions import changes as deliveries
from notifications.models import Delivery, Upload
from notifications.models.fields import new_id
from notifications.routing.router import Router
from notifications.uploads import lifecycle, processing
from notifications.uploads.worker import UploadWorker
from tests.notifications.uploads import steps


def test_nothing_starts_once_a_cancel_has_returned(tenant, monkeypatch):
    monkeypatch.setattr(lifecycle, "MAX_CANCEL_SECONDS", 0)
    tenant.config("email")
    tenant.template("hello", subject="Hello", text="Hello")
    upload = steps.check(tenant, steps.people(3), "send", channel="email", template="hello")
    steps.start(tenant, upload).expect(202)
    UploadWorker().run_once()
    other = tenant.send("email", [{"email": "other@example.com"}])
    Router().run_once()

    assert tenant.post(f"uploads/{upload['id']}/cancel").expect(200)["status"] == "cancelling"
    tasks.DRAIN_TASKS["deliver_email"]()

    assert [row["event"] for row in tenant.deliveries(status="sent")] == [other]
    assert steps.settled(tenant, upload)["cancelled"] == 3


def test_a_cancel_reaches_a_delivery_that_is_made_while_it_runs(tenant, monkeypatch):
    """As when a worker turns a push into one delivery for each device."""
    tenant.config("email")
    tenant.template("hello", subject="Hello", text="Hello")
    upload = steps.check(tenant, steps.people(1), "send", channel="email", template="hello")
    steps.start(tenant, upload).expect(202)
    UploadWorker().run_once()
    Router().run_once()
    copy, cancel = Delivery.objects.get(), deliveries.cancel
    copy.pk = new_id()

    def cancel_and_miss_one(rows):
        monkeypatch.setattr(deliveries, "cancel", cancel)
        done = cancel(rows)
        copy.save(force_insert=True)
        return done

    monkeypatch.setattr(deliveries, "cancel", cancel_and_miss_one)
    tenant.post(f"uploads/{upload['id']}/cancel").expect(200)

    assert steps.settled(tenant, upload)["cancelled"] == 2
    assert [row["status"] for row in tenant.deliveries()] == ["cancelled", "cancelled"]


@pytest.mark.parametrize("status", ["done", "failed"])
def test_a_cancel_that_stops_nothing_leaves_an_ended_send_as_it_was(tenant, monkeypatch, status):
    monkeypatch.setattr(processing, "BATCH_SIZE", 3)
    tenant.config("email")
    tenant.template("hello", subject="Hello", text="Hello")
    upload = steps.check(tenant, steps.people(4), "send", channel="email", template="hello")
    steps.start(tenant, upload).expect(202)
    UploadWorker().run_once()
    if status == "failed":
        lifecycle.fail(Upload.objects.get(), "It failed.")
    steps.settled(tenant, upload)
    assert {row["status"] for row in tenant.settle()} == {"sent"}
    ended = steps.now(tenant, upload)
    assert ended["status"] == status

    for _ in range(2):
        assert tenant.post(f"uploads/{upload['id']}/cancel").expect(200) == ended
