"""Export and erasure of earlier addresses, and by address."""

import pytest

from notifications.models import Recipient
from notifications.privacy import purge
from tenants.admin.display import url_of
from tenants.models import AuditEntry
from tests.admin.browsing import an_operator, member_of
from tests.fixtures import work
from tests.notifications.privacy.stored import tables_holding
from tests.notifications.uploads import steps as uploads

OLD, NEW, PHONE = "quokka@example.com", "new@example.com", "+966501234567"
LATER = "2999-01-01T00:00:00Z"
CHANGES = {
    "put": lambda tenant: tenant.put("recipients/ada", {"email": NEW}).expect(200),
    "patch": lambda tenant: tenant.patch("recipients/ada", {"email": NEW}).expect(200),
    "import": lambda tenant: uploads.run(tenant, f"id,email\nada,{NEW}\n"),
    "admin": lambda tenant: an_operator().save(
        url_of(Recipient, Recipient.objects.get().pk), {"email": NEW}
    ),
}


@pytest.fixture(autouse=True)
def configs(tenant):
    tenant.config("email")
    tenant.config("sms")


def suppress(tenant, address):
    entry = {"channel": "email", "address": address, "reason": "complaint", "detail": "Asked"}
    return tenant.post("suppressions", entry).expect(201)["id"]


def addresses(rows):
    return sorted(row["address"] for row in rows)


@pytest.mark.parametrize("change", CHANGES)
def test_an_earlier_address_is_exported_and_erased(tenant, change):
    tenant.put("recipients/ada", {"email": OLD.capitalize()}).expect(201)
    tenant.send("email", [{"email": OLD}])
    tenant.settle()
    lifted = suppress(tenant, OLD)
    CHANGES[change](tenant)

    export = tenant.get("recipients/ada/export").expect(200)
    assert addresses(export["deliveries"]) == addresses(export["suppressions"]) == [OLD]
    assert export["earlier_addresses"] == [OLD]

    tenant.delete(f"suppressions/{lifted}").expect(204)
    assert tenant.post("recipients/ada/erase").expect(200)["notifications"] == 1
    assert tables_holding(OLD) == set()


@pytest.mark.parametrize("created", ["by a PUT", "inline", "and deleted"])
def test_deliveries_show_an_earlier_address_that_was_not_recorded(tenant, created):
    if created != "inline":
        tenant.put("recipients/ada", {"phone": PHONE}).expect(201)
    tenant.send("sms", [{"id": "ada", "phone": PHONE} if created == "inline" else "ada"])
    tenant.send("sms", [{"phone": PHONE}])
    tenant.settle()
    # As 0.2.0 changed it.
    Recipient.objects.update(phone="")
    if created == "and deleted":
        tenant.delete("recipients/ada").expect(204)

    assert tenant.post("recipients/ada/erase").expect(200)["notifications"] == 2
    assert tables_holding(PHONE) == set()


def test_an_interrupted_erasure_still_knows_the_earlier_address(tenant, monkeypatch):
    tenant.put("recipients/ada", {"email": OLD}).expect(201)
    tenant.send("email", ["ada"])
    tenant.settle()
    tenant.send("email", [{"email": OLD}])
    tenant.settle()
    tenant.delete(f"suppressions/{suppress(tenant, OLD)}").expect(204)
    Recipient.objects.update(email=NEW)
    delete = purge.delete_notifications

    def delete_once(*arguments, **options):
        monkeypatch.setattr(purge, "delete_notifications", None)
        delete(*arguments, **options)

    monkeypatch.setattr(purge, "BATCH_SIZE", 1)
    monkeypatch.setattr(purge, "delete_notifications", delete_once)
    with pytest.raises(TypeError):
        tenant.post("recipients/ada/erase")
    monkeypatch.undo()

    tenant.post("recipients/ada/erase").expect(200)
    assert tenant.deliveries() == [] and "tenants_auditentry" not in tables_holding(OLD)


@pytest.mark.parametrize("why", ["bob has it", "bob had it", "it was an override"])
def test_an_address_that_may_be_someone_elses_is_left_alone(tenant, why):
    if why == "it was an override":
        tenant.put("recipients/ada", {"email": NEW}).expect(201)
        tenant.send("email", [{"id": "ada", "email": OLD}])
    else:
        tenant.put("recipients/ada", {"email": OLD}).expect(201)
        tenant.send("email", ["ada"])
    tenant.settle()
    tenant.put("recipients/ada", {"email": NEW}).expect(200)
    if why != "it was an override":
        tenant.put("recipients/bob", {"email": OLD.upper()}).expect(201)
    if why == "bob had it":
        tenant.put("recipients/bob", {}).expect(200)
    theirs = tenant.send("email", [{"email": OLD}])
    tenant.settle()
    suppress(tenant, OLD)

    export = tenant.get("recipients/ada/export").expect(200)
    assert len(export["deliveries"]) == 1 and export["suppressions"] == []

    tenant.post("recipients/ada/erase").expect(200)
    assert [row["event"] for row in tenant.deliveries()] == [theirs]
    assert tenant.list("suppressions")[0]["detail"] == "Asked"


def test_someone_with_no_recipient_is_exported_and_erased_by_address(tenant, new_tenant, receiver):
    tenant.webhook(receiver, status_events=["delivery.sent"])
    other = new_tenant()
    other.send("email", [{"email": OLD}], send_at=LATER)
    tenant.send("email", [{"email": OLD}], data={"note": "quokka"})
    tenant.settle()
    tenant.send("email", [{"email": OLD}], send_at=LATER)
    tenant.send("email", [{"email": NEW}], send_at=LATER)
    uploads.check(tenant, f"id,email\nada,{OLD}\nbob,{NEW}\n")
    work()

    export = tenant.get("export?email=+Quokka@EXAMPLE.com").expect(200)
    assert export["recipient"] is None and addresses(export["deliveries"]) == [OLD, OLD]
    assert export["events"][0]["data"] == {"note": "quokka"} and len(export["upload_rows"]) == 1

    done = tenant.post("erase", {"email": OLD.upper()}).expect(200)
    assert (done["notifications"], done["cancelled"]) == (2, 1)
    assert [(d["address"], d["status"]) for d in tenant.deliveries(channel="email")] == [
        (NEW, "pending")
    ]
    assert AuditEntry.objects.get(action="erased").subject == "(erased)"
    assert other.post("erase", {"email": OLD}).expect(200)["notifications"] == 1
    assert tables_holding("quokka") == set()
    assert tenant.get(f"export?email={OLD}").expect(200)["events"] == []


def test_an_address_covers_the_whole_recipient_who_has_it(tenant):
    tenant.patch("", {"phone_region": "SA"}).expect(200)
    tenant.send("email", [{"id": "ada", "email": OLD, "phone": PHONE}])
    tenant.settle()

    by_id = tenant.get("recipients/ada/export").expect(200)
    assert tenant.get("export?phone=050 123 4567").expect(200) == by_id
    tenant.post("erase", {"phone": "050-123-4567"}).expect(200)
    assert tables_holding(OLD) == set()


@pytest.mark.parametrize("region", ["", "US"])
def test_the_plus_of_a_phone_number_in_a_query_needs_no_encoding(tenant, region):
    tenant.patch("", {"phone_region": region}).expect(200)
    # Without its plus, this is also a possible number in the US.
    tenant.put("recipients/ada", {"phone": "+6591234567"}).expect(201)

    assert tenant.get("export?phone=+6591234567").expect(200)["recipient"]["id"] == "ada"
    assert len(tenant.get("recipients?phone=+6591234567").expect(200)["results"]) == 1


def test_an_address_that_recipients_share_is_refused(tenant):
    for key in ("ada", "bob"):
        tenant.put(f"recipients/{key}", {"email": OLD}).expect(201)

    for reply in tenant.get(f"export?email={OLD}"), tenant.post("erase", {"email": OLD}):
        problem = reply.expect(409)
        assert problem["code"] == "shared_address" and "ada, bob" in problem["detail"]
    assert Recipient.objects.count() == 2


def test_recipients_who_no_longer_have_the_address_are_named_and_kept(tenant):
    tenant.send("email", [{"id": "gone", "email": OLD}, {"email": NEW}])
    tenant.settle()
    tenant.delete("recipients/gone").expect(204)
    tenant.put("recipients/moved", {"email": OLD}).expect(201)
    tenant.put("recipients/moved", {}).expect(200)

    for reply in tenant.get(f"export?email={OLD}"), tenant.post("erase", {"email": OLD}):
        assert reply.expect(200)["other_recipients"] == ["gone", "moved"]
    assert len(tenant.deliveries()) == 2


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({}, "Give an email or a phone."),
        ({"email": OLD, "phone": PHONE}, "Give an email or a phone, not both."),
        ({"email": "quokka"}, "email: Enter a valid email address."),
        ({"phone": "0501234567"}, "phone: Start the number with +"),
        ({"email": OLD, "dry_run": "true"}, "dry_run: Unknown field."),
    ],
)
def test_a_bad_address_is_refused(tenant, given, error):
    query = "&".join(f"{name}={value}" for name, value in given.items()).replace("+", "%2B")
    for reply in tenant.get(f"export?{query}"), tenant.post("erase", given):
        assert reply.expect(400)["detail"].startswith(error)


@pytest.mark.parametrize(("scope", "export"), [("read", 200), ("backend", 403)])
def test_the_rights_are_those_of_the_routes_by_id(tenant, scope, export):
    tenant.token = tenant.post("api-keys", {"name": "Other", "scope": scope}).expect(201)["key"]

    tenant.get(f"export?email={OLD}").expect(export)
    tenant.post("erase", {"email": OLD}).expect(403)


def test_an_editor_erases_by_address_in_the_admin(tenant, new_tenant):
    new_tenant("other")
    tenant.send("email", [{"email": OLD}])
    tenant.settle()
    url, form = url_of(Recipient, page="erase_address"), {"tenant": "acme", "email": OLD}
    editor = member_of("acme", "editor")

    assert member_of("acme", "viewer").post(url, form).status == 403
    assert "Choose a tenant" in editor.post(url, form | {"tenant": "other"}).text
    assert url in editor.get(url_of(Recipient)).text
    assert "Notifications deleted" in editor.submit(url, form).text
    assert tables_holding(OLD) == set()
