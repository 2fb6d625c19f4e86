"""Promoting an exported file leaves alone what differs between staging and production."""

import yaml

from tests.notifications.as_code.test_as_code import run

STAGING = {
    "test_mode": True,
    "test_allow": ["qa@example.com"],
    "allowed_origins": ["http://localhost:3000"],
    "retention_days": 1,
    "daily_caps": {"sms": 5},
    "rate_limit": {"count": 900, "seconds": 1},
}


def test_production_keeps_its_own_test_mode_retention_origins_and_limits(
    new_tenant, operator, tmp_path
):
    new_tenant("staging")
    production = new_tenant("production")
    operator.patch("tenants/staging", STAGING | {"locale": "ar"}).expect(200)
    before = production.get("").expect(200)
    path = tmp_path / "acme.yaml"
    path.write_text(run("export_config", "staging"))

    run("apply_config", "production", str(path))

    after = production.get("").expect(200)
    assert after["locale"] == "ar"
    assert {name: after[name] for name in STAGING} == {name: before[name] for name in STAGING}


def test_they_are_exported_with_the_channel_configs(tenant, operator):
    operator.patch("tenants/acme", STAGING).expect(200)

    exported = yaml.safe_load(run("export_config", "acme", "--channel-configs"))["tenant"]

    assert {name: exported[name] for name in STAGING} == STAGING


def test_a_template_s_sample_is_promoted_without_a_new_version(new_tenant, tmp_path):
    staging, production = new_tenant("staging"), new_tenant("production")
    for tenant in (staging, production):
        tenant.template("shipped", text="{{ data.order }}")
    sample = {"data": {"order": "007", "total": 19.9, "on": "2030-01-15", "note": None, "tags": []}}
    staging.patch("templates/shipped", {"sample": sample}).expect(200)
    path = tmp_path / "acme.yaml"
    path.write_text(run("export_config", "staging"))

    run("apply_config", "production", str(path))

    promoted = production.get("templates/shipped").expect(200)
    assert (promoted["sample"], promoted["version"]) == (sample, 1)
