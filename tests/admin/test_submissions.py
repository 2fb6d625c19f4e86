"""One submission of a form acts once, however often it is sent."""

from datetime import timedelta

import pytest
from django.utils import timezone

from notifications.models import BulkJob, Delivery, Event, Template
from tenants.admin.display import url_of
from tenants.models import ApiKey, AuditEntry, Member, Submission, Tenant
from tests.admin.browsing import an_operator


@pytest.fixture
def browser(tenant):
    return an_operator()


def submit_twice(browser, url, typed=None):
    page = browser.get(url)
    return [browser.submit_page(page, url, typed) for _ in range(2)]


@pytest.mark.parametrize(
    ("model", "page", "typed"),
    [
        (ApiKey, "add", {"name": "Shop", "scope": "read"}),
        (Tenant, "add", {"slug": "other"}),
        (Member, "add", {"email": "bo@example.com"}),
        (Event, "test", {"type": "order.shipped"}),
    ],
)
def test_one_row_is_made_and_both_requests_get_the_same_response(browser, model, page, typed):
    before = model.objects.count()

    first, second = submit_twice(browser, url_of(model, page=page), typed)

    assert model.objects.count() == before + 1
    assert (second.status, second.url, second.source) == (first.status, first.url, first.source)


def test_the_ingest_secret_that_is_in_use_keeps_working(browser, tenant):
    url = url_of(Tenant, Tenant.objects.get().pk, "replace_secret")

    (secret,) = submit_twice(browser, url)[1].shown_once

    stored = Tenant.objects.get()
    assert (stored.ingest_secret, stored.previous_ingest_secret) == (secret, tenant.ingest_secret)
    assert secret not in Submission.objects.get().response


def test_a_templates_test_is_sent_once(browser, tenant):
    tenant.template("hello", text="Hello")
    typed = {"_preview": "send", "send_to": "ada@example.com"}

    submit_twice(browser, url_of(Template, Template.objects.get().pk), typed)

    assert Event.objects.count() == 1


def test_a_replay_starts_one_job(browser, tenant):
    tenant.send("in_app", [{"id": "ada"}])
    tenant.settle()
    Delivery.objects.update(status="failed")

    submit_twice(browser, url_of(BulkJob, page="replay"))

    assert BulkJob.objects.count() == 1


def test_the_same_values_on_a_new_page_act_again(browser):
    for _ in range(2):
        browser.save(url_of(Event, page="test"), {"type": "order.shipped"})
    assert Event.objects.count() == 2


def test_a_late_repeat_is_refused_and_shows_no_secret(browser):
    url, typed = url_of(ApiKey, page="add"), {"name": "Shop", "scope": "read"}
    page = browser.get(url)
    (key,) = browser.submit_page(page, url, typed).shown_once
    Submission.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    entries = AuditEntry.objects.count()

    repeat = browser.submit_page(page, url, typed)

    assert repeat.status == 409 and "already submitted" in repeat.text and key not in repeat.text
    assert AuditEntry.objects.count() == entries
