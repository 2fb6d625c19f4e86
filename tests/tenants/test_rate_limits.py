"""A tenant's API rate limit."""

import time

import grpc
import pytest
from limits import RateLimitItemPerMinute

from tenants.models import Tenant
from tenants.rate_limits import REDIS_TIMEOUT_SECONDS, RateLimiter
from tests.acceptance.steps import operator_of
from tests.admin.browsing import an_operator, member_of
from tests.fixtures import Api
from tests.harness import Redis, wait_until
from tests.harness.rpc import RpcClient

EVENT = {"type": "thing.happened"}


def limit(operator, tenant, count, seconds=60):
    rate = {"count": count, "seconds": seconds}
    operator.request("PATCH", f"tenants/{tenant.slug}", {"rate_limit": rate}).expect(200)


def statuses(tenant, count):
    return [tenant.post("events", EVENT).status for _ in range(count)]


def test_past_the_limit_a_request_is_refused_until_retry_after(tenant, operator, new_tenant):
    limit(operator, tenant, 2, seconds=2)
    assert statuses(tenant, 2) == [202, 202]
    refused = tenant.post("events", EVENT)
    assert refused.expect(429)["code"] == "throttled"
    assert refused.headers["Content-Type"] == "application/problem+json"
    assert refused.headers["Retry-After"] in ("1", "2")
    assert statuses(new_tenant(), 3) == [202] * 3
    assert len(operator.list("tenants/acme/events")) == 2
    wait_until(lambda: statuses(tenant, 1) == [202])


def test_the_installs_limit_is_for_tenants_without_their_own(new_tenant, operator, settings):
    settings.TIDINGS_RATE_LIMIT = {"count": 1, "seconds": 60}
    usual, custom = new_tenant(), new_tenant()
    limit(operator, custom, 2)
    assert statuses(usual, 2) == [202, 429]
    assert statuses(custom, 3) == [202, 202, 429]


def test_outsiders_and_recipients_cannot_use_up_the_producers_limit(tenant, operator):
    tenant.put("recipients/ada", {})
    ada = Api(tenant.post("recipients/ada/token").json()["token"], tenant.prefix)
    limit(operator, tenant, 1)
    for _ in range(2):
        Api().post("/webhooks/acme/ingest", {}).expect(401)
        Api("wrong", tenant.prefix).post("events", EVENT).expect(401)
    assert [ada.get("recipients/ada/inbox").status for _ in range(2)] == [200, 429]
    assert [tenant.ingest(b"{}", "a.b").status for _ in range(2)] == [202, 429]


def test_only_an_operator_changes_the_limit(tenant, operator):
    limit(operator, tenant, 100)
    for rate in (None, {"count": 101, "seconds": 60}):
        tenant.patch("", {"rate_limit": rate}).expect(403)
    tenant.patch("", {"rate_limit": {"count": 100, "seconds": 60}}).expect(200)
    operator.patch("tenants/acme", {"rate_limit": {"count": 0, "seconds": 1}}).expect(400)

    page = f"/admin/tenants/tenant/{Tenant.objects.get().pk}/change/"
    member_of("acme", "owner").save(page, {"rate_limit.count": "999", "daily_caps.sms": "5"})
    assert Tenant.objects.values_list("rate_limit__count", "daily_caps").get() == (100, {"sms": 5})
    an_operator().save(page, {"rate_limit.count": "7"})
    assert Tenant.objects.get().rate_limit == {"count": 7, "seconds": 60}


@pytest.mark.slow
def test_rest_and_grpc_share_one_count(new_install):
    install = new_install().start(grpc=True)
    tenant = install.create_tenant()
    limit(operator_of(install), tenant, 2)
    with RpcClient(install) as rpc:
        assert statuses(tenant, 1) == [202]
        rpc.call("SendEvent", tenant, **EVENT)
        with pytest.raises(grpc.RpcError) as refused:
            rpc.call("SendEvent", tenant, **EVENT)
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert statuses(tenant, 1) == [429]


@pytest.mark.needs("redis-server")
def test_while_redis_hangs_each_process_counts_for_itself_without_waiting():
    item = RateLimitItemPerMinute(3)
    with Redis() as redis:
        one, other = RateLimiter(redis.url), RateLimiter(redis.url)
        assert [bool(each.hit(item, "a")) for each in (one, other) * 2] == [0, 0, 0, 1]
        server = one.shared.storage.get_connection()
        server.client_pause(1500)
        began = time.monotonic()
        assert [bool(one.hit(item, "b")) for _ in range(100)] == [0] * 3 + [1] * 97
        assert time.monotonic() - began < 10 * REDIS_TIMEOUT_SECONDS
        # Only Redis knows that this count is full.
        wait_until(lambda: not one.redis_down.locked())
        assert one.hit(item, "a")
