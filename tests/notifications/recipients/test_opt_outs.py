"""An opt-out holds for the person, whether a message names their id or their address."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notifications.models import Preferences, Recipient
from tenants.admin.display import url_of
from tests.admin.browsing import an_operator
from tests.fixtures import work
from tests.notifications.recipients.reader import link_for, one_click, reasons, send, switches, turn
from tests.notifications.uploads import steps as uploads

ONE_OFF = {"email": "aDA@example.com"}
PHONE = {"phone": "+447400123456"}
ELSEWHERE = {"id": "ada", "email": "work@example.com"}
CHOICES = "recipients/ada/preferences"
EMAIL_NEWS = "email:categories:news"
OUT = "opted_out"
NEW = "new@example.com"
CHANGES = {
    "put": lambda tenant: tenant.put("recipients/ada", {"email": NEW}).expect(200),
    "patch": lambda tenant: tenant.patch("recipients/ada", {"email": NEW}).expect(200),
    "import": lambda tenant: uploads.run(tenant, f"id,email\nada,{NEW}\n"),
    "admin": lambda _: an_operator().save(
        url_of(Recipient, Recipient.objects.get().pk), {"email": NEW}
    ),
}
REMOVALS = {
    "delete": lambda tenant: tenant.delete("recipients/ada").expect(204),
    "erase": lambda tenant: tenant.post("recipients/ada/erase").expect(200),
    "admin": lambda _: an_operator().save(
        url_of(Recipient, Recipient.objects.get().pk, "delete"), {}
    ),
}
both_links = pytest.mark.parametrize("to", ["ada", ONE_OFF], ids=["recipient", "one-off"])


@both_links
def test_an_unsubscribe_stops_mail_to_the_id_and_to_the_address(news, to):
    links = [link_for(news, each) for each in ("ada", ONE_OFF)]

    one_click(link_for(news, to))

    assert reasons(news, "ada", ONE_OFF, ELSEWHERE) == [OUT, OUT, OUT]
    assert reasons(news, "ada", ONE_OFF, category="orders") == ["", ""]
    assert reasons(news, "ada", ONE_OFF, required=True) == ["", ""]
    assert news.get(CHOICES).json()["categories"] == {"news": {"email": False}}
    assert [switches(link)[EMAIL_NEWS] for link in links] == [False, False]


def test_an_opt_out_stops_a_file_send_in_its_own_tenant_alone(news, new_tenant):
    other = new_tenant()
    other.config("email")
    other.template("news", subject="News", text="News")
    news.patch(CHOICES, {"channels": {"email": False}}).expect(200)

    content = "email\nADA@EXAMPLE.COM\nbo@example.com\n"
    uploads.run(news, content, "send", channel="email", template="news")

    found = {row["address"]: row["reason"] for row in news.settle()}
    assert found == {"ADA@example.com": OUT, "bo@example.com": ""}
    assert reasons(other, ONE_OFF) == [""]


def test_a_file_row_that_gives_the_address_obeys_its_opt_outs_whatever_the_id(news):
    news.put("recipients/bo", ONE_OFF).expect(201)
    news.patch(CHOICES, {"channels": {"email": False}}).expect(200)

    # The first send creates the recipient `unknown`.
    for _ in range(2):
        content = "id,email\nunknown,ada@example.com\nbo,\n"
        uploads.run(news, content, "send", channel="email", template="news")
        found = {(row["recipient"], row["reason"]) for row in news.settle()}
        assert found == {("unknown", OUT), ("bo", "")}


@pytest.mark.parametrize("to", ["ada", PHONE], ids=["recipient", "one-off"])
def test_an_opt_out_of_sms_holds_for_the_phone_number_alone(news, to):
    link = link_for(news, to, "sms")

    turn(link, "sms", on=False)

    assert reasons(news, "ada", PHONE, channel="sms") == [OUT, OUT]
    assert reasons(news, "ada", ONE_OFF) == ["", ""]
    turn(link, "sms", on=True)
    assert reasons(news, "ada", PHONE, channel="sms") == ["", ""]


@both_links
@pytest.mark.parametrize("again", ["ada", ONE_OFF], ids=["own-page", "address-page"])
def test_either_page_subscribes_again(news, to, again):
    link = link_for(news, again)
    one_click(link_for(news, to))

    turn(link, EMAIL_NEWS, on=True)

    assert reasons(news, "ada", ONE_OFF) == ["", ""]


@pytest.mark.parametrize(
    ("categories", "reason"),
    [
        ({"NEWS": True}, ""),
        ({"news": {"email": None}}, ""),
        ({"news": None}, ""),
        (None, ""),
        ({"news": {"sms": True}, "orders": True}, OUT),
    ],
)
def test_the_api_lifts_the_opt_out_of_an_address_if_it_names_it(news, categories, reason):
    one_click(link_for(news, ONE_OFF))

    shown = news.patch(CHOICES, {"categories": categories}).expect(200)

    assert reasons(news, "ada", ONE_OFF) == [reason, reason]
    assert shown == news.get(CHOICES).json()
    assert (shown["categories"].get("news", {}).get("email") is False) == bool(reason)


def test_a_later_unsubscribe_wins_over_an_opt_in(news):
    news.patch(CHOICES, {"categories": {"News": True}}).expect(200)

    one_click(link_for(news, ONE_OFF))

    assert reasons(news, "ada") == [OUT]
    assert news.get(CHOICES).json()["categories"]["News"]["email"] is False


def test_recipients_who_share_an_address_keep_their_own_choices(news):
    news.put("recipients/bo", ONE_OFF).expect(201)
    borrowed = {"id": "cy", **ONE_OFF}
    news.put("recipients/cy", {"email": "cy@example.com"}).expect(201)

    one_click(link_for(news, "ada"))
    news.patch("recipients/bo/preferences", {"categories": {"news": True}}).expect(200)

    assert reasons(news, "ada", "bo", ONE_OFF, borrowed, "cy") == [OUT, "", OUT, OUT, ""]


def test_the_detail_says_whose_opt_out_it_was(news):
    one_click(link_for(news, ONE_OFF))
    news.patch(CHOICES, {"categories": {"orders": False}}).expect(200)
    cases = [
        ("ada", "orders", "The recipient"),
        ("ada", "news", "The owner of this address"),
        (ONE_OFF, "orders", "A recipient who has this address"),
        (ELSEWHERE, "news", "The owner of the recipient's stored address"),
    ]

    for to, category, who in cases:
        detail = send(news, to, category=category)["detail"]
        assert detail == f"{who} has turned off email about {category}."


@both_links
@pytest.mark.parametrize("way", CHANGES)
def test_an_opt_out_holds_for_the_old_address_and_the_new(news, to, way):
    one_click(link_for(news, to))

    CHANGES[way](news)

    assert reasons(news, "ada", {"email": NEW}, ONE_OFF) == [OUT, OUT, OUT]
    news.patch(CHOICES, {"categories": {"news": True}}).expect(200)
    assert reasons(news, "ada", {"email": NEW}) == ["", ""]


@pytest.mark.parametrize("way", REMOVALS)
def test_the_addresses_of_a_removed_recipient_keep_their_opt_outs_alone(news, way):
    choices = {"categories": {"news": {"email": False, "push": False}, "orders": True}}
    news.patch(CHOICES, choices).expect(200)

    REMOVALS[way](news)

    kept = dict(Preferences.objects.values_list("address", "preferences"))
    assert kept == {"ada@example.com": {"categories": {"news": {"email": False}}}}
    assert reasons(news, ONE_OFF, {"id": "imported", **ONE_OFF}) == [OUT, OUT]


def test_removing_a_recipient_does_not_unsubscribe_another_with_the_same_address(news):
    news.put("recipients/bo", ONE_OFF).expect(201)
    one_click(link_for(news, "ada"))

    news.delete("recipients/ada").expect(204)

    assert reasons(news, "bo") == [""]


@pytest.mark.embedded
@pytest.mark.parametrize(("required", "queries"), [(False, 1), (True, 0)])
def test_a_batch_to_stored_recipients_reads_opt_outs_at_most_once(news, required, queries):
    people = [{"id": f"u{n}", "email": f"u{n}@example.com"} for n in range(5)]
    news.send("email", people, required=required)

    with CaptureQueriesContext(connection) as captured:
        work()

    statements = [query["sql"] for query in captured]
    assert sum("JOIN notifications_preferences" in sql for sql in statements) == queries
    assert not any("lower(email)" in sql for sql in statements)
