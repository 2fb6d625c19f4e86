"""Twilio refuses one country, or accepts messages and then fails them in receipts."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.acceptance.steps import add_config, wait_until_sent
from tests.fakes.vendors import twilio
from tests.harness import Client, wait_until

pytestmark = pytest.mark.slow

AMERICAN = [f"+1415555{2000 + n}" for n in range(40)]
BRITISH = "+447400123456"


class RefusingTwilio(twilio.TwilioSms):
    """Refuses American numbers with `code`, while that is set."""

    def __init__(self, code):
        super().__init__()
        self.code = code

    def accept(self, request):
        if self.code and request.form()["To"] in AMERICAN:
            self.script(twilio.refusal(self.code))
        return super().accept(request)


class ReportingTwilio(twilio.TwilioSms):
    """Accepts every message. Its receipt is a failure while `code` is set, and may come early."""

    def __init__(self, install, code):
        super().__init__()
        self.install, self.code = install, code
        self.threads, self.delivered = ThreadPoolExecutor(4), []

    def __exit__(self, *error):
        super().__exit__(*error)
        self.threads.shutdown()

    def accept(self, request):
        answer = super().accept(request)
        self.threads.submit(self._report, self.messages[-1], self.code)
        return answer

    def _report(self, message, code):
        self.delivered += [] if code else [message["To"]]
        for status in ("undelivered" if code else "delivered", "sent"):
            url, body, headers = self.receipt(message, "", status, code)
            path = url[url.index("/callbacks/") :]
            Client(self.install.url).post(path, body=body, headers=headers)


def send(tenant, numbers, **fields):
    to = [{"phone": number} for number in numbers]
    message = {"channel": "sms", "to": to, "content": {"text": "Hello"}}
    tenant.post("send", message | fields).expect(202)


def problem_of(tenant):
    return tenant.get("channel-configs/sms").expect(200)["problem"]


def all_held(tenant, count):
    return [row["reason"] for row in tenant.list("deliveries")] == ["bad_config"] * count


@pytest.mark.parametrize("code", [21408, 21606])
def test_a_refused_country_waits_alone_until_it_is_mended(tenant, code):
    with RefusingTwilio(code) as vendor:
        add_config(tenant, "sms", "twilio", vendor.settings(), max_in_flight=4)
        send(tenant, AMERICAN)
        wait_until(lambda: all_held(tenant, 40))
        assert f"Only the route US is affected. Twilio error {code}" in problem_of(tenant)
        assert vendor.sends < 15

        started = time.monotonic()
        send(tenant, [BRITISH], priority="urgent")
        wait_until(lambda: vendor.accepted)
        assert time.monotonic() - started < 2
        assert problem_of(tenant)

        vendor.code = None
        wait_until_sent(tenant, 41)

    assert (vendor.accepted, problem_of(tenant), vendor.problems) == (41, "", [])


def test_only_a_refused_country_fails_over(tenant):
    with RefusingTwilio(21408) as vendor, twilio.TwilioSms() as spare:
        add_config(tenant, "sms", "twilio", vendor.settings(), max_in_flight=4)
        add_config(tenant, "sms", "twilio", spare.settings(), key="spare", rank=1)
        send(tenant, AMERICAN)
        wait_until_sent(tenant, 40)
        send(tenant, [BRITISH])
        wait_until_sent(tenant, 41)

    assert sorted(message["To"] for message in spare.messages) == AMERICAN
    assert (vendor.accepted, vendor.sends < 15) == (1, True)


@pytest.mark.parametrize("code", [30002, 30034])
def test_messages_that_fail_in_receipts_go_through_the_next_config(install, tenant, code):
    with ReportingTwilio(install, code) as vendor, ReportingTwilio(install, None) as spare:
        add_config(tenant, "sms", "twilio", vendor.settings())
        add_config(tenant, "sms", "twilio", spare.settings(), key="spare", rank=1)
        send(tenant, AMERICAN)

        wait_until(lambda: len(tenant.list("deliveries?status=delivered")) == 40)

    assert sorted(spare.delivered) == AMERICAN
    assert str(code) in problem_of(tenant)


def test_a_vendor_that_fails_every_receipt_is_only_probed_until_it_is_mended(install, tenant):
    with ReportingTwilio(install, 30002) as vendor:
        add_config(tenant, "sms", "twilio", vendor.settings())
        send(tenant, AMERICAN)
        wait_until(lambda: all_held(tenant, 40))
        first_round = vendor.sends

        wait_until(lambda: vendor.sends > first_round)
        wait_until(lambda: all_held(tenant, 40))
        vendor.code = None
        wait_until(lambda: len(tenant.list("deliveries?status=delivered")) == 40)

    assert (first_round <= 40, vendor.sends) == (True, first_round + 1 + 40)
    assert (sorted(vendor.delivered), problem_of(tenant)) == (AMERICAN, "")
