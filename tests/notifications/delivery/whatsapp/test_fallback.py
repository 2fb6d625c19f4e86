"""A fallback for a WhatsApp message whose template has not been approved."""

import pytest

from notifications import tasks
from notifications.delivery.actions import changes
from notifications.models import Delivery
from tests.notifications.delivery.whatsapp.steps import ADA, FILLING, add_template, connect


@pytest.mark.parametrize("digest", [None, {"window": 1}])
def test_waiting_for_approval_counts_as_being_unable_to_send(tenant, new_vendor, settings, digest):
    settings.TIDINGS_WHATSAPP_POLL_SECONDS = 60
    connect(tenant, new_vendor("meta"))
    add_template(tenant)
    tenant.config("sms")
    fallback = {"channel": "sms", "unless": "sent", "fallback_after": 2}
    tenant.rule({"channel": "whatsapp", "digest": digest, **FILLING}, fallback)
    tenant.event(data={"order": 7}, to=[ADA])
    tasks.DRAIN_TASKS["route"]()
    changes.make_due_now(Delivery.objects.all())
    tasks.DRAIN_TASKS["deliver_whatsapp"]()
    assert tenant.delivery(channel="whatsapp")["reason"] == "template_pending"

    tenant.settle()

    assert tenant.delivery(channel="whatsapp")["reason"] == "fell_back"
    assert tenant.delivery(channel="sms")["status"] == "sent"
