"""A config that a rule uses cannot be removed. A test send has the limits of any message."""

import io

import pytest
from django.core.management import CommandError, call_command

from channels_app.models import ChannelConfig
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fakes.smtp import MailServer
from tests.harness import free_port

STEP = {"channel": "email", "config": "mail"}
OFF = "channel_configs: [{key: mail, channel: email, provider: capture, active: no}]\n"
OTHER_RULE = "rules: [{key: orders, steps: [{channel: email}]}]\n"


@pytest.fixture
def named(tenant):
    tenant.config("email", key="mail")
    tenant.rule(STEP, key="orders")
    return tenant


def test_the_api_neither_deletes_nor_switches_off_a_config_that_a_rule_names(named):
    path = "channel-configs/mail"
    for reply in (named.delete(path), named.patch(path, {"active": False})):
        problem = reply.expect(409)
        assert (problem["code"], problem["detail"]) == (
            "in_use",
            "This config is used by rule orders.",
        )
    assert named.patch(path, {"rank": 1}).expect(200)["active"]

    named.delete("rules/orders").expect(204)
    named.delete(path).expect(204)


def test_a_shared_config_stays_while_a_tenants_rule_names_it(tenant, operator):
    shared = {"key": "mail", "channel": "email", "provider": "capture", "granted_to": ["acme"]}
    operator.post("shared/channel-configs", shared).expect(201)
    tenant.config("sms", key="mail")
    tenant.rule(STEP, key="orders")

    operator.delete("shared/channel-configs/mail").expect(409)
    tenant.delete("channel-configs/mail").expect(204)


@pytest.mark.parametrize("slug", ["a\0b", "nobody", ["acme"]])
def test_a_grant_to_an_unknown_tenant_is_refused(tenant, operator, slug):
    config = {"key": "all", "channel": "email", "provider": "capture", "granted_to": [slug]}

    assert "granted_to" in str(operator.post("shared/channel-configs", config).expect(400))


def test_the_admin_names_the_rules_that_keep_a_config(named):
    url = url_of(ChannelConfig, ChannelConfig.objects.get().pk, "delete")

    assert "used by rule orders" in member_of("acme", "editor").submit(url).text
    named.get("channel-configs/mail").expect(200)


@pytest.mark.parametrize(("configs", "left"), [("channel_configs: []\n", []), (OFF, [False])])
def test_a_file_removes_a_config_only_with_the_rules_that_name_it(named, tmp_path, configs, left):
    def apply(source):
        (path := tmp_path / "acme.yaml").write_text(source)
        call_command("apply_config", "acme", str(path), "--prune", stdout=io.StringIO())

    with pytest.raises(CommandError, match="used by rule orders"):
        apply(configs)
    assert named.get("channel-configs/mail").expect(200)["active"]

    apply(configs + OTHER_RULE)
    assert [config["active"] for config in named.list("channel-configs")] == left


def send_test(tenant, to, key="mail"):
    return tenant.post(f"channel-configs/{key}/test", {"to": to})


def test_in_test_mode_a_test_send_goes_only_to_an_allowed_address(tenant, mail_server):
    tenant.smtp(mail_server, key="mail")
    tenant.patch("", {"test_mode": True, "test_allow": ["me@example.com"]}).expect(200)

    held = send_test(tenant, "customer@example.com").expect(200)
    assert (held["outcome"], len(mail_server.messages)) == ("test_mode", 0)
    assert "test_allow" in held["detail"]

    sent = send_test(tenant, "me@example.com").expect(200)
    assert (sent["outcome"], len(mail_server.messages)) == ("sent", 1)


def test_a_test_send_counts_against_the_daily_cap_unless_it_fails(tenant, mail_server):
    tenant.smtp(mail_server, key="mail")
    tenant.smtp(MailServer(port=free_port()), key="down", rank=1)
    # Of three, one is kept for urgent messages.
    tenant.patch("", {"daily_caps": {"email": 3}}).expect(200)
    tenant.send("email", [{"email": "ada@example.com"}])
    tenant.settle()

    assert not send_test(tenant, "me@example.com", "down").expect(200)["ok"]
    assert send_test(tenant, "me@example.com").expect(200)["ok"]
    refused = send_test(tenant, "me@example.com").expect(429)

    assert refused["code"] == "daily_cap" and "2 of the daily cap of 3" in refused["detail"]
    assert len(mail_server.messages) == 2


@pytest.mark.parametrize("channel", ["email", "chat"])
@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"source": "billing", "app": "shop"}, ""),
        ({"source": "blog", "app": "shop"}, "billing, and this message has the source blog."),
        ({"app": "shop"}, "only for the source billing, and this message has no source."),
        ({"source": "billing"}, "only for the app shop, and this message has no app."),
    ],
)
def test_a_named_config_sends_only_within_its_source_and_app(tenant, channel, given, why):
    tenant.config(channel, key="narrow", source="billing", app="shop")
    tenant.send(channel, [{"email": "ada@example.com"}], config="narrow", **given)

    (delivery,) = tenant.settle()

    expected = ("failed", "config_out_of_scope", 0) if why else ("sent", "", 1)
    assert (delivery["status"], delivery["reason"], delivery["attempt_count"]) == expected
    assert why in delivery["detail"]
