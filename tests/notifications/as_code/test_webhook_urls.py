"""A webhook's URL is exported as a secret if it has a path or a query, which may hold a token."""

import pytest
from django.core.management import CommandError

from channels_app.models import ChannelConfig
from tests.notifications.as_code.test_as_code import SIGNING, run

HOST = "http://127.0.0.1:9"
VARIABLE = "TIDINGS_SECRET_CONFIG_HOOK__URL"
REFERENCE = f"${{{VARIABLE}}}"


@pytest.fixture
def export(tenant, monkeypatch):
    monkeypatch.setenv("TIDINGS_SECRET_CONFIG_HOOK__SECRET", SIGNING)

    def exported(url):
        tenant.config("webhook", "webhook", {"url": url, "secret": SIGNING}, key="hook")
        return run("export_config", "acme", "--channel-configs")

    return exported


@pytest.fixture
def apply(tmp_path):
    def applied(source, *options):
        (path := tmp_path / "acme.yaml").write_text(source)
        return run("apply_config", "acme", str(path), *options)

    return applied


def stored_url():
    return ChannelConfig.objects.get().settings["url"]


@pytest.mark.parametrize("url", [f"{HOST}/in/t0ken", f"{HOST}?key=t0ken"])
def test_the_url_makes_a_round_trip_through_a_variable(export, apply, monkeypatch, url):
    file = export(url)

    assert "t0ken" not in file and f"url: {REFERENCE}" in file
    assert apply(file) == f"{VARIABLE} is not set, so the stored secret is kept.\nNo changes.\n"
    ChannelConfig.objects.all().delete()
    with pytest.raises(CommandError, match=f"settings.url: .* {VARIABLE} is not set"):
        apply(file)

    monkeypatch.setenv(VARIABLE, url)
    assert "t0ken" not in apply(file, "--dry-run")
    apply(file)
    assert stored_url() == url
    assert run("export_config", "acme", "--channel-configs") == file


def test_a_file_may_hold_the_url_itself_and_a_dry_run_does_not_show_it(export, apply):
    file = export(f"{HOST}/t0ken-1").replace(REFERENCE, f"{HOST}/t0ken-2")

    output = apply(file, "--dry-run")
    assert "t0ken" not in output and "(a secret changes)" in output
    apply(file)
    assert stored_url() == f"{HOST}/t0ken-2"


def test_a_bare_host_is_exported_and_no_other_variable_is_read(export, apply):
    file = export(HOST)

    assert f"url: {HOST}\n" in file
    with pytest.raises(CommandError, match="Name its variable"):
        apply(file.replace(HOST, "${DATABASE_URL}"))
