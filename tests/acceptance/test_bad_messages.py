"""Good messages keep flowing beside bad ones of the same config, on real workers."""

import time

import pytest

from tests.acceptance.steps import add_config, forward_to, numbers_at, post_numbers
from tests.fakes.http import Answer, Receiver
from tests.fakes.smtp import MailServer
from tests.harness import wait_until

pytestmark = pytest.mark.slow
CALL_SECONDS = 4


def send_mail(tenant, addresses, **fields):
    message = {"channel": "email", "content": {"subject": "Hello", "text": "Hello"}, **fields}
    tenant.post("send", message | {"to": [{"email": each} for each in addresses]}).expect(202)


@pytest.mark.parametrize(("bad_count", "status"), [(20, 500), (300, 500), (300, 429)])
def test_good_webhooks_do_not_wait_for_the_retries_of_bad_ones(install, bad_count, status):
    def answer(request):
        return Answer(status if request.json()["data"]["n"] < bad_count else 200)

    good = set(range(bad_count, bad_count + 30))
    with Receiver(answer) as receiver:
        # With this delay the breaker stays open for 30 s, which is longer than the wait below.
        tenant = forward_to(receiver, install, retry={"initial_delay": 600})
        for number in range(bad_count):
            post_numbers(tenant, [number])
        wait_until(lambda: tenant.get("deliveries?limit=1").json()["results"][0]["attempt_count"])

        post_numbers(tenant, good)

        wait_until(lambda: good <= set(numbers_at(receiver)), timeout=15)


@pytest.mark.parametrize(
    "hangs",
    [[place % 5 == 0 for place in range(200)], [True] * 40 + [False] * 100],
    ids=["spread out", "in a row"],
)
def test_a_mail_domain_that_hangs_costs_good_mail_one_time_limit(new_install, hangs):
    install = new_install(env={"TIDINGS_MAX_PROVIDER_SECONDS": str(CALL_SECONDS)}).start()
    tenant = install.create_tenant()
    addresses = [f"p{n}@{'hangs' if bad else 'good'}.example" for n, bad in enumerate(hangs)]
    with MailServer() as server:
        server.hanging_domains.add("hangs.example")
        add_config(tenant, "email", "smtp", server.settings())
        send_mail(tenant, addresses)
        wait_until(lambda: server.transactions)
        started = time.time()

        # Forty calls that hang would keep the eight slots busy for five time limits.
        last = server.wait_for(hangs.count(False))[-1]
        assert last.arrived_at - started < 3 * CALL_SECONDS

        server.hanging_domains.clear()
        server.wait_for(len(hangs))

    assert sorted(mail.recipients[0] for mail in server.messages) == sorted(addresses)


def test_a_rate_limit_keeps_a_share_for_urgent_messages(install):
    tenant = install.create_tenant()
    with MailServer() as server:
        limit = {"count": 30, "seconds": 3600}
        add_config(tenant, "email", "smtp", server.settings(), rate_limit=limit)
        send_mail(tenant, [f"p{n}@example.com" for n in range(100)])
        server.wait_for(27)

        send_mail(tenant, ["code@example.com"], priority="urgent")

        assert server.wait_for(28)[-1].recipients == ["code@example.com"]


@pytest.mark.production
def test_a_result_that_cannot_be_recorded_costs_no_other_delivery(new_install, postgres):
    install = new_install(env={"TIDINGS_LEASE_SECONDS": "3"}).start()
    check = "ALTER TABLE notifications_attempt ADD CHECK (reply NOT LIKE '%unstorable%')"
    postgres.execute(check, database=install.database)
    with Receiver(delay=0.5) as receiver:
        tenants = [forward_to(receiver, install) for _ in range(2)]
        receiver.script(Answer(body="unstorable"))
        for place, tenant in enumerate(tenants):
            post_numbers(tenant, range(place * 20, place * 20 + 20))

        wait_until(lambda: all(len(t.list("deliveries?status=sent")) == 20 for t in tenants))

    assert numbers_at(receiver) == sorted([*range(40), receiver.requests[0].json()["data"]["n"]])
