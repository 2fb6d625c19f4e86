"""Content per channel, rollback and previews."""

import pytest


def test_a_channel_s_own_parts_replace_the_common_ones(tenant):
    for channel in ("sms", "email"):
        tenant.config(channel)
    tenant.template("t", subject="Order", text="Long", sms={"text": "Short {{ data.n }}"})
    tenant.rule(*({"channel": name, "template": "t"} for name in ("sms", "email")), required=True)
    tenant.event(data={"n": 1}, to=[{"email": "ada@example.com", "phone": "+14155552671"}])
    tenant.settle()

    assert tenant.delivery(channel="sms")["content"]["text"] == "Short 1"
    assert tenant.delivery(channel="email")["content"]["text"] == "Long"


@pytest.mark.parametrize(
    ("own", "field"),
    [
        ({"sms": {"text": "{% if %}"}}, "content.en.sms.text"),
        ({"sms": {"html": "x"}}, "content.en.sms.html"),
        ({"sms": {"text": ""}}, "content.en.sms.text"),
        ({"fax": {"text": "x"}}, "content.en.fax"),
    ],
)
def test_a_channel_s_parts_are_checked(tenant, own, field):
    template = {"key": "t", "content": {"en": {"text": "x", **own}}}
    assert tenant.post("templates", template).expect(400)["errors"][0]["field"] == field


def test_a_rollback_is_a_new_version_with_the_old_content(tenant):
    first = tenant.template("t", text="First")
    change = {"layout": "none", "default_locale": "de", "content": {"de": {"text": "Zweite"}}}
    tenant.patch("templates/t", change).expect(200)

    back = tenant.post("templates/t/rollback", {"version": 1}).expect(200)

    assert (back["version"], back["layout"], back["content"]) == (3, None, first["content"])
    assert tenant.post("templates/t/render", {"channel": "sms"}).expect(200)["text"] == "First"
    rejected = tenant.post("templates/t/rollback", {"version": 9}).expect(400)
    assert "no version 9" in rejected["detail"]


def test_a_preview_renders_a_draft_and_stores_nothing(tenant):
    tenant.template("t", text="Stored")
    text = "{{ recipient.name }} {{ data.n | format_number }} {{ events[1].data.n }}"
    sample = {
        "channel": "sms",
        "content": {"en": {"text": text}},
        "recipient": {"name": "Ada", "locale": "de"},
        "data": {"n": 1234.5},
        "events": [{"n": 1}, {"n": 2}],
    }

    for key in ("t", "new"):
        shown = tenant.post(f"templates/{key}/render", sample).expect(200)
        assert shown == {"text": "Ada 1.234,5 2", "locale": "en"}

    assert [(row["key"], row["version"]) for row in tenant.list("templates")] == [("t", 1)]
    assert tenant.list("events") == []


def test_a_preview_names_what_is_missing(tenant):
    tenant.template("t", text="{{ data.order }}")
    problem = tenant.post("templates/t/render", {}).expect(422)
    assert problem["code"] == "missing_variable" and "data.order" in problem["detail"]
    tenant.post("templates/other/render", {}).expect(404)


def test_a_shared_template_is_previewed_in_its_layout_only_where_granted(new_tenant, operator):
    granted, other = new_tenant(), new_tenant()
    frame = {"key": "frame", "content": {"en": {"html": "<main>{{ content }}</main>"}}}
    shared = {"key": "t", "layout": "frame", "content": {"en": {"html": "Hi"}}}
    operator.post("shared/templates", frame).expect(201)
    operator.post("shared/templates", shared | {"granted_to": [granted.slug]}).expect(201)

    assert operator.post("shared/templates/t/render", {}).expect(200)["html"] == "<main>Hi</main>"
    assert granted.post("templates/t/render", {}).expect(200)["html"] == "<main>Hi</main>"
    other.post("templates/t/render", {}).expect(404)
    other.post("templates/t/render", {"layout": "frame", "content": shared["content"]}).expect(400)
