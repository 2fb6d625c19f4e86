from notifications import tasks
from notifications.routing.router import Router
from notifications.uploads import control
from notifications.uploads.worker import Uploader
from tests.notifications.uploads import steps


def test_nothing_starts_once_a_cancel_has_answered(tenant, monkeypatch):
    monkeypatch.setattr(control, "CANCEL_SECONDS", 0)
    tenant.config("email")
    tenant.template("hello", subject="Hello", text="Hello")
    upload = steps.check(tenant, steps.people(3), "send", channel="email", template="hello")
    steps.start(tenant, upload).expect(202)
    Uploader().turn()
    other = tenant.send("email", [{"email": "other@example.com"}])
    Router().turn()

    assert tenant.post(f"uploads/{upload['id']}/cancel").expect(200)["status"] == "cancelling"
    tasks.DRAIN_TASKS["deliver_email"]()

    assert [row["event"] for row in tenant.deliveries(status="sent")] == [other]
    assert steps.settled(tenant, upload)["cancelled"] == 3
