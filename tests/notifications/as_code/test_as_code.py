import io
import re

import pytest
import yaml
from django.core.management import CommandError, call_command

from channels_app.models import ChannelConfig
from notifications.models import Rule, Source, Template, Topic
from tenants.models import AuditEntry, Tenant
from tests.fakes.vendors import vendors

PASSWORD = "hunter2-of-the-mail"
SIGNING = "whsec_" + "c2lnbmluZy1zZWNyZXQtb2YtdGhlLWhvb2sh"
MAIL = {"host": "127.0.0.1", "port": 2525, "from_email": "a@acme.example", "username": "acme"}
AWKWARD = "no\r\n\t09:00: #1 \x85 '\u2028' مرحبا 😀 \n\n"


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


@pytest.fixture
def apply(tmp_path, transactional_db):
    def applied(source, *options):
        path = tmp_path / "acme.yaml"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return run("apply_config", "acme", str(path), *options)

    return applied


@pytest.fixture
def configured(tenant, operator, monkeypatch):
    """One of every kind, with the secrets in the environment."""
    branding = {"footer": "Acme", "color": "#fff"}
    settings = {"locale": "no", "branding": branding, "retention_days": 30, "phone_region": "NO"}
    tenant.patch("", settings | {"daily_caps": {"sms": 5}}).expect(200)
    operator.patch("tenants/acme", {"rate_limit": {"count": 900, "seconds": 1}}).expect(200)
    tenant.patch("preferences", {"categories": {"news": {"sms": False}}}).expect(200)
    tenant.config(
        "email", "smtp", MAIL | {"password": PASSWORD}, key="mail", retry={"multiplier": 3}
    )
    hook = {"url": "http://127.0.0.1:9/in", "secret": SIGNING, "headers": {"X-Key": PASSWORD}}
    tenant.config("webhook", "webhook", hook, key="my.hook")
    with vendors()["whatsapp", "meta"]() as meta:
        account = meta.settings()
    tenant.config("whatsapp", "meta", account, key="wa")
    tenant.template("z-frame", html="<div>\n  {{ content }}\n</div>\n")
    content = {"no": {"subject": "1e3", "text": AWKWARD, "sms": {"text": "2027-01-04"}}}
    tenant.post("templates", {"key": "a", "layout": "z-frame", "content": content}).expect(201)
    wording = {"content": {"en": {"body": "Order {{1}} left."}}, "approved": [{"config": "wa"}]}
    tenant.post("whatsapp-templates", {"key": "shipped", **wording}).expect(201)
    tenant.post("topics/007/recipients", {"recipients": [{"id": "ada"}]}).expect(200)
    tenant.post("sources", {"key": "git", "kind": "github", "secret": PASSWORD}).expect(201)
    tenant.rule(
        {"channel": "email", "template": "a", "config": "mail", "digest": {"at": "09:00"}},
        {"channel": "whatsapp", "whatsapp_template": "shipped", "parameters": {"body": ["x"]}},
        key="orders",
        condition="data.total > 100",
        priority="urgent",
        to=["{{ data.user }}", {"topic": "007"}, {"members": True}, {"phone": "+14155552671"}],
    )
    tenant.rule("in_app", key="old", active=False)
    file = run("export_config", "acme", "--channel-configs")
    values = {"HEADERS": f'{{"X-Key": "{PASSWORD}"}}', "PASSWORD": PASSWORD, "URL": hook["url"]}
    for name, setting in re.findall(r"\$\{(\w+__(\w+))\}", file):
        own = SIGNING if "HOOK" in name else PASSWORD
        monkeypatch.setenv(name, values.get(setting) or account.get(setting.lower(), own))
    return file


def test_export_then_apply_to_an_empty_install_then_export_gives_the_same_file(configured, apply):
    stored = {config.key: config.settings for config in ChannelConfig.objects.all()}
    assert all(yaml.safe_load(configured).values()) and len(yaml.safe_load(configured)) == 8
    assert PASSWORD not in configured and SIGNING not in configured
    call_command("flush", interactive=False)

    assert "create tenant acme" in apply(configured, "--create")

    assert run("export_config", "acme", "--channel-configs") == configured
    assert {config.key: config.settings for config in ChannelConfig.objects.all()} == stored
    assert Template.objects.get(key="a").content["no"]["text"] == AWKWARD
    assert Source.objects.get().secret == PASSWORD


@pytest.mark.parametrize("options", [(), ("--dry-run",), ("--prune",)])
def test_an_unknown_slug_is_refused(new_tenant, apply, options):
    new_tenant("acne")

    with pytest.raises(CommandError, match=r"no tenant called acme\. .*--create"):
        apply("topics: [{key: news}]", *options)

    assert [tenant.slug for tenant in Tenant.objects.all()] == ["acne"]
    assert not Topic.objects.exists()


def test_create_makes_the_tenant_once_and_not_in_a_dry_run(apply):
    assert "create tenant acme" in apply("topics: []", "--create", "--dry-run")
    assert not Tenant.objects.exists()

    assert "create tenant acme" in apply("topics: []", "--create")
    assert apply("topics: []", "--create") == "No changes.\n"


def test_applying_an_unchanged_file_changes_nothing(configured, apply):
    def state():
        revisions = list(ChannelConfig.objects.order_by("pk").values_list("revision", "updated_at"))
        return Tenant.objects.get().version, AuditEntry.objects.count(), revisions

    before = state()
    assert apply(configured) == "No changes.\n"
    assert state() == before


def test_channel_configs_are_exported_only_when_asked_and_a_missing_one_is_named(configured, apply):
    file = run("export_config", "acme")
    assert "channel_configs" not in file and "approved" not in file
    assert "leave alone 3 channel config(s)" in apply(file, "--prune")
    call_command("flush", interactive=False)

    line = next(n for n, text in enumerate(file.split("\n"), 1) if "config: mail" in text)
    with pytest.raises(CommandError, match=f"line {line}: .* config called mail. Add it to this"):
        apply(file, "--create")
    assert not Tenant.objects.exists() and not Template.objects.exists()


def test_a_dry_run_shows_the_difference_without_secrets(configured, apply, monkeypatch):
    monkeypatch.setenv("TIDINGS_SECRET_CONFIG_MAIL__PASSWORD", "a-newer-password")
    file = configured.replace("  condition: data.total > 100\n", "")

    output = apply(file, "--dry-run")

    assert "-condition: data.total > 100\n    +condition: ''" in output
    assert "change channel config mail\n    (a secret changes)" in output
    assert "newer" not in output and "2 change(s), none made" in output
    assert apply(configured.replace("CONFIG_MAIL", "UNSET")).endswith("is kept.\nNo changes.\n")

    assert "Made 2 change(s)" in apply(file)
    assert Rule.objects.get(key="orders").condition == ""
    assert ChannelConfig.objects.get(key="mail").settings["password"] == "a-newer-password"
    assert AuditEntry.objects.last().actor == "apply_config"


def test_resources_that_the_file_omits_are_deleted_only_with_prune(configured, apply):
    empty = "rules: []\ntemplates: []\ntopics: []\npreferences: {}"
    assert "leave alone template a: not in the file (--prune would delete it)" in apply(empty)
    assert Template.objects.count() == 2
    with pytest.raises(CommandError, match=r"a cannot be pruned\. .* used by rule orders"):
        apply("templates: []", "--prune")

    assert "deactivate rule orders" in apply(empty, "--prune")
    assert not Template.objects.exists() and not Rule.objects.filter(active=True).exists()
    assert Topic.objects.exists() and Source.objects.exists()
    assert yaml.safe_load(run("export_config", "acme"))["preferences"] == {}


TYPED = """\
tenant: {locale: no, phone_region: NO, name: 2027-01-04, test_mode: yes}
templates:
  - key: 1e3
    content:
      no: &words {subject: 1.10, text: 010}
  - key: 7
    content: {no: {<<: *words, text: off}}
rules:
  - key: daily
    required: no
    to: [{phone: +14155552671}]
    steps:
      - {channel: email, template: 1e3, digest: {at: 9:30}}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_value_is_parsed_as_the_type_of_its_field(apply, encoding):
    apply(TYPED.replace("\n", "\r\n").encode(encoding), "--create")

    tenant, rule = Tenant.objects.get(), Rule.objects.get()
    assert (tenant.locale, tenant.phone_region, tenant.name) == ("no", "NO", "2027-01-04")
    assert tenant.test_mode and not rule.required
    assert dict(Template.objects.values_list("key", "content")) == {
        "1e3": {"no": {"subject": "1.10", "text": "010"}},
        "7": {"no": {"subject": "1.10", "text": "off"}},
    }
    assert (rule.to, rule.steps[0]["digest"]) == ([{"phone": "+14155552671"}], {"at": "09:30"})
    assert apply(TYPED) == "No changes.\n"


BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
SOURCE = "sources:\n- key: git\n  kind: github\n  secret: "
BAD_FILES = [
    ("", "is empty"),
    ("- 1", "line 1: Expected a mapping of sections"),
    ("rules:\n\t- key: a", "line 2: YAML takes no tab"),
    ("tenant:\n  name: a\n  name: b", "line 3: name is given twice"),
    ("topics:\n- key: a\n- key: a", "line 3: topics[1].key: a is given twice"),
    ("tenant:\n  name:\xa0a\n  locale: en", "line 2: A no-break space"),
    ("topics: []\nrule: []", "line 2: rule: Unknown section"),
    ("rules:", "line 1: rules: Expected a list"),
    ("tenant:\n  name: a\n  suspended: true", "line 3: tenant.suspended: Unknown field"),
    ("tenant:\n  name: {{ data.x }}", "line 2: This is read as a mapping"),
    ("tenant:\n  name: Order #{{ n }}", "line 2: # starts a comment"),
    ("tenant:\n  name: Re: you", "line 2: This is not valid YAML"),
    ("tenant:\n  retention_days: 1e3", "line 2: tenant.retention_days: A valid integer"),
    ("tenant:\n  name: !!python/name:os.getcwd", "line 2: Tags such as"),
    ("tenant:\n  name: café".encode("cp1252"), "line 2: This is not UTF-8"),
    ("tenant: &a {branding: *a}", "line 1: This is nested deeper"),
    (BOMB, "With its aliases expanded"),
    (SOURCE + PASSWORD, "line 4: sources[0].secret: A secret is not written"),
    (SOURCE + "${PATH}", "line 4: sources[0].secret: A secret is not written"),
    (SOURCE + "${TIDINGS_SECRET_X}", "line 4: sources[0].secret: The environment variable"),
]


def test_an_error_is_reported_with_its_line_and_changes_nothing(apply):
    for source, message in BAD_FILES:
        with pytest.raises(CommandError, match=re.escape(message)) as raised:
            apply(source, "--create")
        assert PASSWORD not in str(raised.value) and not Tenant.objects.exists()
