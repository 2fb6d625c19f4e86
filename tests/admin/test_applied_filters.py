"""A list shows each filter that is applied to it, and the sidebar keeps the chosen tenant."""

import html
import re

from django.contrib import admin

from notifications.models import Delivery, Event, Subscription, Topic
from tenants.admin.display import url_of
from tenants.models import ApiKey, Tenant
from tests.admin.browsing import an_operator, join, member_of
from tests.admin.sample_data import fill


def applied(page):
    """Each filter's text, and the query that removes it."""
    assert page.status == 200
    found = re.findall(r'class="t-filter" href="([^"]+)"[^>]*><span>(.*?)</span>', page.source)
    return {html.unescape(re.sub("<.*?>", "", text)): html.unescape(url) for url, text in found}


def test_each_filter_is_shown_and_can_be_removed_alone(tenant):
    filters = {"q": "ada", "tenant": "acme", "outcome": "failed", "config": "", "reason": "<b>"}
    browser = member_of("acme", "viewer")
    page = browser.get(url_of(Delivery, **filters) + "&status__exact=sent&status__exact=failed")
    shown = applied(page)
    assert set(shown) == {
        "Search: ada", "Tenant: acme", "Outcome: Failed or bounced", "Config: (none)",
        "Reason: <b>", "Status: Sent or Failed",
    }  # fmt: skip
    for text, query in shown.items():
        assert set(applied(browser.get(url_of(Delivery) + query))) == set(shown) - {text}
    assert applied(browser.get(url_of(Delivery, tenant="", outcome="", q=""))) == {}


def test_every_list_shows_the_filters_that_only_a_link_sets(tenant):
    fill(tenant, "ada")
    browser = an_operator()
    for model, model_admin in admin.site._registry.items():
        for name in model_admin.link_filters:
            field = model._meta.get_field(name)
            row = field.is_relation and field.related_model.objects.first()
            (text,) = applied(browser.get(url_of(model, **{name: row.pk if row else "x"})))
            assert text.lower() == f"{name}: {row or 'x'}".lower()


def test_a_filter_does_not_name_another_tenants_row(tenant, new_tenant):
    new_tenant("zebra").post("topics/merger/recipients", {"recipients": []}).expect(200)
    pk = Topic.objects.get().pk
    page = member_of("acme", "owner").get(url_of(Subscription, topic=pk))
    assert list(applied(page)) == [f"Topic: {pk}"]


def test_an_id_that_is_too_large_is_not_a_server_error(tenant):
    assert member_of("acme", "viewer").get(url_of(Subscription, topic="9" * 25)).status < 400


def test_the_sidebar_keeps_the_chosen_tenant(tenant, new_tenant):
    event = new_tenant("zebra").event()
    new_tenant("hidden")
    browser, dead = member_of("acme", "owner"), url_of(Delivery, page="dead")
    assert f'href="{dead}"' in browser.get("/admin/?tenant=acme").source
    join(browser.user, "zebra", "viewer")
    events = browser.get(url_of(Event, tenant="zebra"))
    row = html.unescape(re.search(rf'href="([^"]+{event}[^"]+)"', events.source)[1])
    for page in (browser.get("/admin/?tenant=zebra"), events, browser.get(row)):
        for url in (dead, "/admin/", url_of(ApiKey)):
            assert f'href="{url}?tenant=zebra"' in page.source
        assert f'href="{url_of(Tenant)}"' in page.source
    for query in ("", "?tenant=hidden", "?_changelist_filters=tenant%3D%2500"):
        assert f'href="{dead}"' in browser.get(url_of(Event, event) + query).source
