from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.acceptance.steps import add_config, wait_until_sent
from tests.acceptance.test_whatsapp import STEP, TEMPLATE
from tests.fakes.smtp import MailServer
from tests.fakes.vendors import vendors
from tests.fakes.vendors.fcm import Fcm
from tests.harness import free_port, wait_until

OUTBOUND = {
    "email": "smtp",
    "sms": "twilio",
    "push": "fcm",
    "whatsapp": "meta",
    "webhook": "webhook",
    "chat": "slack",
}


def add_rule(tenant, *steps):
    steps = [{"channel": step} if isinstance(step, str) else step for step in steps]
    tenant.post("rules", {"key": "all", "steps": steps}).expect(201)


def test_one_event_reaches_all_six_outbound_channels(new_install):
    tenant = new_install(env={"TIDINGS_WHATSAPP_POLL_SECONDS": "0.5"}).start().create_tenant()
    with ExitStack() as stack:
        fakes = {pair[0]: stack.enter_context(vendors()[pair]()) for pair in OUTBOUND.items()}
        for channel, fake in fakes.items():
            add_config(tenant, channel, fake.provider, fake.settings())
        tenant.post("whatsapp-templates", TEMPLATE).expect(201)
        wait_until(lambda: fakes["whatsapp"].submissions)
        fakes["whatsapp"].decide("approved")
        add_rule(tenant, *(STEP if channel == "whatsapp" else channel for channel in OUTBOUND))
        ada = {"email": "ada@example.com", "phone": fakes["whatsapp"].address}
        tenant.request("PUT", "recipients/ada", ada).expect(201)
        device = {"token": Fcm.address, "platform": "android"}
        tenant.post("recipients/ada/devices", device).expect(201)

        event = {"type": "order.shipped", "data": {"order": 1042}, "to": ["ada"]}
        tenant.post("events", event).expect(202)
        deliveries = wait_until_sent(tenant, 6)

    assert {(row["channel"], row["attempt_count"]) for row in deliveries} == {
        (channel, 1) for channel in OUTBOUND
    }
    for channel, fake in fakes.items():
        assert (channel, fake.sends, fake.accepted, list(fake.problems)) == (channel, 1, 1, [])
    assert "1042" in fakes["email"].server.messages[0].text
    for channel in OUTBOUND.keys() - {"email"}:
        assert any(b"1042" in request.body for request in fakes[channel].server.requests), channel


def test_with_the_first_smtp_config_down_all_of_500_emails_go_through_the_second(tenant):
    addresses = sorted(f"user{number}@example.com" for number in range(500))
    with MailServer() as second:
        add_config(tenant, "email", "smtp", second.settings(port=free_port()), key="first")
        add_config(tenant, "email", "smtp", second.settings(), key="second", rank=1)
        add_rule(tenant, "email")
        events = [{"type": "hello", "to": [{"email": address}]} for address in addresses]
        tenant.post("events/batch", {"events": events}).expect(202)
        deliveries = wait_until_sent(tenant, 500)

    assert sorted(to for mail in second.messages for to in mail.recipients) == addresses
    assert {row["config"] for row in deliveries} == {"second"}
    assert any(row["attempt_count"] > 1 for row in deliveries), "The first was never tried."


def test_two_tenants_sending_at_once_never_use_each_other_s_credentials(install):
    """Each fake refuses any credentials but its own, and the configs have the same keys."""
    count = 60

    def set_up(tenant, stack):
        mail = stack.enter_context(MailServer(login=(tenant.slug, f"secret-{tenant.slug}")))
        push = stack.enter_context(Fcm(latency=0.01, project=tenant.slug))
        add_config(tenant, "email", "smtp", mail.settings())
        add_config(tenant, "push", "fcm", push.settings())
        add_rule(tenant, "email", "push")
        tenant.request("PUT", "recipients/ada", {"email": f"{tenant.slug}@example.com"}).expect(201)
        device = {"token": f"{tenant.slug}:device", "platform": "android"}
        tenant.post("recipients/ada/devices", device).expect(201)
        return mail, push

    def send(tenant):
        for _ in range(count):
            tenant.post("events", {"type": "hello", "to": ["ada"]}).expect(202)
        return wait_until_sent(tenant, 2 * count)

    tenants = [install.create_tenant(), install.create_tenant()]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        fakes = [set_up(tenant, stack) for tenant in tenants]
        deliveries = [row for rows in pool.map(send, tenants) for row in rows]

    assert {row["attempt_count"] for row in deliveries} == {1}
    for tenant, (mail, push) in zip(tenants, fakes, strict=True):
        assert [each.recipients for each in mail.messages] == [
            [f"{tenant.slug}@example.com"]
        ] * count
        assert [each["token"] for each in push.pushes] == [f"{tenant.slug}:device"] * count
        assert push.problems == []
