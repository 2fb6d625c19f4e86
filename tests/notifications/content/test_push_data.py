"""A push carries its ids, its URL, and only the data that its template or its send names."""

import pytest

from notifications.models import Template, TemplateVersion
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fakes.vendors.fcm import Fcm
from tests.notifications.as_code.test_as_code import run
from tests.notifications.uploads import steps as uploads

ORDER = {"order": 7, "items": ["é"], "margin": 0.4, "notes": "x" * 5000}
DATA = {"order": "{{ data.order }}", "items": "{{ data.items | json }}"}
RENDERED = {"order": "7", "items": '["é"]'}


@pytest.fixture
def fcm(tenant):
    with Fcm() as fake:
        tenant.config("push", "fcm", fake.settings())
        tenant.put("recipients/ada", {}).expect(201)
        tenant.post("recipients/ada/devices", {"token": fake.address}).expect(201)
        yield fake
    assert not fake.problems


def pushed_data(tenant, fcm):
    """The only push's data, without its ids, which are checked here."""
    (delivery,) = [row for row in tenant.settle() if row["channel"] == "push"]
    assert delivery["status"] == "sent", delivery["detail"]
    (data,) = (dict(push["data"]) for push in fcm.pushes)
    assert (data.pop("delivery_id"), data.pop("event_id")) == (delivery["id"], delivery["event"])
    return data


def errors(reply):
    return {error["field"]: error["message"] for error in reply.expect(400)["errors"]}


@pytest.mark.parametrize("step", [{"template": "t"}, {}])
def test_the_events_data_stays_behind(tenant, fcm, step):
    tenant.template("t", text="Shipped")
    tenant.rule({"channel": "push", **step})
    tenant.event(to=["ada"], data=ORDER)

    assert pushed_data(tenant, fcm) == {}


def test_a_template_names_the_data_and_previews_and_the_record_show_it(tenant, fcm):
    tenant.template("t", text="Shipped", url="shop://7", push={"data": DATA})
    tenant.rule(*({"channel": channel, "template": "t"} for channel in ("push", "in_app")))
    event = {"type": "t", "to": ["ada"], "data": ORDER}
    tenant.event(**event)

    assert pushed_data(tenant, fcm) == RENDERED | {"url": "shop://7"}
    assert tenant.delivery(channel="push")["content"]["data"] == RENDERED
    assert "data" not in tenant.delivery(channel="in_app")["content"]
    sample = {"channel": "push", "data": ORDER}
    assert tenant.post("templates/t/render", sample).expect(200)["data"] == RENDERED
    planned = tenant.post("events/preview", event).expect(200)["deliveries"]
    assert [row["content"]["data"] for row in planned if row["channel"] == "push"] == [RENDERED]


def test_a_sends_data_goes_as_it_is(tenant, fcm):
    content = {"text": "Hi", "data": {"screen": "{{ data.margin }}", "count": 3}}
    tenant.send("push", ["ada"], content=content, data=ORDER)

    assert pushed_data(tenant, fcm) == {"screen": "{{ data.margin }}", "count": "3"}


def test_an_upload_checks_and_fills_the_data(tenant, fcm):
    tenant.template("t", text="Hi", push={"data": {"order": "{{ data.order }}"}})
    options = {"channel": "push", "template": "t"}
    assert uploads.check(tenant, "id\nada\n", "send", **options)["bad"] == 1

    upload = uploads.check(tenant, "id,order,margin\nada,7,0.4\n", "send", **options)
    uploads.settled(tenant, uploads.start(tenant, upload).expect(202))

    assert pushed_data(tenant, fcm) == {"order": "7"}


def test_bad_data_is_refused_with_the_reason(tenant):
    def both(data):
        template = {"key": "t", "content": {"en": {"text": "Hi", "push": {"data": data}}}}
        send = {"channel": "push", "to": ["ada"], "content": {"text": "Hi", "data": data}}
        in_template = errors(tenant.post("templates", template))
        in_send = errors(tenant.post("send", send))
        assert list(in_template) == [name.replace(".", ".en.push.", 1) for name in in_send]
        assert list(in_template.values()) == list(in_send.values())
        return str(in_send)

    for key in ("from", "message_type", "notification", "collapse_key", "aps", "Google.x", "gcm"):
        assert f"content.data.{key}': 'FCM or APNs reserves" in both({key: "x"})
    for key in ("url", "event_id", "delivery_id"):
        assert "Tidings sets" in both({key: "x"})
    for key in ("", "a\0", "k" * 101):
        assert "printable" in both({key: "x"})
    for value in (True, {"a": "b"}):
        assert "must be text" in both({"k": value})
    assert "50 keys" in both({f"k{n}": "" for n in range(51)})
    assert "dictionary" in both("text")


def test_bad_liquid_and_data_for_another_channel_are_refused(tenant):
    def refused(**parts):
        template = {"key": "t", "content": {"en": {"text": "Hi", **parts}}}
        return list(errors(tenant.post("templates", template)))

    assert refused(push={"data": {"fromage": "{{ a"}}) == ["content.en.push.data.fromage"]
    assert refused(sms={"data": DATA}) == ["content.en.sms.data"]
    assert refused(data=DATA) == ["content.en.data"]
    send = {"channel": "sms", "to": ["ada"], "content": {"text": "Hi", "data": {"a": "b"}}}
    assert errors(tenant.post("send", send)) == {"content.data": "sms messages have no data."}


def test_all_the_values_share_the_limits_on_size_and_time(tenant, settings):
    def refusal(source):
        parts = {"text": "Hi", "push": {"data": {f"k{n}": source for n in range(50)}}}
        draft = {"channel": "push", "data": ORDER, "content": {"en": parts}}
        return tenant.post("templates/t/render", draft).expect(422)["detail"]

    settings.TIDINGS_MAX_RENDERED_BYTES = 20_000
    assert "20,000 bytes" in refusal("{{ data.notes }}")
    settings.TIDINGS_MAX_RENDER_SECONDS = 0.02
    assert "processor time" in refusal("{% for n in (1..1000) %}{% assign m = n %}{% endfor %}")


def test_the_admin_edits_previews_and_sends_the_data(tenant, fcm):
    tenant.template("t", text="Hi", push={"data": {"order": "old"}})
    editor, url = member_of("acme", "editor"), url_of(Template, Template.objects.get().pk)
    (name,) = (name for name, value in editor.get(url).fields.items() if value == ["old"])

    assert editor.submit(url, {name: "{{ a"}).errors.keys() == {name}
    editor.save(url, {name: "no. {{ data.order }}"})
    version = TemplateVersion.objects.get(version=2)
    assert version.content["en"]["push"] == {"data": {"order": "no. {{ data.order }}"}}
    assert "no. {{ data.order }}" in editor.get(url_of(TemplateVersion, version.pk)).text

    sample = {"preview.channel": "push", "sample.data": '{"order": 7}', "send_to": "ada"}
    assert "order: no. 7" in editor.submit(url, sample | {"_preview": "send"}).text
    assert pushed_data(tenant, fcm) == {"order": "no. 7"}


def test_the_data_makes_a_round_trip_through_yaml(tenant, tmp_path):
    tenant.template("t", text="Hi", push={"data": DATA | {"version": "1.10"}})
    stored, path = Template.objects.get().content, tmp_path / "acme.yaml"
    path.write_text(run("export_config", "acme"))
    tenant.delete("templates/t").expect(204)

    run("apply_config", "acme", str(path))

    assert Template.objects.get().content == stored
    assert run("apply_config", "acme", str(path)) == "No changes.\n"
