"""The controls of a rule's steps: pickers, durations and summaries."""

import json
import re

import pytest

from notifications.admin.step_summary import summarise_step
from notifications.models import Rule, Template
from tenants.admin.display import url_of
from tenants.models import Tenant
from tests.admin.browsing import member_of

ADD = "/admin/notifications/rule/add/"


@pytest.fixture
def editor(tenant):
    return member_of("acme", "editor")


def rule_url():
    return url_of(Rule, Rule.objects.get().pk)


def stored_steps(tenant):
    (rule,) = tenant.list("rules")
    return rule["steps"]


def options_of(page, name):
    menu = re.search(rf'<select[^>]* name="{name}".*?</select>', page.source, re.S)[0]
    return re.findall(r'<option value="([^"]+)"', menu)


@pytest.mark.parametrize(
    ("step", "summary"),
    [
        (
            {"channel": "email", "template": "shipped", "delay": 600, "unless": "read"},
            "After 10 minutes, email <em>shipped</em> unless read",
        ),
        ({"channel": "in_app", "delay": 0}, "Show the default message in the inbox"),
        (
            {"channel": "sms", "config": "eu", "unless": "sent", "fallback_after": 90},
            "Send the default message by SMS through <em>eu</em> unless an earlier step sends"
            " within 90 seconds",
        ),
        (
            {"channel": "whatsapp", "whatsapp_template": "hi", "delay": 86400},
            "After 1 day, send <em>hi</em> on WhatsApp",
        ),
        (
            {"channel": "push", "app": "<b>", "throttle": {"count": "1", "seconds": 7200}},
            "Push the default message for the app <em>&lt;b&gt;</em>, at most once in 2 hours",
        ),
        (
            {"channel": "webhook", "template": "unused", "digest": {"window": 3600}},
            "Post the event by webhook as a digest of 1 hour",
        ),
        (
            {
                "channel": "chat",
                "template": "t",
                "digest": {"at": "monday 09:00", "key": "{{ a }}"},
            },
            "Post <em>t</em> to chat as a digest on Monday at 09:00 for each <em>{{ a }}</em>",
        ),
        (
            {"channel": "email", "template": "t", "delay": "x", "throttle": {"count": "<"}},
            "After …, email <em>t</em>, at most &lt; times in …",
        ),
        (
            {"channel": "email", "template": "t", "digest": {"at": "<i>"}, "unless": "<b>"},
            "Email <em>t</em> as a digest at &lt;i&gt; unless &lt;b&gt;",
        ),
        ({"channel": "pigeon"}, ""),
    ],
)
def test_a_step_is_summarised(step, summary):
    assert summarise_step(step) == summary


def test_summaries_are_on_the_page_and_follow_an_unsaved_form(editor, tenant):
    tenant.rule({"channel": "sms", "delay": 3600})
    assert "After 1 hour, send the default" in member_of("acme", "viewer").get(rule_url()).source
    typed = {"_preview": "summaries", "steps": ["0", "5"], "steps.0.delay": "1.5"}
    assert json.loads(editor.submit(rule_url(), typed).source) == {
        "steps.0": "After 90 minutes, send the default message by SMS"
    }
    assert stored_steps(tenant) == [{"channel": "sms", "delay": 3600}]


def test_a_duration_is_shown_in_its_largest_exact_unit(editor, tenant):
    shown = {0: "0 seconds", 61: "61 seconds", 5400: "90 minutes", 7200: "2 hours"}
    shown |= {90000: "25 hours", 172800: "2 days"}
    tenant.rule(*({"channel": "email", "delay": seconds} for seconds in shown))
    fields = editor.get(rule_url()).fields
    for index, text in enumerate(shown.values()):
        assert fields[f"steps.{index}.delay"] + fields[f"steps.{index}.delay:unit"] == text.split()


def test_a_duration_is_typed_in_any_unit_and_a_bad_one_is_refused(editor, tenant):
    tenant.rule("email")
    url = rule_url()
    for amount, unit, seconds in [
        ("1.1", "hours", 3960),
        (" .5 ", "days", 43200),
        (" ", "days", None),
    ]:
        editor.save(url, {"ttl": amount, "ttl:unit": unit})
        assert Rule.objects.get().ttl == seconds
    for amount in ("0", "-5", "0.001", "1,5", "1e3", "ten", "nan", "9" * 12, "9" * 5000):
        page = editor.submit(url, {"ttl": amount, "ttl:unit": "minutes"})
        assert page.errors == {"ttl": "Give a number, for 1 second to 3,660 days in whole seconds."}
        assert (page.fields["ttl"], page.fields["ttl:unit"]) == ([amount], ["minutes"])


def test_a_save_keeps_every_value_that_was_not_touched(editor, tenant):
    tenant.config("email", key="mail")
    tenant.template("hello", text="Hi")
    tenant.post("whatsapp-templates", {"key": "w", "content": {"en": {"body": "A {{1}}"}}}).expect(
        201
    )
    tenant.rule(
        {"channel": "in_app", "app": "unused", "delay": 0},
        {"channel": "webhook", "template": "hello", "digest": {"window": 61, "max_events": 5}},
        {"channel": "email", "config": "mail", "throttle": {"count": 2, "seconds": 86401}},
        {"channel": "whatsapp", "whatsapp_template": "w", "parameters": {"body": ["{{ data.a }}"]}},
        {"channel": "sms", "unless": "sent", "fallback_after": 45, "digest": {"at": "mon 9:00"}},
        ttl=100_000,
    )
    before, version = stored_steps(tenant), Tenant.objects.get().version
    editor.save(rule_url())
    assert Tenant.objects.get().version == version
    editor.save(rule_url(), {"steps.2.template": "hello"})
    before[2]["template"] = "hello"
    assert stored_steps(tenant) == before


def test_pickers_offer_what_the_tenant_may_use(editor, tenant, new_tenant, operator):
    new_tenant("zebra").template("theirs", text="Hi")
    tenant.template("ours", text="Hi")
    tenant.config("email", key="mail")
    tenant.config("email", key="off", active=False)
    for key, granted_to in (("granted", ["acme"]), ("withheld", ["zebra"])):
        shared = {"key": key, "channel": "sms", "provider": "capture", "granted_to": granted_to}
        operator.post("shared/channel-configs", shared).expect(201)
    page = editor.get(ADD)
    assert options_of(page, "steps.0.template") == ["ours"]
    assert options_of(page, "steps.0.config") == ["granted", "mail"]


def test_a_picker_keeps_a_stored_key_that_is_gone(editor, tenant):
    tenant.rule({"channel": "email", "template": "gone", "config": "lost"}, active=False)
    assert not Template.objects.exists()
    assert "gone (unavailable)" in editor.get(rule_url()).text
    editor.save(rule_url(), {"steps.0.delay": "1"})
    assert stored_steps(tenant) == [
        {"channel": "email", "template": "gone", "config": "lost", "delay": 60}
    ]


def test_a_step_shows_only_what_its_channel_uses(editor, tenant):
    tenant.config("sms", app="shop")
    tenant.post("whatsapp-templates", {"key": "w", "content": {"en": {"body": "A"}}}).expect(201)
    expected = [
        ({"channel": "in_app"}, {"template"}),
        (
            {"channel": "email", "unless": "read"},
            {"template", "config", "from", "reply_to", "attachments"},
        ),
        ({"channel": "sms"}, {"template", "config", "app"}),
        ({"channel": "push", "unless": "sent"}, {"template", "config", "app", "fallback_after"}),
        ({"channel": "webhook"}, {"config"}),
        ({"channel": "whatsapp"}, {"whatsapp_template", "template", "config"}),
        (
            {"channel": "whatsapp", "whatsapp_template": "w"},
            {"whatsapp_template", "config", "parameters"},
        ),
    ]
    tenant.rule(*(step for step, _ in expected))
    names = editor.get(rule_url()).names
    always = {"channel", "delay", "unless", "digest", "throttle"}
    for index, (step, used) in enumerate(expected):
        shown = {m[1] for name in names if (m := re.match(rf"steps\.{index}\.(\w+)", name))}
        assert shown == always | used, step


def test_timing_is_folded_away_unless_it_has_an_error(editor, tenant):
    tenant.rule({"channel": "email", "delay": 60})
    opened = " open><summary>Timing"
    assert opened not in editor.get(rule_url()).source
    assert opened in editor.submit(rule_url(), {"steps.0.unless": "read"}).source
