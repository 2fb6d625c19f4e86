from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notifications.recipients.local_time import next_time, quiet_until
from notifications.recipients.preferences import merge_choices, opt_out_reason
from tests.fixtures import work

ADA = {"id": "ada", "email": "ada@example.com"}
seeded = settings(derandomize=True, deadline=None)
choice = st.sampled_from([None, True, False])
ZONES = ["UTC", "America/Chicago", "Europe/London", "Asia/Kathmandu", "Australia/Lord_Howe"]
CHANGES = [
    datetime(2027, *day, tzinfo=UTC)
    for day in ((3, 14), (11, 7), (3, 28), (10, 31), (4, 3), (10, 2))
]
moments = st.builds(
    lambda day, minutes: day + timedelta(minutes=minutes),
    st.sampled_from(CHANGES),
    st.integers(-1440, 2880),
)
clocks = st.times().map(lambda at: at.strftime("%H:%M"))


def choices(channel, category):
    return merge_choices(
        {}, {"channels": {"email": channel}, "categories": {"orders": {"email": category}}}
    )


@seeded
@given(choice, choice, choice, choice)
def test_an_opt_out_is_final_and_an_opt_in_overrides_the_default(
    channel, category, default_channel, default_category
):
    own, defaults = choices(channel, category), choices(default_channel, default_category)

    refused = opt_out_reason(own, defaults, "email", "orders", "rule")

    if False in (channel, category):
        assert refused[0] == "opted_out"
    elif category or False not in (default_channel, default_category):
        assert refused is None
    elif default_category is False or not (channel or default_category):
        assert refused[0] == "off_by_default"
    else:
        assert refused is None
    assert opt_out_reason(own, defaults, "sms", "orders", "rule") is None


@settings(seeded, max_examples=400)
@given(moments, clocks, clocks, st.sampled_from(ZONES))
def test_quiet_hours_hold_only_within_them_and_release_at_their_end(now, start, end, zone):
    if start == end:
        return

    def is_quiet(moment):
        clock = moment.astimezone(ZoneInfo(zone)).strftime("%H:%M")
        return start <= clock < end if start < end else clock >= start or clock < end

    until = quiet_until(now, {"start": start, "end": end}, zone)

    assert (until is not None) == is_quiet(now)
    if until:
        assert now < until <= now + timedelta(hours=25)
        local = until.astimezone(ZoneInfo(zone))
        was_skipped = (
            local.utcoffset() != (until - timedelta(hours=1)).astimezone(ZoneInfo(zone)).utcoffset()
        )
        assert local.strftime("%H:%M") == end or was_skipped


@pytest.mark.parametrize(
    ("night", "morning"),
    [("2027-11-06T04:00Z", "2027-11-06T13:00Z"), ("2027-11-07T04:00Z", "2027-11-07T14:00Z")],
)
def test_quiet_hours_end_at_eight_in_chicago_on_both_sides_of_the_clock_change(night, morning):
    hours = {"start": "22:00", "end": "08:00"}

    assert quiet_until(
        datetime.fromisoformat(night), hours, "America/Chicago"
    ) == datetime.fromisoformat(morning)


@seeded
@given(moments, st.sampled_from(ZONES))
def test_a_weekly_time_is_the_next_one_on_that_weekday(now, zone):
    found = next_time(now, "monday 09:00", zone)

    assert now < found <= now + timedelta(days=7, hours=1)
    assert found.astimezone(ZoneInfo(zone)).strftime("%A %H:%M") == "Monday 09:00"


def test_preferences_are_merged_and_null_removes_one(tenant):
    tenant.put("recipients/ada", {}).expect(201)
    path = "recipients/ada/preferences"
    tenant.patch(
        path, {"channels": {"sms": False}, "categories": {"orders": {"email": False}}}
    ).expect(200)
    tenant.patch(path, {"channels": {"push": False, "sms": None}}).expect(200)
    tenant.put("recipients/ada", {"name": "Ada"}).expect(200)

    assert tenant.get(path).json() == {
        "channels": {"push": False},
        "categories": {"orders": {"email": False}},
    }
    assert (
        tenant.patch(path, {"channels": {"fax": False}}).expect(400)["errors"][0]["field"]
        == "channels.fax"
    )
    tenant.get("recipients/nobody/preferences").expect(404)


def test_an_opt_out_reaches_what_is_queued_but_not_what_is_required(tenant):
    tenant.config("email", key="mail")
    tenant.post("channel-configs/mail/pause").expect(200)
    for category, required in (("orders", False), ("orders", True), ("news", False)):
        tenant.send("email", [ADA], category=category, required=required)
    work()

    tenant.patch("recipients/ada/preferences", {"categories": {"orders": {"email": False}}}).expect(
        200
    )
    tenant.post("channel-configs/mail/resume").expect(200)

    assert [row["reason"] for row in tenant.settle()] == ["opted_out", "", ""]


def test_a_tenants_default_holds_until_the_recipient_opts_in(tenant):
    tenant.config("email")
    tenant.patch("preferences", {"categories": {"news": False}}).expect(200)
    tenant.send("email", [ADA], category="news")
    tenant.settle()
    tenant.patch("recipients/ada/preferences", {"categories": {"news": {"email": True}}}).expect(
        200
    )
    tenant.send("email", [ADA], category="news")

    assert [row["reason"] for row in tenant.settle()] == ["off_by_default", ""]


def test_quiet_hours_hold_all_but_the_urgent_and_required_until_they_are_lifted(tenant):
    tenant.config("email")
    now = datetime.now(ZoneInfo("Asia/Tokyo"))
    morning = (now + timedelta(hours=3)).replace(second=0, microsecond=0)
    hours = {"start": f"{now - timedelta(hours=1):%H:%M}", "end": f"{morning:%H:%M}"}
    tenant.put("recipients/ada", {**ADA, "timezone": "Asia/Tokyo", "quiet_hours": hours}).expect(
        201
    )
    for options in ({}, {"priority": "urgent"}, {"required": True}):
        tenant.send("email", ["ada"], category="news", **options)
    tenant.send("in_app", ["ada"], category="news")

    work()

    held, *others = sorted(tenant.deliveries(), key=lambda row: row["event"])
    assert (held["reason"], datetime.fromisoformat(held["due_at"])) == ("quiet_hours", morning)
    assert [row["status"] for row in others] == ["sent", "sent", "delivered"]
    tenant.patch("recipients/ada", {"quiet_hours": None}).expect(200)
    assert tenant.settle()[0]["status"] == "sent"


def test_a_one_time_code_passes_an_opt_out_and_copied_mail_has_no_link(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.send("email", [ADA], category="news", cc=["boss@example.com"])
    tenant.settle()
    tenant.patch("recipients/ada/preferences", {"channels": {"email": False}}).expect(200)
    tenant.send("email", [ADA], category="news", sensitive=True)

    tenant.settle()

    assert [mail.parsed["List-Unsubscribe"] for mail in mail_server.messages] == [None, None]
