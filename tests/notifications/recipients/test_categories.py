"""Categories compare without case, and are plain text."""

import pytest

from notifications.models import Recipient
from tests.notifications.recipients.test_page import ADA, boxes, form_of, link_in, outcome, reader
from tests.notifications.uploads.steps import post_file

PREFERENCES = "recipients/ada/preferences"


def change(tenant, categories, path=PREFERENCES):
    return tenant.patch(path, {"categories": categories}).expect(200)["categories"]


@pytest.mark.parametrize(
    ("path", "reason"), [(PREFERENCES, "opted_out"), ("preferences", "off_by_default")]
)
def test_a_choice_holds_for_a_category_in_any_case(tenant, path, reason):
    tenant.config("email")
    tenant.put("recipients/ada", ADA).expect(201)
    tenant.rule("email", category="ÉTÉ")
    change(tenant, {"news": False, "été": False}, path)

    tenant.send("email", ["ada"], category="News")
    tenant.event(to=["ada"])

    assert [row["reason"] for row in tenant.settle()] == [reason, reason]
    assert {row["category"] for row in tenant.list("notifications")} == {"News", "ÉTÉ"}


def test_a_change_in_another_case_keeps_the_stored_spelling(tenant):
    tenant.put("recipients/ada", {}).expect(201)
    change(tenant, {"News": {"email": False}})

    assert change(tenant, {"NEWS": {"sms": False}}) == {"News": {"email": False, "sms": False}}
    assert change(tenant, {"news": {"sms": True}, "News": None}) == {"news": {"sms": True}}
    assert change(tenant, {"NEWS": None}) == {}


def test_of_two_spellings_stored_by_an_earlier_release_off_wins_until_it_is_changed(tenant):
    tenant.config("email")
    tenant.rule("email", category="News")
    tenant.put("recipients/ada", ADA).expect(201)
    stored = {"News": {"email": True}, "news": {"email": False}}
    Recipient.objects.update(preferences={"categories": stored})

    assert outcome(tenant, "t") == "skipped"
    change(tenant, {"News": {"email": True}})
    assert outcome(tenant, "t") == "sent"


def test_the_page_has_one_switch_for_all_spellings(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.rule("email", "sms", event_type="a", category="news")
    tenant.rule("email", event_type="b", category="News")
    outcome(tenant, "b")
    link = link_in(mail_server.messages[0])
    page = reader().get(link)
    assert list(boxes(page)) == ["email:categories:News", "sms:categories:News", "email", "sms"]

    form = form_of(page)
    del form["email:categories:News"]
    reader().post(link, form)

    assert [outcome(tenant, type) for type in "ab"] == ["skipped", "skipped"]


@pytest.mark.parametrize("category", ["{{ data.kind }}", "{% if data.a %}a{% endif %}"])
def test_liquid_in_a_category_is_refused(tenant, category):
    tenant.template("t", text="Hello")
    tenant.rule("email", key="stored")
    send = {"channel": "email", "template": "t", "category": category}

    for reply in (
        tenant.post("send", send | {"to": [ADA]}),
        post_file(tenant, "id\nada\n", "send", **send),
        tenant.post("rules", {"key": "r", "category": category, "steps": [{"channel": "email"}]}),
        tenant.patch("rules/stored", {"category": category}),
    ):
        (error,) = reply.expect(400)["errors"]
        assert error["field"] == "category" and "Liquid" in error["message"]


@pytest.mark.parametrize("order", [1, -1])
def test_writing_back_two_stored_spellings_keeps_the_opt_out(tenant, order):
    tenant.config("email")
    tenant.rule("email", category="News")
    tenant.put("recipients/ada", ADA).expect(201)
    stored = dict([("news", {"email": False}), ("News", {"email": True})][::order])
    Recipient.objects.update(preferences={"categories": stored})

    change(tenant, stored)

    assert outcome(tenant, "t") == "skipped"
