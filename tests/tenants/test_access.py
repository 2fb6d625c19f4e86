from datetime import timedelta

import pytest
from django.utils import timezone

from tenants.access import Right, find_caller
from tenants.models import AuditEntry, Tenant, User
from tenants.origins import is_allowed
from tests.fixtures import Api
from tests.tenants.helpers import PASSWORD, auth, member, recipient

SHOP = "https://shop.example.com"
ALLOW = "Access-Control-Allow-Origin"


def access_now(token):
    caller = find_caller(token)
    return caller.access_to("acme") if caller else None


@pytest.mark.parametrize(
    ("role", "statuses"),
    [
        ("viewer", [200, 403, 403, 403, 403]),
        ("editor", [200, 202, 201, 403, 403]),
        ("owner", [200, 202, 201, 201, 403]),
    ],
)
def test_a_role_limits_a_member(tenant, role, statuses):
    person = member(tenant, role)

    replies = [
        person.get("events"),
        person.post("events", {"type": "t"}),
        person.post("rules", {"key": "r", "steps": [{"channel": "email"}]}),
        person.post("api-keys", {}),
        person.patch("suspend"),
    ]

    assert [reply.status for reply in replies] == statuses


def test_one_token_has_its_own_role_in_each_tenant(tenant, new_tenant):
    ada = member(tenant, "owner")
    member(new_tenant("other"), "viewer", ada.email)
    new_tenant("third")

    assert [row["slug"] for row in ada.list("/api/v1/tenants")] == ["other", "acme"]
    for slug, status in {"acme": 200, "other": 403, "third": 404}.items():
        ada.patch(f"/api/v1/tenants/{slug}", {"name": "x"}).expect(status)
    assert AuditEntry.objects.latest("pk").actor == ada.email


def test_an_operators_login_reaches_every_tenant(tenant):
    User.objects.create_superuser("op@example.com", PASSWORD)
    token = auth("login", email="op@example.com", password=PASSWORD).expect(200)["access"]

    assert Api(token, tenant.prefix).patch("suspend").expect(200)["suspended"]


def test_a_changed_role_and_a_removal_apply_at_once(tenant):
    ada = member(tenant, "editor")
    inbox_token = tenant.post(f"recipients/{ada.recipient}/token").expect(200)["token"]
    connected, widget = ada.token, inbox_token

    tenant.patch(f"members/{ada.id}", {"role": "viewer"}).expect(200)
    assert (access_now(connected)[1], access_now(widget)[1]) == (Right.READ, Right.NONE)
    tenant.delete(f"members/{ada.id}").expect(204)

    assert (access_now(connected), access_now(widget)) == (None, None)
    ada.get(f"recipients/{ada.recipient}/devices").expect(404)


def test_a_deactivated_user_and_a_revoked_key_lose_open_connections_too(tenant):
    ada, key = member(tenant), tenant.post("api-keys", {}).expect(201)
    connected = [ada.token, key["key"]]
    assert all(access_now(caller) for caller in connected)

    User.objects.update(is_active=False)
    tenant.delete(f"api-keys/{key['id']}").expect(204)

    assert [access_now(caller) for caller in connected] == [None, None]
    ada.get("rules").expect(401)
    auth("refresh", refresh=ada.refresh).expect(401)
    auth("login", email=ada.email, password=PASSWORD).expect(401)


# On PostgreSQL the look-up bypasses Django's cursor, which does the counting.
@pytest.mark.embedded
def test_a_key_is_authorised_with_one_query(tenant, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert find_caller(tenant.api_key).access_to("acme")


def test_an_unaccepted_invitation_replaces_no_owner(tenant):
    owner = member(tenant, "owner")
    tenant.post("members", {"email": "typo@example.com", "role": "owner"}).expect(201)

    owner.delete(f"members/{owner.id}").expect(409)


def test_a_recipient_manages_their_devices_until_the_token_expires(tenant, settings):
    own = recipient(tenant, "u1")
    own.post("recipients/u1/devices", {"token": "phone"}).expect(201)
    assert [row["token"] for row in own.list("recipients/u1/devices")] == ["phone"]
    own.delete("recipients/u1/devices/phone").expect(204)

    settings.TIDINGS_RECIPIENT_TOKEN_SECONDS = -1
    recipient(tenant, "u1").get("recipients/u1/devices").expect(401)


def test_a_viewer_manages_only_their_own_devices(tenant):
    ada, bob = member(tenant), member(tenant)

    ada.post(f"recipients/{ada.recipient}/devices", {"token": "phone"}).expect(201)
    ada.post(f"recipients/{bob.recipient}/devices", {"token": "phone"}).expect(403)


@pytest.mark.parametrize(
    ("scope", "status"), [("send", 403), ("backend", 200), ("read", 403), ("manage", 200)]
)
def test_making_a_recipient_token_needs_more_than_reading_or_sending(tenant, scope, status):
    tenant.put("recipients/u1", {}).expect(201)
    key = Api(tenant.post("api-keys", {"scope": scope}).expect(201)["key"], tenant.prefix)

    key.post("recipients/u1/token").expect(status)
    tenant.post("recipients/nobody/token").expect(404)


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("editor", 200), ("owner", 200)])
def test_an_editor_or_owner_makes_recipient_tokens(tenant, role, status):
    tenant.put("recipients/u1", {}).expect(201)

    member(tenant, role).post("recipients/u1/token").expect(status)


def test_only_listed_origins_read_a_recipients_routes_and_their_errors(tenant, new_tenant):
    own, devices = recipient(tenant, "u1"), "recipients/u1/devices"
    new_tenant().patch("", {"allowed_origins": ["https://other.example.com"]}).expect(200)
    listed = tenant.patch("", {"allowed_origins": ["HTTPS://Shop.example.com:443/"]}).expect(200)
    assert listed["allowed_origins"] == [SHOP]

    def replies(origin):
        nobody, headers = Api(None, tenant.prefix), {"Origin": origin}
        asking = headers | {"Access-Control-Request-Method": "DELETE"}
        return [
            nobody.request("OPTIONS", devices, headers=asking),
            own.get(devices, headers=headers),
            own.post(devices, {}, headers=headers),
            nobody.get(devices, headers=headers),
            own.get("recipients/u2/devices", headers=headers),
        ]

    allowed = replies(SHOP)
    assert [(r.status, r.headers[ALLOW]) for r in allowed] == [
        (status, SHOP) for status in (204, 200, 400, 401, 404)
    ]
    assert "Authorization" in allowed[0].headers["Access-Control-Allow-Headers"]
    assert not any(ALLOW in reply.headers for reply in replies("https://other.example.com"))
    assert ALLOW not in tenant.get("rules", headers={"Origin": SHOP}).headers


@pytest.mark.parametrize(
    "origin", ["*", "null", "shop.example.com", f"{SHOP}/app", "https://*.a.b"]
)
def test_what_is_not_an_origin_is_refused(tenant, origin):
    assert "origin" in tenant.patch("", {"allowed_origins": [origin]}).expect(400)["detail"]


def test_an_origin_must_match_exactly_and_is_allowed_per_tenant(tenant, new_tenant, settings):
    new_tenant("other")
    tenant.patch("", {"allowed_origins": [SHOP]}).expect(200)
    ids = dict(Tenant.objects.values_list("slug", "pk"))

    assert is_allowed(SHOP, ids["acme"]) and is_allowed(SHOP, None)
    assert is_allowed(settings.TIDINGS_PUBLIC_URL, ids["other"])
    assert not is_allowed(SHOP, ids["other"])
    assert not any(is_allowed(origin, None) for origin in (SHOP[:-1], "", "\0", "x" * 70_000))


def test_a_replaced_ingest_secret_lasts_for_its_overlap(tenant, monkeypatch):
    old, now = tenant.ingest_secret, timezone.now()
    new = tenant.post("ingest-secret").expect(200)["ingest_secret"]

    def status(secret, hours):
        monkeypatch.setattr(timezone, "now", lambda: now + timedelta(hours=hours))
        tenant.ingest_secret = secret
        return tenant.ingest(b"{}", "t").status

    assert [status(old, 23), status(new, 23), status("", 23)] == [202, 202, 401]
    assert [status(old, 25), status(new, 25)] == [401, 202]
