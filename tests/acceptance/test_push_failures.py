"""FCM's failures hold up only the device, the platform or the project that they are about."""

import pytest

from tests.acceptance.steps import add_config, wait_until_sent
from tests.acceptance.test_end_to_end import joined
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.fcm import APNS_REFUSED, DEVICE_QUOTA, PROJECT_QUOTA, Fcm
from tests.harness import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def fcm():
    with Fcm() as fake:
        yield fake
    assert not fake.problems


def connect(tenant, fcm):
    add_config(tenant, "push", "fcm", fcm.settings())
    tenant.post("rules", {"key": "all", "steps": [{"channel": "push"}]}).expect(201)


def add_devices(tenant, name, count, **device):
    """Returns the tokens. Each is also the id of the recipient who has the device."""
    tokens = [f"{name}-{number}" for number in range(count)]
    for token in tokens:
        tenant.request("PUT", f"recipients/{token}", {}).expect(201)
        tenant.post(f"recipients/{token}/devices", {"token": token, **device}).expect(201)
    return tokens


def push(tenant, tokens):
    events = [{"type": "hello", "to": [token]} for token in tokens]
    tenant.post("events/batch", {"events": events}).expect(202)


def with_reason(tenant, reason):
    return [row for row in tenant.list("deliveries") if row["reason"] == reason]


def wait_for_pushes(tenant, tokens):
    def sent():
        return {row["address"] for row in tenant.list("deliveries?status=sent")} >= set(tokens)

    wait_until(sent, timeout=15, interval=0.2)


def test_a_device_over_its_quota_waits_alone(tenant, fcm):
    connect(tenant, fcm)
    busy, *others = add_devices(tenant, "android", 11, platform="android")
    fcm.refused[busy] = DEVICE_QUOTA
    push(tenant, [busy] * 20)
    wait_until(lambda: with_reason(tenant, "throttled"))

    push(tenant, others)

    wait_for_pushes(tenant, others)
    wait_until(lambda: len(with_reason(tenant, "throttled")) == 20)
    assert fcm.sends == 30


def test_the_projects_quota_holds_the_config(tenant, fcm):
    connect(tenant, fcm)
    tokens = add_devices(tenant, "android", 5, platform="android")
    fcm.script(PROJECT_QUOTA)
    push(tenant, tokens[:1])
    wait_until(lambda: with_reason(tenant, "throttled"))

    push(tenant, tokens[1:])

    wait_until(lambda: len(with_reason(tenant, "throttled")) == 5)
    assert fcm.sends == 1


def test_a_wrong_apns_key_holds_ios_alone_until_it_is_mended(new_install, mail, fcm):
    tenant = new_install(env={"EMAIL_URL": f"smtp://127.0.0.1:{mail.port}"}).start().create_tenant()
    connect(tenant, fcm)
    joined(tenant, mail, role="owner")
    ios = add_devices(tenant, "ios", 20, platform="ios")
    unstated_ios = add_devices(tenant, "unstated-ios", 1)
    working = add_devices(tenant, "android", 5, platform="android") + add_devices(tenant, "any", 5)
    fcm.refused = dict.fromkeys(ios + unstated_ios, APNS_REFUSED)
    push(tenant, ios[:1] + unstated_ios)
    wait_until(lambda: len(with_reason(tenant, "bad_config")) == 2)

    push(tenant, ios[1:] + working)

    wait_for_pushes(tenant, working)
    assert "APNs" in tenant.get("channel-configs/push").expect(200)["problem"]
    assert fcm.sends - fcm.accepted < 10, "Each iOS push was tried."
    assert fcm.token_requests <= 2
    wait_until(lambda: [each for each in mail.messages if "APNs" in each.text])

    fcm.refused = {}

    wait_until_sent(tenant, 31)
    assert sorted(each["token"] for each in fcm.pushes) == sorted(ios + unstated_ios + working)
    wait_until(lambda: not tenant.get("channel-configs/push").expect(200)["problem"])
