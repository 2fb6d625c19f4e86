"""The template editor's sample: the stored one, real events and recipients, and its variables."""

import html
import json
import re

import pytest

from notifications.models import Event, Template
from notifications.recipients import links
from notifications.recipients.links import PreferenceLink
from tenants.admin.display import url_of
from tenants.models import Tenant
from tests.admin.browsing import an_operator, member_of
from tests.fixtures import work_until

TEXT = "content.0.value.text"
ADA = {"name": "Ada", "email": "ada@example.com", "locale": "ar", "data": {"plan": "gold"}}


@pytest.fixture
def editor(tenant):
    tenant.template("hello", text="Stored")
    return member_of("acme", "editor")


def url():
    return url_of(Template, Template.objects.get(tenant__slug="acme").pk)


def preview(editor, text, sample=None, **options):
    typed = {f"preview.{name}": value for name, value in options.items()}
    typed |= {f"sample.{name}": value for name, value in (sample or {}).items()}
    return editor.submit(url(), typed | {TEXT: text, "_preview": "try"})


def attributes(page, name):
    return [html.unescape(each) for each in re.findall(f'{name}="([^"]*)"', page.source)]


def test_the_sample_is_saved_with_the_template_and_makes_no_version(editor, tenant):
    editor.save(url(), {"sample.data": '{"total": 19.90}', "sample.recipient.name": "Bo"})

    stored = tenant.get("templates/hello").expect(200)
    assert stored["sample"] == {"data": {"total": 19.9}, "recipient": {"name": "Bo"}}
    assert stored["version"] == 1
    assert "Bo owes 19.90" in preview(editor, "{{ recipient.name }} owes {{ data.total }}").text
    editor.save(url(), {"sample.data": "", "sample.recipient.name": ""})
    assert tenant.get("templates/hello").expect(200)["sample"] == {}


@pytest.mark.parametrize(
    ("box", "typed", "error"),
    [
        ("data", '{"order": }', "not valid JSON"),
        ("data", "[" * 5000, "not valid JSON"),
        ("data", "[1]", "Expected an object"),
        ("events", "{}", "Expected a list"),
        ("recipient.data", "{", "not valid JSON"),
        ("recipient.timezone", "Mars", "Not a time zone"),
    ],
    ids=["syntax", "deep", "list", "events", "recipient", "timezone"],
)
def test_a_bad_sample_is_named_in_the_preview_and_kept_in_the_form(editor, box, typed, error):
    assert re.search(f"sample.{box}: .*{error}", preview(editor, "Hi", {box: typed}).text)
    page = editor.submit(url(), {f"sample.{box}": typed})
    assert error in page.errors[f"sample.{box}"] and page.fields[f"sample.{box}"] == [typed]


def test_a_real_event_and_recipient_are_previewed_but_never_saved(editor, tenant):
    tenant.put("recipients/ada", ADA).expect(201)
    event = tenant.event("order.paid", data={"order": 7})
    text = "{{ event.id }} {{ data.order }} {{ recipient.name }} {{ recipient.data.plan }}"

    assert f'<option value="{event}">order.paid' in editor.get(url()).source
    assert f"{event} 7 Ada gold" in preview(editor, text, event=event, recipient="ada").text
    assert "no recipient with the id bo" in preview(editor, text, recipient="bo").text
    editor.save(url(), {TEXT: text, "preview.event": event, "preview.recipient": "ada"})
    assert Template.objects.get().sample == {}


def test_a_sensitive_erased_or_foreign_event_is_neither_offered_nor_shown(
    editor, tenant, new_tenant
):
    data, other = {"code": "s3cret"}, new_tenant("other")
    other.put("recipients/eve", {"name": "s3cret"}).expect(201)
    tenant.event(data={"code": "plain"})
    erased = tenant.event(data=data, to=[{"id": "ada"}])
    tenant.settle()
    tenant.post("recipients/ada/erase").expect(200)
    hidden = [erased, tenant.event(data=data, sensitive=True), other.event(data=data)]
    latest = tenant.event(data={"code": "latest"})

    offered = editor.get(url()).source
    for event in hidden:
        shown = preview(editor, "{{ data }}", event=event).text
        assert event not in offered and "no longer available" in shown and "s3cret" not in shown
    assert "no recipient" in preview(editor, "{{ recipient.name }}", recipient="eve").text
    codes = "{% for each in events %}{{ each.data.code }};{% endfor %}"
    assert "<pre>plain;latest;" in preview(editor, codes, event=latest, digest="on").text


def test_a_preference_link_in_real_data_does_not_reach_the_template(editor, tenant):
    link = links.url(PreferenceLink(Tenant.objects.get().pk, "ada"))
    tenant.put("recipients/ada", {"data": {"link": link}}).expect(201)
    event = tenant.event(data={"link": link})
    text = "{{ data.link | upcase }} {{ recipient.data.link | upcase }}"

    shown = preview(editor, text, event=event, recipient="ada").text

    assert shown.count("/PREFERENCES/HIDDEN") == 2 and link not in shown


def test_a_frequent_type_does_not_crowd_out_a_rare_one(editor, tenant):
    rare = tenant.event("rare")
    frequent = tenant.events(60, "frequent")

    offered = attributes(editor.get(url()), "<option value")

    assert [each for each in offered if each in (rare, *frequent)] == [*frequent[:-4:-1], rare]


def test_a_copy_of_a_real_event_has_its_fields_and_none_of_its_values(editor, tenant):
    data = {
        "name": "Ada", "email": "ada@example.org", "id": 7731, "paid": True, "note": None,
        "at": "2026-03-01T10:00:00Z", "total": 88.25, "currency": "GBP",
        "items": [{"url": "https://shop.example/ada"}] * 5,
    }  # fmt: skip
    page = preview(editor, "Hi", event=tenant.event("order.paid", data=data))

    (copy,) = map(json.loads, attributes(page, "data-fill"))
    editor.save(url(), copy)

    assert Template.objects.get().sample == {
        "type": "order.paid",
        "data": {
            "name": "Sample name", "email": "someone@example.com", "id": 42, "paid": True,
            "note": None, "at": "2030-01-15T09:30:00Z", "total": 12.5, "currency": "EUR",
            "items": [{"url": "https://example.com/"}] * 3,
        },
    }  # fmt: skip


def test_a_copy_of_a_real_event_has_no_field_that_is_named_by_an_address(editor, tenant):
    data = {"votes": {"ada@example.org": "yes", "+14155552671": "no", "2027": 2}}
    page = preview(editor, "Hi", event=tenant.event(data=data))

    (copy,) = map(json.loads, attributes(page, "data-fill"))

    assert json.loads(copy["sample.data"]) == {"votes": {"2027": 42}}


def test_a_test_with_real_data_is_sent_and_its_content_is_not_kept(editor, tenant, mail_server):
    tenant.smtp(mail_server)
    typed = {TEXT: "For {{ data.who }}", "preview.event": tenant.event(data={"who": "Ada"})}

    editor.submit(url(), typed | {"_preview": "send", "send_to": "me@example.com"})

    work_until(Event.objects.filter(type="tidings.test", erased=True).exists)
    assert "For Ada" in mail_server.messages[0].text
    assert "For Ada" not in json.dumps(tenant.delivery())


@pytest.mark.parametrize(
    ("sample", "options", "shown"),
    [
        ({"data": '{"n": 5}'}, {"digest": "on"}, "3 from 5: 555"),
        ({"events": '[{"n": 1}, {"n": 2}]'}, {}, "2 from 1: 12"),
    ],
)
def test_a_digest_is_previewed(editor, sample, options, shown):
    text = "{{ digest.count }} from {{ data.n }}: {% for e in events %}{{ e.data.n }}{% endfor %}"
    assert shown in preview(editor, text, sample, **options).text


def test_each_listed_variable_can_be_printed(editor):
    data = {"order": {"items": [{"sku": "A1"}]}, "first name": "<b>", 'say "hi"': 1, "اسم": 2}
    sample = {"data": json.dumps(data)}

    # They are listed beside an error too, which is when they are needed.
    page = preview(editor, "{{ data.missing }}", sample, digest="on")

    listed = attributes(page, "data-variable")
    assert 'role="alert"' in page.source and "<b>" not in page.source
    assert listed[:3] == ["data.order.items", "data.order.items[0].sku", 'data["first name"]']
    assert {"digest.count", "events[0].id", "recipient.name", "unsubscribe_url"} < set(listed)
    everything = " ".join(f"{{{{ {path} }}}}" for path in listed)
    assert 'role="alert"' not in preview(editor, everything, sample, digest="on").source


def test_a_shared_template_is_previewed_with_its_sample_alone(tenant):
    event, add = tenant.event(data={"n": 1}), url_of(Template, page="add", tenant="*")
    typed = {TEXT: "Number {{ data.n }}", "sample.data": '{"n": 2}', "preview.event": event}

    assert "Number 2" in an_operator().submit(add, typed | {"_preview": "try"}).text
