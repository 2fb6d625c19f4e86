"""Every admin URL, requested as each kind of user."""

import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from notifications.delivery.actions import bulk
from notifications.delivery.serializers import OPERATORS_ONLY_NOTE
from notifications.models import Attempt, BulkJob, Delivery, Event, Preferences
from notifications.search import indexing
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import url_of
from tenants.models import ApiKey, Member, Tenant, User
from tests.admin.browsing import an_operator, join, member_of
from tests.admin.sample_data import CODE, SECRET, fill, list_urls, row_urls

OWN_APPS = ("tenants", "channels_app", "notifications")
# Indexes, counters, cursors and the parts of an upload, which need no page of their own.
BOOKKEEPING = {
    "DailyCount", "EarlierAddress", "Erasure", "Total",
    "DigestEntry", "Expansion", "Feed", "Inbox", "SearchBlock", "SearchEntry", "SearchNote",
    "Heartbeat", "Rollup", "WhatsAppContact",
    "StepThrottle", "Submission", "ThrottleCount", "UploadBatch", "UploadPiece", "UploadRow",
}  # fmt: skip


def models():
    return list(admin.site._registry)


def every_url():
    urls = ["/admin/", "/admin/search/?s=e&extended=1", *(f"/admin/{app}/" for app in OWN_APPS)]
    urls += ["/admin/find/", "/admin/find/?q=example", "/admin/?period=30+days"]
    return urls + [url for model in models() for url in list_urls(model)]


def every_row_url():
    pks = {model: list(model.objects.values_list("pk", flat=True)) for model in models()}
    return [url for model in pks for pk in pks[model][:6] for url in row_urls(model, pk)]


def writes_in(queries):
    return [q["sql"] for q in queries if re.match(r"\s*(INSERT|UPDATE|DELETE)", q["sql"])]


def post_everywhere(browser, urls):
    selected = list(Delivery.objects.values_list("pk", flat=True))
    data = {"key": "k", "name": "n", "role": "owner", "email": "x@example.com", "post": "yes"}
    data |= {"tenant": "zebra", "type": "zebra", "sms:channels:": "off", "was:sms:channels:": ""}
    preview = {"_preview": "send", "send_to": "zebra", "content": "0", "content.0.name": "en"}
    for url in urls:
        browser.post(url, data)
        if re.search(r"/(template|rule)/(add|\d+/change)/", url):
            assert browser.post(url, preview | {"content.0.value.text": "Hi"}).status != 200, url
    for action in ("replay_selected", "cancel_selected", "delete_selected"):
        for model in models():
            browser.post(url_of(model), {"action": action, "_selected_action": selected})


@pytest.fixture
def zebra(new_tenant):
    tenant = new_tenant("zebra")
    fill(tenant, "zebra")
    Delivery.objects.filter(channel="email", event__sensitive=False).update(status="failed")
    # Or else the first search would write to the index.
    indexing.catch_up(Tenant.objects.get(slug="zebra").pk)
    return tenant


def test_every_model_has_an_admin_on_the_scoped_base():
    own = {m for app in OWN_APPS for m in apps.get_app_config(app).get_models()}
    assert {model for model in own if model.__name__ not in BOOKKEEPING} == set(models())
    assert all(isinstance(each, ScopedAdmin) for each in admin.site._registry.values())


@pytest.mark.slow
def test_an_operators_pages_all_load_change_nothing_and_show_no_secret(zebra):
    assert [model for model in models() if not model.objects.exists()] == []
    browser, urls = an_operator(), every_url() + every_row_url()
    with CaptureQueriesContext(connection) as queries:
        pages = {url: browser.get(url) for url in urls}
    assert writes_in(queries) == []
    for url, page in pages.items():
        may_be_closed = url.endswith(("/add/", "/delete/", "/history/"))
        assert page.status == 200 or (may_be_closed and page.status in (403, 404)), url
        for hidden in (SECRET, CODE, zebra.api_key, zebra.ingest_secret):
            assert hidden not in page.text, url
        assert not re.search(r'(src|<link[^>]*href)="(https?:)?//', page.source), url
    assert "zebra is too vague" in "".join(page.text for page in pages.values())


@pytest.mark.embedded
@pytest.mark.slow
def test_an_owner_of_another_tenant_sees_and_changes_nothing(zebra, new_tenant, operator):
    shared = {"key": "zebra-shared", "channel": "email", "provider": "capture"}
    rows = every_row_url()
    new_tenant("acme")
    operator.post("shared/channel-configs", shared | {"granted_to": ["acme"]}).expect(201)
    browser = member_of("acme", "owner")
    for url in rows:
        assert browser.get(url).status in (403, 404), url
    lists = every_url() + [f"{url}?tenant=zebra" for url in every_url() if url.endswith("/add/")]
    lists += [
        f"/admin/autocomplete/?app_label={m._meta.app_label}&model_name={m._meta.model_name}"
        f"&field_name={field.name}"
        for m in models()
        for field in m._meta.fields
        if field.is_relation
    ]
    pages = [
        (Delivery, "dead"),
        (Preferences, "defaults"),
        (BulkJob, "replay"),
        (BulkJob, "cancel"),
    ]
    theirs = [url_of(model, page=page, tenant="zebra") for model, page in pages]
    for url in [*lists, *theirs, url_of(Delivery, page="export", tenant="zebra")]:
        page = browser.get(url)
        assert page.status in (200, 403, 404), url
        shown = page.text.replace("tenant=zebra", "")
        if "/rule/" in url:  # A shared config is offered to a step by its key alone.
            shown = shown.replace("zebra-shared", "")
        assert "zebra" not in shown, url
    adds = [f"{url_of(m, page='add')}?tenant={t}" for m in models() for t in ("zebra", "*")]
    adds += [url_of(BulkJob, page=action) for action in ("replay", "cancel")] + theirs
    with CaptureQueriesContext(connection) as queries:
        post_everywhere(browser, [*rows, *adds, url_of(Event, page="test")])
    assert writes_in(queries) == []


@pytest.mark.embedded
@pytest.mark.slow
def test_a_viewer_reads_but_changes_nothing(zebra):
    browser = member_of("zebra", "viewer")
    urls = every_url() + every_row_url()
    pages = {url: browser.get(url) for url in urls}
    assert pages[url_of(Delivery, Delivery.objects.first().pk)].status == 200
    for url, page in pages.items():
        assert page.status in (200, 403, 404), url
        assert SECRET not in page.text and CODE not in page.text, url
        assert 't-button primary">Save' not in page.source, url
    with CaptureQueriesContext(connection) as queries:
        post_everywhere(browser, urls + [f"{url}?tenant=zebra" for url in urls if "/add/" in url])
    assert writes_in(queries) == []


def test_rights_in_one_tenant_do_not_reach_another(zebra, new_tenant):
    new_tenant("acme")
    browser = member_of("acme", "owner")
    join(browser.user, "zebra", "viewer")
    failed = Delivery.objects.filter(status="failed")
    assert browser.get(url_of(Delivery, failed[0].pk)).status == 200
    assert browser.post(url_of(Delivery, failed[0].pk, "replay")).status == 403
    browser.post(url_of(Delivery), {"action": "replay_selected", "_selected_action": failed[0].pk})
    browser.post(url_of(BulkJob, page="replay", ids=failed[0].pk))
    bulk.run_due()
    assert not Delivery.objects.filter(status="pending").exists()


def test_an_invitation_gives_no_access_until_it_is_accepted(tenant, new_tenant):
    browser = member_of(new_tenant().slug, "owner")
    tenant.post("members", {"email": browser.user.email, "role": "owner"}).expect(201)
    assert browser.get(url_of(Event, tenant.event())).status == 404


def test_an_editor_manages_neither_keys_nor_the_tenant(tenant):
    browser, pk = member_of("acme", "editor"), Tenant.objects.get().pk
    assert browser.post(url_of(ApiKey, page="add", tenant="acme")).status == 403
    assert browser.post(url_of(Tenant, pk), {"name": "Mine"}).status == 403
    assert member_of("acme", "owner").post(url_of(Tenant, pk, "suspend")).status == 403


def test_a_suspended_tenant_is_closed_to_its_members(tenant, new_tenant):
    event = url_of(Event, tenant.event())
    only, both = member_of("acme", "owner"), member_of("acme", "viewer")
    join(both.user, new_tenant().slug, "viewer")
    assert both.get(event).status == 200
    an_operator().save(url_of(Tenant, Tenant.objects.get(slug="acme").pk, "suspend"))
    assert both.get(event).status == 404
    assert only.get(event).url.startswith("/admin/login/")


def test_a_list_cannot_be_filtered_by_what_it_hides(tenant):
    client = member_of("acme", "viewer").client
    assert client.get(url_of(Event, data__contains="7")).status_code == 400
    assert Client().get(url_of(Event)).status_code == 302


def test_only_operators_see_a_shared_configs_exchange(tenant):
    tenant.config("email")
    tenant.send("email", [{"email": "ada@example.com"}])
    url = url_of(Delivery, tenant.settle()[0]["id"])
    Attempt.objects.update(shared=True, request="the-exchange")
    page = member_of("acme", "owner").get(url)
    assert OPERATORS_ONLY_NOTE in page.text and "the-exchange" not in page.text
    assert "the-exchange" in an_operator().get(url).text


def test_an_invited_member_looks_the_same_whether_or_not_they_have_an_account(tenant):
    User.objects.create_user("known@example.com", "a long pass phrase", name="Their Name")
    owner = member_of("acme", "owner")
    for email in ("known@example.com", "new@example.com"):
        page = owner.get(owner.save(url_of(Member, page="add"), {"email": email}))
        assert re.findall(r"t-badge[^>]*>(\w+)", page.source) == ["invited"]
        assert "Invite again" in page.text and "Their Name" not in page.text
