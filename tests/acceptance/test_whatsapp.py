import pytest

from tests.acceptance.steps import add_config, wait_until_sent
from tests.fakes.vendors.meta import Meta
from tests.harness import wait_until

TEMPLATE = {"key": "shipped", "content": {"en": {"body": "Order {{1}} is on its way."}}}
STEP = {
    "channel": "whatsapp",
    "whatsapp_template": "shipped",
    "parameters": {"body": ["{{ data.order }}"]},
}


@pytest.mark.slow
def test_polling_finds_an_approval_and_the_waiting_delivery_is_sent(new_install):
    tenant = new_install(env={"TIDINGS_WHATSAPP_POLL_SECONDS": "0.5"}).start().create_tenant()
    with Meta() as meta:
        tenant.post("whatsapp-templates", TEMPLATE).expect(201)
        add_config(tenant, "whatsapp", "meta", meta.settings())
        tenant.post("rules", {"key": "shipped", "steps": [STEP]}).expect(201)
        event = {"type": "order.shipped", "data": {"order": 7}, "to": [{"phone": meta.address}]}
        tenant.post("events", event).expect(202)

        def statuses():
            template = tenant.get("whatsapp-templates/shipped").expect(200)
            return [approval["status"] for approval in template["approvals"]]

        wait_until(lambda: statuses() == ["pending"])
        wait_until(lambda: [d["reason"] for d in tenant.list("deliveries")] == ["template_pending"])
        assert meta.sends == 0

        meta.decide("approved")

        [delivery] = wait_until_sent(tenant, 1)
        assert (statuses(), delivery["attempt_count"]) == (["approved"], 1)
        assert (meta.submissions, meta.accepted, meta.problems) == (1, 1, [])
