import pytest
from django.core.management import CommandError
from django.db import connection

from tenants.admin.display import url_of
from tenants.models import ApiKey, AuditEntry
from tests.admin.browsing import an_operator
from tests.fixtures import Api, TenantApi, command


def test_an_operator_creates_lists_and_edits_tenants(operator):
    made = operator.post("tenants", {"slug": "acme", "timezone": "Asia/Riyadh"}).expect(201)
    acme = TenantApi(made["slug"], made["api_key"], made["ingest_secret"])
    operator.post("tenants", {"slug": "other"}).expect(201)

    assert acme.patch("", {"name": "Acme"}).expect(200)["timezone"] == "Asia/Riyadh"
    assert [row["name"] for row in operator.list("tenants")] == ["other", "Acme"]
    assert [row["slug"] for row in acme.list("/api/v1/tenants")] == ["acme"]
    assert "ingest_secret" not in operator.get("tenants/acme").expect(200)
    assert "in use" in operator.post("tenants", {"slug": "acme"}).expect(400)["detail"]
    acme.ingest(b"{}", "t").expect(202)


def test_a_tenants_key_cannot_do_an_operators_work(tenant):
    tenant.post("/api/v1/tenants", {"slug": "mine"}).expect(403)
    tenant.patch("suspend").expect(403)
    tenant.get("/api/v1/shared/channel-configs").expect(403)


def test_create_tenant_names_a_bad_slug(tenant):
    with pytest.raises(CommandError, match="already in use"):
        command("create_tenant", "acme")
    with pytest.raises(CommandError, match="lower-case"):
        command("create_tenant", "Not a slug")


def test_a_key_is_shown_once_and_stops_working_when_revoked(tenant):
    made = tenant.post("api-keys", {"name": "shop", "scope": "read"}).expect(201)
    shop = Api(made["key"], tenant.prefix)
    shop.get("rules").expect(200)
    assert tenant.get(f"api-keys/{made['id']}").json()["key"] is None

    tenant.delete(f"api-keys/{made['id']}").expect(204)

    refusal = shop.get("rules")
    assert (refusal.status, refusal.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("scope", "statuses"),
    [
        ("send", [202, 403, 403]),
        ("backend", [202, 403, 403]),
        ("read", [403, 200, 403]),
        ("manage", [202, 200, 201]),
    ],
)
def test_a_keys_scope_limits_it(tenant, scope, statuses):
    key = Api(tenant.post("api-keys", {"scope": scope}).expect(201)["key"], tenant.prefix)

    replies = [key.post("events", {"type": "t"}), key.get("events"), key.post("api-keys", {})]

    assert [reply.status for reply in replies] == statuses


def test_a_new_key_has_the_narrowest_scope_unless_it_is_a_tenants_first(tenant):
    assert tenant.post("api-keys", {}).expect(201)["scope"] == "send"
    assert [key["scope"] for key in tenant.list("api-keys")] == ["send", "manage"]


@pytest.mark.parametrize("owner", ["acme", "*"])
@pytest.mark.parametrize("typed", [{}, {"scope": ""}])
def test_the_admin_makes_a_key_with_the_narrowest_scope(tenant, owner, typed):
    (token,) = an_operator().submit(url_of(ApiKey, page="add", tenant=owner), typed).shown_once
    key = Api(token, tenant.prefix)

    key.post("events", {"type": "t"}).expect(202)
    key.get("events").expect(403)
    key.post("recipients/u1/token").expect(403)


def test_a_tenant_keeps_its_last_owner(tenant):
    first = tenant.post("members", {"email": "A@example.com", "role": "owner"}).expect(201)
    tenant.post("members", {"email": "a@example.com"}).expect(400)

    tenant.delete(f"members/{first['id']}").expect(409)
    tenant.patch(f"members/{first['id']}", {"role": "viewer"}).expect(409)
    tenant.post("members", {"email": "b@example.com", "role": "owner"}).expect(201)
    tenant.delete(f"members/{first['id']}").expect(204)


def test_no_secret_is_stored_in_clear(tenant, mail_server):
    settings = mail_server.settings(username="user", password="marker-password")
    tenant.config("email", "smtp", settings)

    with connection.cursor() as cursor:
        stored = ""
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            stored += repr(cursor.fetchall())

    assert "acme" in stored
    for secret in ("marker-password", tenant.api_key, tenant.ingest_secret):
        assert secret not in stored


def test_changes_are_audited_by_field_name(tenant):
    tenant.rule("email", key="r")
    tenant.patch("rules/r", {"source": "shop"}).expect(200)

    entry = AuditEntry.objects.latest("pk")

    assert (entry.action, entry.kind, entry.subject, entry.fields) == (
        "changed",
        "rule",
        "r",
        ["source"],
    )
    assert entry.actor == f"key {tenant.api_key[:11]}"
