"""The production set-up behind a TLS proxy."""

import pytest

PUBLIC = {"TIDINGS_PUBLIC_URL": "https://tidings.example.com"}
HTTPS_ONLY = PUBLIC | {"TIDINGS_HTTPS_ONLY": "1"}
CHECK = ("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.production
def test_djangos_deployment_check_is_clean_with_nothing_silenced(new_install):
    assert "no issues (0 silenced)" in new_install(env=HTTPS_ONLY).manage(*CHECK, check=True).stdout


@pytest.mark.production
def test_pages_are_sent_to_https_but_api_calls_and_probes_are_served(new_install):
    install = new_install(env=HTTPS_ONLY)
    client = install.wait_until_ready(install.spawn("web", "--processes", "1")).client
    proxied = {"Host": "tidings.example.com", "X-Forwarded-Proto": "https"}

    plain, secure = client.get("/admin/login/"), client.get("/admin/login/", headers=proxied)

    assert plain.headers["Location"] == "https://tidings.example.com/admin/login/"
    assert secure.status == 200
    assert secure.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert "Secure" in secure.headers["Set-Cookie"]
    assert client.post("/api/v1/tenants/acme/events", {}).status == 401
    assert client.post("/webhooks/acme/ingest", {}).status == 404


@pytest.mark.embedded
def test_https_only_refuses_an_http_address(new_install):
    done = new_install(env={"TIDINGS_HTTPS_ONLY": "1"}, migrated=False).manage("check")
    assert done.returncode and "https TIDINGS_PUBLIC_URL" in done.stderr
