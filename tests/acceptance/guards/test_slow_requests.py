"""Tenants send tests through a provider that hangs, many more than the web process has threads."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from config.turns import FOR_ONE_TENANT, THREADS
from tests.acceptance.guards.places import Console
from tests.acceptance.guards.steps import start_small
from tests.acceptance.steps import add_config, operator_of
from tests.fakes.http import HANG, Receiver
from tests.harness import Install, wait_until

FLOOD = 2 * THREADS
PASSWORD = "a long and unusual phrase"

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def install(postgres):
    env = {"TIDINGS_MAX_TURN_WAIT_SECONDS": "2", "TIDINGS_MAX_PROVIDER_SECONDS": "120"}
    with Install(postgres, env=env) as own:
        yield start_small(own)


@contextmanager
def hanging(install):
    """A tenant whose webhook never answers, and a way to flood it. It ends with the receiver."""
    tenant = install.create_tenant()
    with ThreadPoolExecutor(FLOOD) as clients, Receiver(HANG) as receiver:
        add_config(tenant, "webhook", "webhook", {"url": receiver.url})

        def flood(send=lambda: tenant.post("channel-configs/webhook/test", {})):
            sent = [clients.submit(send) for _ in range(FLOOD)]
            # Only once some are refused is it sure that the others have their turns.
            wait_until(lambda: any(each.done() for each in sent))
            return sent

        yield tenant, flood


def refusals(sent):
    """Those that found no turn; the rest still hang."""
    wait_until(lambda: sum(each.done() for each in sent) == FLOOD - FOR_ONE_TENANT)
    return [each.result() for each in sent if each.done()]


def member_of(install, tenant):
    email = f"editor@{tenant.slug}.example.com"
    tenant.post("members", {"email": email, "role": "editor"}).expect(201)
    link = wait_until(lambda: re.findall(r"/accounts/invitation/\S+", install.logs()))[-1]
    console = Console(install.url)
    console.open(link)
    assert console.open(link, {"password": PASSWORD, "again": PASSWORD}).status == 302
    return console


def test_a_flood_leaves_other_tenants_intake_and_the_operator_served(install):
    calm = install.create_tenant()
    with hanging(install) as (wild, flood):
        sent = flood()

        calm.get("rules").expect(200)
        calm.post("events", {"type": "t"}).expect(202)
        wild.post("events", {"type": "t"}).expect(202)
        for reply in refusals(sent):
            assert (reply.expect(429)["code"], reply.headers["Retry-After"]) == ("throttled", "2")
        wild.get("api-keys").expect(200)
        operator_of(install, wild.prefix).request("PATCH", "suspend").expect(200)

    assert [each.result().status for each in sent].count(200) == FOR_ONE_TENANT


def test_the_admin_takes_turns_with_its_tenants_api(install):
    calm = install.create_tenant()
    with hanging(install) as (wild, flood):
        console = member_of(install, wild)
        listed = console.open("/admin/channels_app/channelconfig/").body.decode()
        row = re.search(r"/admin/channels_app/channelconfig/\d+/", listed)[0]

        sent = flood(lambda: console.open(f"{row}test/", {}))

        calm.get("rules").expect(200)
        wild.get("rules").expect(429)
        assert {reply.status for reply in refusals(sent)} == {429}

    wild.get("rules").expect(200)


def test_several_floods_together_leave_threads_for_intake(install):
    with ExitStack() as stack:
        tenants, floods = zip(
            *(stack.enter_context(hanging(install)) for _ in range(3)), strict=True
        )
        for flood in reversed(floods):
            refusals(flood())

        tenants[0].post("events", {"type": "t"}).expect(202)


def test_many_quick_requests_at_once_are_all_served(install):
    tenant = install.create_tenant()
    with ThreadPoolExecutor(FLOOD) as clients:
        replies = list(clients.map(tenant.get, ["rules"] * FLOOD))

    assert {reply.status for reply in replies} == {200}
