from itertools import pairwise

import pytest

from tests.emails import above_footer
from tests.fakes.smtp import MailServer

SMTP = {
    "host": "mail.example.com",
    "from_email": "a@example.com",
    "username": "u",
    "password": "p4ss",
}
EMAIL_PROVIDERS = ("smtp", "graph", "ses", "mailgun", "postmark", "sendgrid")
ADA = {"email": "ada@example.com"}


def test_a_config_shows_its_defaults_and_never_its_secrets(tenant):
    made = tenant.config("email", "smtp", SMTP, key="mail", retry={"max_attempts": 3})

    assert (made["max_in_flight"], made["rate_limit"]) == (8, None)
    assert made["retry"] == {
        "initial_delay": 1,
        "multiplier": 2,
        "max_delay": 3600,
        "max_attempts": 3,
    }
    assert "password" not in made["settings"]


def test_a_generated_secret_is_shown_once(tenant, receiver):
    made = tenant.webhook(receiver, key="hook")

    assert made["settings"]["secret"].startswith("whsec_")
    assert "secret" not in tenant.patch("channel-configs/hook", {"settings": {}}).json()["settings"]


def test_a_patch_keeps_the_secrets_unless_it_sends_them_elsewhere(tenant):
    with MailServer(login=("u", "p4ss")) as server:
        tenant.smtp(server, key="mail")
        tenant.patch("channel-configs/mail", {"settings": {"from_email": "b@example.com"}}).expect(
            200
        )
        tenant.send("email", [ADA])
        tenant.settle()

    assert [mail.sender for mail in server.messages] == ["b@example.com"]
    moved = tenant.patch("channel-configs/mail", {"settings": {"host": "elsewhere.example.com"}})
    assert moved.expect(400)["errors"][0]["field"] == "settings.password"


def test_a_webhooks_headers_do_not_follow_it_to_another_url(tenant, receiver):
    tenant.config(
        "webhook", "webhook", {"url": receiver.url, "headers": {"X-Key": "k"}}, key="hook"
    )

    moved = tenant.patch("channel-configs/hook", {"settings": {"url": "https://example.com"}})

    assert [error["field"] for error in moved.expect(400)["errors"]] == ["settings.headers"]


@pytest.mark.parametrize(
    ("config", "field"),
    [
        ({"provider": "pigeon"}, "provider"),
        ({"channel": "sms"}, "provider"),
        ({"settings": {**SMTP, "hots": "x"}}, "settings.hots"),
        ({"settings": {**SMTP, "from_email": "nobody"}}, "settings.from_email"),
        ({"settings": {**SMTP, "host": "192.0.2.1"}}, "settings.host"),
        ({"retry": {"multiplier": 0}}, "retry.multiplier"),
        ({"rate_limit": {"count": 1}}, "rate_limit.seconds"),
        ({"status_events": ["delivery.sent"]}, "status_events"),
    ],
)
def test_a_bad_config_is_refused_with_the_cause(tenant, config, field):
    given = {"key": "mail", "channel": "email", "provider": "smtp", "settings": SMTP, **config}

    assert tenant.post("channel-configs", given).expect(400)["errors"][0]["field"] == field
    assert tenant.list("channel-configs") == []


@pytest.mark.parametrize(
    ("channel", "provider", "name"),
    [
        *(("email", provider, "from_email") for provider in EMAIL_PROVIDERS),
        ("sms", "twilio", "from_number"),
        ("sms", "msegat", "sender"),
    ],
)
def test_liquid_in_a_sender_is_refused(tenant, channel, provider, name):
    for sender in ("{{ data.shop }} <a@example.com>", "{{data.shop}}@example.com", "{% x %}"):
        config = {"key": "k", "channel": channel, "provider": provider, "settings": {name: sender}}

        errors = tenant.post("channel-configs", config).expect(400)["errors"]

        assert [e["field"] for e in errors if "Liquid" in e["message"]] == [f"settings.{name}"]


def test_a_test_send_shows_the_providers_response(tenant, mail_server):
    tenant.smtp(mail_server, key="mail")
    mail_server.script("MAIL", "535 5.7.8 Bad login")

    bad, good = (
        tenant.post("channel-configs/mail/test", {"to": "a@example.com"}).expect(200) for _ in "12"
    )

    assert (bad["ok"], bad["outcome"], good["ok"]) == (False, "bad_config", True)
    assert "Bad login" in bad["reply"] and len(mail_server.messages) == 1
    assert tenant.post("channel-configs/mail/test", {}).expect(400)["errors"][0]["field"] == "to"


def share(operator, server, *slugs, **fields):
    config = {"key": "mail", "channel": "email", "provider": "smtp", "settings": server.settings()}
    operator.post("shared/channel-configs", {**config, "granted_to": slugs, **fields}).expect(201)


def test_shared_configs_and_templates_serve_granted_tenants_with_none_of_their_own(
    operator, new_tenant, mail_server
):
    granted, own, ungranted = new_tenant("granted"), new_tenant("own"), new_tenant("stranger")
    share(operator, mail_server, "granted", "own")
    template = {"key": "t", "content": {"en": {"text": "Shared"}}, "granted_to": ["granted", "own"]}
    operator.post("shared/templates", template).expect(201)
    own.config("email", "smtp", mail_server.settings(from_email="own@example.com"))
    own.template("t", text="Own")

    for tenant in (granted, own):
        tenant.send("email", [ADA], template="t", category="news")
        tenant.settle()
    ungranted.send("email", [ADA])

    sent = [(mail.sender, above_footer(mail.text)) for mail in mail_server.messages]
    assert sent == [("hello@acme.example", "Shared"), ("own@example.com", "Own")]
    assert ungranted.settle()[0]["reason"] == "no_channel_config"
    ungranted.post("send", {"channel": "email", "to": [ADA], "template": "t"}).expect(400)


def test_a_tenant_never_sees_a_shared_configs_settings(operator, tenant):
    with MailServer() as server:
        share(operator, server, "acme", retry={"max_attempts": 1})
    tenant.send("email", [ADA])
    (delivery,) = tenant.settle()
    path = f"tenants/acme/deliveries/{delivery['id']}"

    assert tenant.list("channel-configs") == []
    assert b"127.0.0.1" not in tenant.get(f"/api/v1/{path}").body
    assert b"127.0.0.1" in operator.get(path).body


def test_a_shared_configs_limits_count_across_its_tenants(operator, new_tenant):
    tenants = [new_tenant(f"t{n}") for n in range(3)]
    with MailServer(delay=0.05) as server:
        share(operator, server, "t0", "t1", "t2", max_in_flight=1)
        for tenant in tenants:
            tenant.send("email", [ADA, {"email": "bo@example.com"}])
        for tenant in tenants:
            tenant.settle()

    times = [mail.arrived_at for mail in server.messages]
    assert len(times) == 6 and min(b - a for a, b in pairwise(times)) > 0.04


@pytest.mark.parametrize(
    ("secrets", "limit"),
    [
        ({f"s{n}": "secret" for n in range(51)}, "at most 50"),
        ({f"s{n}": "x" * 4000 for n in range(40)}, "131,072 bytes"),
    ],
)
def test_settings_that_would_slow_every_send_are_refused(tenant, secrets, limit):
    settings = {"base_url": "https://sms.example.com", "secrets": secrets}
    config = {"key": "sms", "channel": "sms", "provider": "http", "settings": settings}

    assert limit in tenant.post("channel-configs", config).expect(400)["detail"]
