"""SQLite refuses a LIKE pattern of over 50,000 bytes, which must not become a 500."""

from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tests.admin.browsing import member_of

LONG = "x" * 70_000


def test_a_very_long_filter_is_refused(tenant):
    assert "1024" in tenant.get(f"suppressions?address={LONG}").expect(400)["detail"]


def test_a_very_long_search_finds_nothing(tenant):
    tenant.config("email", key="findable")
    client, url = member_of("acme", "owner").client, url_of(AuditEntry)

    assert client.get(url, {"q": "findable"}).context["cl"].result_list
    assert not client.get(url, {"q": LONG}).context["cl"].result_list
