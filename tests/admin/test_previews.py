"""Previews of drafts, test sends, rollback and the forms for preferences."""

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
    typed = {"content.0.value.text": "Hi {{ data.who }}", "_preview": "try"}
    assert "data.who" in editor.submit(url, typed).text
    typed["sample.data"] = '{"who": "<b>Ada"}'
    page = editor.submit(url, typed)
    assert "Hi <b>Ada" in page.text and "<b>Ada" not in page.source
    assert not Event.objects.exists()
    editor.submit(url, typed | {"_preview": "send", "send_to": "ada@example.com"})
    tenant.settle()
    sent = tenant.delivery(status="sent")
    assert sent["address"] == "ada@example.com" and "Hi <b>Ada" in sent["content"]["text"]
    assert Template.objects.get().version == 1


def test_a_new_templates_preview_says_what_to_do_next(editor):
    url, typed = url_of(Template, page="add"), {"_preview": "try"}
    blank = editor.submit(url, typed).text
    assert "Write a subject" in blank and "t-alert" not in blank
    typed["content.0.value.text"] = "Hi {{ data.who }}"
    assert "Give it a value under Sample" in editor.submit(url, typed).text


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
    typed = {"event_type": "order", "condition": "data.total > 100", "_preview": "try"}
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


def test_a_test_event_keeps_an_amount_as_it_was_typed(editor, tenant):
    tenant.template("due", subject="Pay {{ data.amount }}")
    tenant.post("rules", {"key": "r", "steps": [{"channel": "email", "template": "due"}]})
    amount = {"data": "0", "data.0.name": "amount", "data.0.value": "12.50"}
    editor.save(url_of(Event, page="test"), {"type": "t", "to": "ada@example.com"} | amount)
    tenant.settle()
    assert tenant.delivery(status="sent")["content"]["subject"] == "Pay 12.50"


def test_a_recipients_page_gives_their_preferences_in_words(editor, tenant):
    tenant.put("recipients/ada", {}).expect(201)
    choices = {"channels": {"sms": False}, "categories": {"news": {"email": True}}}
    tenant.patch("recipients/ada/preferences", choices).expect(200)
    page = editor.get(url_of(Recipient, Recipient.objects.get().pk))
    assert "sms off for everything, email on for news" in page.text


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


def test_the_form_of_preferences_has_one_row_for_all_spellings_of_a_category(editor, tenant):
    tenant.rule("email", category="News")
    tenant.patch("preferences", {"categories": {"news": {"email": False}}}).expect(200)
    fields = editor.get(url_of(Preferences, page="defaults")).fields
    assert fields["email:categories:News"] == ["off"] and "email:categories:news" not in fields


def test_a_tenants_defaults_are_set_and_cleared(editor, tenant):
    url = url_of(Preferences, page="defaults")
    assert "Name the other category." in editor.submit(url, {"sms:new:": "off"}).text
    editor.save(url, {"sms:new:": "off", "new": "offers"})
    assert tenant.get("preferences").expect(200)["categories"] == {"offers": {"sms": False}}
    editor.save(url, {"sms:categories:offers": ""})
    assert tenant.get("preferences").expect(200)["categories"] == {}


def test_the_form_of_preferences_lists_the_categories_of_direct_sends(editor, tenant):
    tenant.put("recipients/ada", {"email": "ada@example.com"}).expect(201)
    tenant.send("email", ["ada"], category="offers")
    tenant.send("email", ["ada"], category="security", required=True)
    tenant.settle()
    tenant.patch("recipients/ada/preferences", {"categories": {"tips": False}}).expect(200)

    fields = editor.get(url_of(Recipient, Recipient.objects.get().pk, "preferences")).fields

    rows = {name: value for name, value in fields.items() if name.startswith("email:categories:")}
    assert rows == {"email:categories:offers": [""], "email:categories:tips": ["off"]}
