"""Tenants make more test sends through a hanging provider than the web process has threads."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from config.http.concurrency import MAX_REQUESTS_PER_TENANT, WEB_THREADS
from tests.acceptance.guards.collectors import AdminBrowser
from tests.acceptance.guards.steps import start_small
from tests.acceptance.steps import add_config, operator_of
from tests.fakes.http import HANG, Receiver
from tests.harness import Install, wait_until

FLOOD = 2 * WEB_THREADS
PASSWORD = "a long and unusual phrase"

pytestmark = [pytest.mark.embedded, pytest.mark.slow]


@pytest.fixture(scope="module")
def install(postgres):
    env = {"TIDINGS_MAX_TURN_WAIT_SECONDS": "2", "TIDINGS_MAX_PROVIDER_SECONDS": "120"}
    with Install(postgres, env=env) as own:
        yield start_small(own)


@contextmanager
def hanging(install):
    """Yield a tenant whose webhook never responds, and a function that floods it."""
    tenant = install.create_tenant()
    with ThreadPoolExecutor(FLOOD) as clients, Receiver(HANG) as receiver:
        add_config(tenant, "webhook", "webhook", {"url": receiver.url})

        def flood(send=lambda: tenant.post("channel-configs/webhook/test", {})):
            sent = [clients.submit(send) for _ in range(FLOOD)]
            # The first refusal shows that the tenant's concurrency limit has been reached.
            wait_until(lambda: any(each.done() for each in sent))
            return sent

        yield tenant, flood


def refusals(sent, slots=MAX_REQUESTS_PER_TENANT):
    """Return the responses to the requests over the concurrency limit. The others still hang."""
    wait_until(lambda: sum(each.done() for each in sent) == FLOOD - slots)
    return [each.result() for each in sent if each.done()]


def member_of(install, tenant):
    email = f"editor@{tenant.slug}.example.com"
    tenant.post("members", {"email": email, "role": "editor"}).expect(201)
    link = wait_until(lambda: re.findall(r"/accounts/invitation/\S+", install.logs()))[-1]
    admin = AdminBrowser(install.url)
    admin.open(link)
    assert admin.open(link, {"password": PASSWORD, "again": PASSWORD}).status == 302
    return admin


def test_a_flood_does_not_block_other_tenants_intake_or_the_operator(install):
    quiet = install.create_tenant()
    with hanging(install) as (noisy, flood):
        sent = flood()

        quiet.get("rules").expect(200)
        quiet.post("events", {"type": "t"}).expect(202)
        noisy.post("events", {"type": "t"}).expect(202)
        for reply in refusals(sent):
            assert (reply.expect(429)["code"], reply.headers["Retry-After"]) == ("throttled", "2")
        noisy.get("api-keys").expect(200)
        operator_of(install, noisy.prefix).request("PATCH", "suspend").expect(200)

    assert [each.result().status for each in sent].count(200) == MAX_REQUESTS_PER_TENANT


def test_the_admin_and_the_api_share_a_tenants_concurrency_limit(install):
    quiet = install.create_tenant()
    with hanging(install) as (noisy, flood):
        admin = member_of(install, noisy)
        listed = admin.open("/admin/channels_app/channelconfig/").body.decode()
        row = re.search(r"/admin/channels_app/channelconfig/\d+/", listed)[0]

        sent = flood(lambda: admin.open(f"{row}test/", {}))

        quiet.get("rules").expect(200)
        noisy.get("rules").expect(429)
        assert {reply.status for reply in refusals(sent)} == {429}

    noisy.get("rules").expect(200)


def test_several_floods_together_leave_threads_for_intake(install):
    with ExitStack() as stack:
        tenants, floods = zip(
            *(stack.enter_context(hanging(install)) for _ in range(5)), strict=True
        )
        # The last slots go one to a tenant. Once none is left, a request is refused in time.
        for flood, slots in zip(reversed(floods), (3, 1, 1, 1, 0), strict=True):
            assert {reply.status for reply in refusals(flood(), slots)} == {429}

        tenants[0].post("events", {"type": "t"}).expect(202)


def test_many_quick_requests_at_once_are_all_served(install):
    tenant = install.create_tenant()
    with ThreadPoolExecutor(FLOOD) as clients:
        replies = list(clients.map(tenant.get, ["rules"] * FLOOD))

    assert {reply.status for reply in replies} == {200}
