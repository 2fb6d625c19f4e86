"""A save writes only what its author changed, whatever was saved since the page was loaded."""

import pytest

from channels_app.models import ChannelConfig
from notifications.models import Rule, Template
from tenants import jsontext
from tenants.admin.display import url_of
from tenants.models import AuditEntry, User
from tests.admin.browsing import an_operator, member_of


@pytest.fixture
def owner(tenant):
    return member_of("acme", "owner")


def test_a_rule_that_was_deactivated_elsewhere_stays_so(owner, tenant):
    tenant.post("rules", {"key": "r", "steps": [{"channel": "in_app"}]}).expect(201)
    url = url_of(Rule, Rule.objects.get().pk)
    stale = owner.get(url)
    tenant.patch("rules/r", {"active": False, "steps": [{"channel": "email"}]}).expect(200)

    assert owner.submit_page(stale, url, {"category": "orders"}).status == 302

    rule = tenant.get("rules/r").expect(200)
    assert (rule["active"], rule["category"]) == (False, "orders")
    assert rule["steps"] == [{"channel": "email"}]
    assert AuditEntry.objects.last().fields == ["category"]


def test_a_user_who_was_deactivated_elsewhere_stays_so(owner):
    browser, url = an_operator(), url_of(User, owner.user.pk)
    stale = browser.get(url)
    browser.save(url, {"is_active": None})

    assert browser.submit_page(stale, url, {"name": "Ada"}).status == 302

    assert User.objects.filter(pk=owner.user.pk, name="Ada", is_active=False).exists()


def test_changes_to_different_parts_of_one_field_are_both_kept(owner, tenant):
    tenant.template("hello", subject="Hi", text="One")
    url = url_of(Template, Template.objects.get().pk)
    stale = owner.get(url)
    content = {"en": {"text": "Two"}, "ar": {"text": "مرحبا"}}
    tenant.patch("templates/hello", {"content": content}).expect(200)

    assert owner.submit_page(stale, url, {"content.0.value.html": "<p>Hi</p>"}).status == 302

    content["en"]["html"] = "<p>Hi</p>"
    assert tenant.get("templates/hello").expect(200)["content"] == content


def test_a_setting_that_was_changed_elsewhere_survives_a_new_secret(owner, tenant, mail_server):
    tenant.config("email", "smtp", mail_server.settings(username="a", password="old"), key="mail")
    url = url_of(ChannelConfig, ChannelConfig.objects.get().pk)
    stale = owner.get(url)
    tenant.patch("channel-configs/mail", {"settings": {"from_email": "b@example.com"}}).expect(200)

    assert owner.submit_page(stale, url, {"settings.password": "new"}).status == 302

    settings = ChannelConfig.objects.get().settings
    assert (settings["from_email"], settings["password"]) == ("b@example.com", "new")


@pytest.mark.parametrize(("retyped", "kept"), [(None, "Mine"), ("Hi", "Hi"), ("Theirs", "Theirs")])
def test_a_conflict_shows_both_values_and_the_next_save_decides(owner, tenant, retyped, kept):
    tenant.template("hello", subject="Hi", text="One")
    url, subject = url_of(Template, Template.objects.get().pk), "content.0.value.subject"
    stale = owner.get(url)
    theirs = {"en": {"subject": "Theirs", "text": "Two"}}
    tenant.patch("templates/hello", {"content": theirs}).expect(200)

    refused = owner.submit_page(stale, url, {subject: "Mine"})

    assert list(refused.errors) == [subject]
    assert "<pre>Theirs</pre>" in refused.source and "<pre>Mine</pre>" in refused.source
    assert tenant.get("templates/hello").expect(200)["content"] == theirs
    assert owner.submit_page(refused, url, {subject: retyped} if retyped else {}).status == 302
    stored = tenant.get("templates/hello").expect(200)["content"]
    assert stored == {"en": {"subject": kept, "text": "Two"}}


@pytest.mark.parametrize(
    ("before", "after"), [("19.9", "19.90"), ("1", "true"), ("[0]", "[false]")]
)
def test_a_change_to_a_value_that_python_takes_for_the_same_is_saved(owner, tenant, before, after):
    tenant.template("hello", text="{{ data.total }}")
    url = url_of(Template, Template.objects.get().pk)

    for total in (before, after):
        owner.save(url, {"sample.data": f'{{"total": {total}}}'})

    assert jsontext.dumps(Template.objects.get().sample["data"]["total"]) == after


def test_a_conflict_in_a_list_shows_both_lists(owner, tenant):
    tenant.template("hello", text="Hi")
    url = url_of(Template, Template.objects.get().pk)
    owner.save(url, {"sample.events": '[{"total": 1}]'})
    stale = owner.get(url)
    owner.save(url, {"sample.events": '[{"total": 2.50}]'})

    refused = owner.submit_page(stale, url, {"sample.events": '[{"total": 3.50}]'})

    assert "total: 2.5" in refused.text and "total: 3.5" in refused.text


def test_a_form_that_was_refused_still_knows_what_it_started_from(owner, tenant):
    tenant.post("rules", {"key": "r", "steps": [{"channel": "in_app"}]}).expect(201)
    url = url_of(Rule, Rule.objects.get().pk)
    stale = owner.get(url)
    tenant.patch("rules/r", {"active": False}).expect(200)

    refused = owner.submit_page(stale, url, {"condition": "data.x =="})
    assert list(refused.errors) == ["condition"]
    assert owner.submit_page(refused, url, {"condition": "data.x"}).status == 302

    assert not Rule.objects.get().active


@pytest.mark.parametrize("loaded", ["{", "5", "[1]"])
def test_a_broken_fingerprint_is_a_bad_request(owner, tenant, loaded):
    tenant.template("hello", subject="Hi", text="One")
    url = url_of(Template, Template.objects.get().pk)
    assert owner.submit(url, {"_loaded": loaded}).status == 400
