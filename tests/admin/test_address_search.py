"""Every search matches an address whole, however it is typed."""

import re
from urllib.parse import urlencode

import pytest

from notifications.models import (
    Delivery,
    Notification,
    Preferences,
    Recipient,
    SkippedRecipient,
    Suppression,
)
from notifications.search import find
from tenants.admin.display import url_of
from tenants.models import AuditEntry, Member, Tenant, User
from tests.admin.browsing import an_operator, join, member_of

EMAIL, PHONE = "smith@example.com", "+442079460958"
NEAR_MISSES = (
    "mary.smith@example.com", "o'smith@example.com", "a=smith@example.com",
    "smith@example.com.au", "smith@example.com-mail.org", "smith.example@com.org",
)  # fmt: skip
EMAILS = (EMAIL, " SMITH@Example.COM ", "mailto:smith@example.com", "Al <smith@example.com>")
PHONES = (
    PHONE, "+44 20 7946 0958", "020 7946 0958", "0044 (20) 7946-0958", "442079460958",
    "\u202a+44\u00a020\u20117946\u20110958\u202c",
)  # fmt: skip


@pytest.fixture
def tenant(tenant):
    tenant.patch("", {"phone_region": "GB"}).expect(200)
    tenant.config("email"), tenant.config("sms")
    return tenant


def listed(browser, model, query):
    rows = browser.client.get(url_of(model), {"q": query}).context["cl"].result_list
    return sorted(map(str, rows))


def found(tenant, path="notifications/search", **query):
    return [row["event"] for row in tenant.list(f"{path}?{urlencode(query)}")]


def mail(tenant, address, text="Hello"):
    return tenant.send("email", [{"email": address}], content={"subject": "Hi", "text": text})


def test_the_search_page_and_the_api_list_only_that_addresss_messages(tenant):
    sent = {EMAILS: mail(tenant, "Smith@example.com")}
    sent[PHONES] = tenant.send("sms", [{"phone": PHONE}])
    for address in NEAR_MISSES:
        mail(tenant, address)
    tenant.settle()
    browser = member_of("acme", "viewer")

    for queries, event in sent.items():
        timeline = url_of(Notification, Notification.objects.get(event=event).pk, "timeline")
        for query in queries:
            page = browser.get(f"/admin/find/?{urlencode({'q': query})}")
            assert re.findall(r'href="([^"]+/timeline/)"', page.source) == [timeline], query
            assert found(tenant, q=query) == [event], query
            assert found(tenant, "notifications", address=query) == [event], query
    assert found(tenant, q=f"hello {EMAIL}") == found(tenant, q=f'"{EMAIL}"') == [sent[EMAILS]]


def test_a_message_that_mentions_the_whole_address_is_found(tenant):
    texts = (f"Write to {EMAIL}.", f"'{EMAIL.upper()}'", f"?from={EMAIL}&a", f"请联系{EMAIL}。")
    mentions = [mail(tenant, "bob@example.org", text) for text in texts]
    for text in ("Ask mary.smith@example.com", "smith@example.com.au", "Smith, example.com"):
        mail(tenant, "bob@example.org", text)
    tenant.settle()

    assert found(tenant, q=EMAIL) == mentions[::-1]


def test_many_near_misses_do_not_hide_the_addresss_own_mail(tenant, monkeypatch):
    monkeypatch.setattr(find, "MAX_NEAR_MISSES", 1)
    own = [mail(tenant, address) for address in (EMAIL, *NEAR_MISSES, EMAIL)]
    tenant.settle()

    assert found(tenant, q=EMAIL, limit=1) == [own[-1], own[0]]


def test_an_international_domain_is_found_in_either_spelling(tenant):
    spellings = ("ada@bücher.example", "ada@xn--bcher-kva.example")
    events = [mail(tenant, address) for address in spellings]
    tenant.settle()

    for query in spellings:
        assert found(tenant, q=query) == events[::-1]
        assert found(tenant, "notifications", address=query) == events[::-1]


def test_each_list_of_addresses_finds_one_however_it_is_typed(tenant):
    tenant.rule("email", condition="recipient.id")
    tenant.put("recipients/al", {"email": "Smith@example.com", "phone": PHONE}).expect(201)
    tenant.put("recipients/mary", {"email": NEAR_MISSES[0]}).expect(201)
    for channel, address in (("email", EMAIL), ("email", NEAR_MISSES[0]), ("sms", PHONE)):
        tenant.post("suppressions", {"channel": channel, "address": address}).expect(201)
        tenant.event(to=[{"email" if channel == "email" else "phone": address}])
        Preferences.objects.create(tenant=Tenant.objects.get(), address=address)
    tenant.settle()
    browser = member_of("acme", "viewer")

    for address, queries in ((EMAIL, EMAILS[1:]), (PHONE, PHONES[1:3])):
        for query in queries:
            assert listed(browser, Recipient, query) == ["al"]
            assert listed(browser, Suppression, query) == [f"{address} (manual)"]
            assert listed(browser, Preferences, query) == [address]
            assert listed(browser, SkippedRecipient, query) == [address]
            (row,) = tenant.list(f"suppressions?{urlencode({'address': query})}")
            assert row["address"] == address


def test_a_list_with_no_index_of_addresses_leads_to_the_search_page(tenant):
    browser = member_of("acme", "viewer")

    assert "/admin/find/?q=%2B442079460958" in browser.get(url_of(Delivery, q=PHONE)).source
    for url in (url_of(Delivery, q="ada"), url_of(Recipient, q=PHONE)):
        assert "cannot be searched by address" not in browser.get(url).text


def test_a_list_that_matches_parts_of_words_still_matches_an_address_whole(tenant):
    for email in (EMAIL, NEAR_MISSES[0], NEAR_MISSES[3]):
        join(User.objects.create_user(email), "acme", "viewer")
        tenant.post("suppressions", {"channel": "email", "address": email}).expect(201)
    tenant.post("suppressions", {"channel": "sms", "address": PHONE}).expect(201)
    browser = an_operator()

    for model in (Member, User, AuditEntry):
        assert len(listed(browser, model, "Smith@Example.com")) == 1
        assert len(listed(browser, model, "smith")) == 3
    assert len(listed(browser, AuditEntry, "020 7946 0958")) == 1
