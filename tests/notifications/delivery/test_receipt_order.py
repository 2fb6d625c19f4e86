"""Any receipts, in any order, some of them before the vendor has responded to the send."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.fakes.vendors import twilio
from tests.fixtures import work_until
from tests.notifications.delivery.test_receipts import Phone
from tests.properties import seeded

# A status is replaced only by one that is later in this list.
STATUS_ORDER = ["sent", "failed", "delivered", "bounced"]
# Twilio's status and error code, and the delivery status that they map to.
REPORTS = {
    "queued": ("queued", "", "sent"),
    "sent": ("sent", "", "sent"),
    "delivered": ("delivered", "", "delivered"),
    "read": ("read", "", "delivered"),
    "lost": ("undelivered", "30008", "failed"),
    "landline": ("failed", "21614", "bounced"),
}
reports = st.lists(st.sampled_from(list(REPORTS)), max_size=4)


class EarlyReportingTwilio(twilio.TwilioSms):
    """Calls `before_response` after it accepts a message."""

    def accept(self, request):
        answer = super().accept(request)
        # Django refuses the database to a thread that runs an event loop, as this one does.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self.before_response).result()
            thread.submit(lambda: connection.close()).result()
        return answer


@pytest.fixture
def phone(tenant):
    with EarlyReportingTwilio() as vendor:
        yield Phone(tenant, vendor)


def report(phone, names):
    for name in names:
        status, code, _ = REPORTS[name]
        assert phone.report(status, ErrorCode=code) == 200


def highest(names):
    return max(["sent", *(REPORTS[name][2] for name in names)], key=STATUS_ORDER.index)


NUMBERS = (f"+1415555{n:04}" for n in count(2000))


@settings(seeded, max_examples=10)
@given(early=reports, late=reports)
@example(early=["delivered"], late=["sent", "lost", "landline", "read"])
@example(early=["landline", "sent", "delivered"], late=[])
def test_a_delivery_has_the_highest_status_that_was_reported(tenant, phone, early, late):
    number = next(NUMBERS)
    phone.vendor.before_response = lambda: report(phone, early)
    event = tenant.send("sms", [{"phone": number}])

    work_until(
        lambda: [row["status"] for row in tenant.deliveries(event=event)] == [highest(early)]
    )
    for reported, name in enumerate(late, 1):
        report(phone, [name])
        assert tenant.delivery(event=event)["status"] == highest(early + late[:reported])

    distinct = len({*early, *late} - {"queued"})
    work_until(lambda: len(tenant.delivery(event=event)["receipts"]) == distinct)
    assert tenant.delivery(event=event)["status"] == highest(early + late)
    suppressed = number in [row["address"] for row in tenant.list("suppressions")]
    assert (suppressed, phone.vendor.problems) == ("landline" in early + late, [])
