"""Trying drafts, test sends, rollback and the forms for preferences."""

import pytest

from notifications.models import Event, Preferences, Recipient, Rule, Template, TemplateVersion
from tenants.admin.display import url_of
from tests.admin.browsing import member_of


@pytest.fixture
def editor(tenant):
    tenant.config("email")
    return member_of("acme", "editor")


def test_a_draft_template_is_previewed_and_sent_but_not_saved(editor, tenant):
    tenant.template("hello", text="Stored")
    url = url_of(Template, Template.objects.get().pk)
    typed = {"content.0.value.text": "Hi {{ data.who }}", "_trial": "try"}
    assert "data.who" in editor.submit(url, typed).text
    typed["sample.data"] = '{"who": "<b>Ada"}'
    page = editor.submit(url, typed)
    assert "Hi <b>Ada" in page.text and "<b>Ada" not in page.source
    assert not Event.objects.exists()
    editor.submit(url, typed | {"_trial": "send", "send_to": "ada@example.com"})
    tenant.settle()
    sent = tenant.delivery(status="sent")
    assert sent["address"] == "ada@example.com" and "Hi <b>Ada" in sent["content"]["text"]
    assert Template.objects.get().version == 1


def test_a_template_is_rolled_back(editor, tenant):
    tenant.template("hello", text="First")
    tenant.patch("templates/hello", {"content": {"en": {"text": "Second"}}}).expect(200)
    editor.save(url_of(TemplateVersion, TemplateVersion.objects.get(version=1).pk, "roll_back"))
    stored = tenant.get("templates/hello").expect(200)
    assert (stored["version"], stored["content"]) == (3, {"en": {"text": "First"}})


def test_a_draft_rule_shows_who_would_have_got_what(editor, tenant):
    tenant.template("big", subject="Total {{ data.total }}")
    for name, total, sensitive in (("ada", 500, False), ("bo", 5, False), ("cy", 777, True)):
        to = [{"email": f"{name}@example.com"}]
        tenant.event("order", to=to, data={"total": total}, sensitive=sensitive)
    typed = {"event_type": "order", "condition": "data.total > 100", "_trial": "try"}
    typed |= {"steps.0.channel": "email", "steps.0.template": "big"}
    shown = editor.submit(url_of(Rule, page="add"), typed).text
    assert "matches 1 of the latest 2" in shown and "Total 500" in shown and "ada@" in shown
    assert "bo@" not in shown and "cy@" not in shown
    assert not Rule.objects.exists() and tenant.settle() == []


def test_a_test_event_is_a_real_one(editor, tenant):
    tenant.rule("email")
    url = url_of(Event, page="test")
    assert list(editor.submit(url, {"type": "t", "to": "not@valid"}).errors) == ["to"]
    editor.save(url, {"type": "t", "to": "ada@example.com"})
    assert [(row["address"], row["status"]) for row in tenant.settle()] == [
        ("ada@example.com", "sent")
    ]


def test_a_stale_form_of_preferences_undoes_no_later_choice(editor, tenant):
    tenant.rule("email", category="news")
    tenant.put("recipients/ada", {}).expect(201)
    url = url_of(Recipient, Recipient.objects.get().pk, "preferences")
    stale = editor.get(url).fields
    tenant.patch("recipients/ada/preferences", {"channels": {"sms": False}}).expect(200)
    assert editor.post(url, stale | {"email:categories:news": "off"}).status == 302
    assert tenant.get("recipients/ada/preferences").expect(200) == {
        "channels": {"sms": False},
        "categories": {"news": {"email": False}},
    }


def test_a_tenants_defaults_are_set_and_taken_back(editor, tenant):
    url = url_of(Preferences, page="defaults")
    assert "Name the other category." in editor.submit(url, {"sms:new:": "off"}).text
    editor.save(url, {"sms:new:": "off", "new": "offers"})
    assert tenant.get("preferences").expect(200)["categories"] == {"offers": {"sms": False}}
    editor.save(url, {"sms:categories:offers": ""})
    assert tenant.get("preferences").expect(200)["categories"] == {}
