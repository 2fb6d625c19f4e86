import pytest

from notifications.models import Recipient
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fixtures import work


def test_put_replaces_patch_changes_and_delete_removes(tenant):
    full = {
        "email": "Ada@EXAMPLE.com",
        "name": "Ada",
        "timezone": "europe/paris",
        "data": {"z": "\0"},
    }
    made = tenant.put("recipients/a.b@c", full).expect(201)
    assert (made["id"], made["email"], made["timezone"]) == (
        "a.b@c",
        "Ada@example.com",
        "Europe/Paris",
    )

    patched = tenant.patch("recipients/a.b@c", {"name": None, "locale": "FR"}).expect(200)
    assert (patched["name"], patched["locale"], patched["data"]) == ("", "fr", {"z": "\0"})
    replaced = tenant.put("recipients/a.b@c", {"name": "A"}).expect(200)
    assert (replaced["name"], replaced["email"], replaced["data"]) == ("A", "", {})

    tenant.delete("recipients/a.b@c").expect(204)
    tenant.patch("recipients/a.b@c", {}).expect(404)


def test_patch_merges_data_and_null_removes_a_key(tenant):
    def patched(data):
        return tenant.patch("recipients/u", {"data": data}).expect(200)["data"]

    stored = {"plan": "pro", "seats": 3, "unset": None, "home": {"city": "Oslo", "zip": "0150"}}
    tenant.put("recipients/u", {"data": stored}).expect(201)
    merged = {"plan": "pro", "unset": None, "home": {"city": "Rome"}, "vip": False}

    assert (
        patched({"seats": None, "absent": None, "home": {"city": "Rome"}, "vip": False}) == merged
    )
    assert patched({}) == merged
    assert patched(None) == {}


def test_the_limit_on_data_applies_to_the_merged_value(tenant):
    large = "x" * 40_000
    tenant.put("recipients/u", {"data": {"a": large}}).expect(201)

    refused = tenant.patch("recipients/u", {"data": {"b": large}}).expect(400)

    assert refused["errors"][0]["field"] == "data"
    tenant.patch("recipients/u", {"data": {"a": None, "b": large}}).expect(200)


def test_the_admin_s_form_shows_all_the_data_and_so_replaces_it(tenant):
    tenant.put("recipients/u", {"data": {"a": 1, "b": 2}}).expect(201)
    page = url_of(Recipient, Recipient.objects.get().pk)

    member_of("acme", "editor").save(page, {"data": ["0"]})

    assert tenant.get("recipients/u").expect(200)["data"] == {"a": 1}


@pytest.mark.parametrize(
    "typed",
    [
        "+966501234567",
        "+966 (0) 50-123-4567",
        "00966 50 123 4567",
        "050 123 4567",
        "(050) 123.4567",
        "966501234567",
        "٠٥٠١٢٣٤٥٦٧",
        "۰۰۹۶۶۵۰۱۲۳۴۵۶۷",
        "\u202a+966\u00a050\u2011123\u20114567\u202c",
        501234567,
    ],
)
def test_a_phone_number_is_read_as_people_type_it(tenant, typed):
    tenant.patch("", {"phone_region": "sa"}).expect(200)

    assert tenant.put("recipients/u", {"phone": typed}).expect(201)["phone"] == "+966501234567"


def test_00_is_international_in_any_region(tenant):
    tenant.patch("", {"phone_region": "US"}).expect(200)

    assert (
        tenant.put("recipients/u", {"phone": "0044 7400 123456"}).json()["phone"] == "+447400123456"
    )


@pytest.mark.parametrize("typed", ["12", "9.66501E+11", "call me", "+999 1234567", "+1 555 0100"])
def test_what_is_not_a_phone_number_is_refused(tenant, typed):
    tenant.patch("", {"phone_region": "SA"}).expect(200)

    assert tenant.put("recipients/u", {"phone": typed}).expect(400)["errors"][0]["field"] == "phone"


def test_each_device_gets_a_delivery_through_its_apps_config(tenant):
    tenant.put("recipients/u", {}).expect(201)
    for app in ("shop", "driver"):
        tenant.config("push", key=app, app=app)
        tenant.post(
            "recipients/u/devices", {"token": f"t:{app}", "platform": "ios", "app": app}
        ).expect(201)

    tenant.send("push", ["u"])
    tenant.send("push", ["u"], app="driver")

    sent = [(row["address"], row["config"], row["status"]) for row in tenant.settle()]
    assert sent == [("t:shop", "shop", "sent"), *[("t:driver", "driver", "sent")] * 2]


def test_a_token_that_moves_leaves_its_first_recipient_with_what_was_queued(tenant):
    tenant.config("push", key="push")
    tenant.post("channel-configs/push/pause").expect(200)
    for key in ("first", "second"):
        tenant.put(f"recipients/{key}", {}).expect(201)
    tenant.post("recipients/first/devices", {"token": "tok"}).expect(201)
    tenant.send("push", ["first"])
    work()

    tenant.post("recipients/second/devices", {"token": "tok"}).expect(201)
    tenant.post("channel-configs/push/resume").expect(200)

    assert tenant.list("recipients/first/devices") == []
    assert tenant.settle()[0]["status"] == "skipped"
    tenant.delete("recipients/first/devices/tok").expect(404)
    tenant.delete("recipients/second/devices/tok").expect(204)


@pytest.mark.parametrize(
    ("reason", "required", "status"),
    [
        ("complaint", False, "skipped"),
        ("complaint", True, "sent"),
        ("hard_bounce", True, "skipped"),
        ("manual", True, "skipped"),
    ],
)
def test_a_required_message_bypasses_only_a_complaint_suppression(tenant, reason, required, status):
    tenant.config("email")
    entry = {"channel": "email", "address": "ADA@example.com", "reason": reason}
    made = tenant.post("suppressions", entry).expect(201)
    tenant.send("email", [{"email": "Ada@example.com"}], required=required)
    assert tenant.settle()[0]["status"] == status

    tenant.delete(f"suppressions/{made['id']}").expect(204)
    tenant.send("email", [{"email": "Ada@example.com"}], required=required)

    assert tenant.settle()[1]["status"] == "sent"


def test_a_patch_of_an_id_too_long_to_exist_is_not_found(tenant):
    tenant.patch(f"recipients/{'x' * 300}", {"name": "Ada"}).expect(404)
