"""The clients, and clients generated from the OpenAPI file, installed outside the checkout."""

import json
import os
import re
import shutil
import sys

import pytest
import yaml

from tests.acceptance.steps import add_config, wait_until_sent
from tests.clients.conftest import PROGRAMS, access_to, run_typescript
from tests.fakes.smtp import MailServer
from tests.harness.environment import ROOT
from tests.harness.packages import run, venv_with

pytestmark = [pytest.mark.slow, pytest.mark.embedded]
OPENAPI = ROOT / "docs/openapi.yaml"
SETTINGS = """
import os
if "MAILERS" in globals():
    MAILERS = {"default": {"BACKEND": "tidings_client.django.EmailBackend"}}
else:
    EMAIL_BACKEND = "tidings_client.django.EmailBackend"
TIDINGS = {name: os.environ[name] for name in ("URL", "TENANT", "API_KEY")}
DEFAULT_FROM_EMAIL = "Shop <shop@acme.example>"
"""
URLS = """
from django.urls import include
urlpatterns.append(path("", include("django.contrib.auth.urls")))
"""


@pytest.fixture
def customer(install):
    return install.create_tenant()


@pytest.fixture
def mail_server(customer):
    with MailServer() as server:
        add_config(customer, "email", "smtp", server.settings())
        yield server


def check_the_receipt(mail_server):
    (mail,) = mail_server.wait_for(1)
    assert mail.parsed["From"] == "Billing <billing@acme.example>"
    assert [part.get_content() for part in mail.parsed.iter_attachments()] == [b"%PDF\xff"]


def test_the_python_client_is_typed_and_makes_every_call(clients, customer, mail_server, tmp_path):
    python = venv_with(tmp_path / "venv", clients / "python") / "python"
    shutil.copy(PROGRAMS / "tour.py", tmp_path)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python]
    run(*mypy, "tour.py", cwd=tmp_path)
    run(python, "tour.py", cwd=tmp_path, env=access_to(customer))
    check_the_receipt(mail_server)


@pytest.mark.needs("npm")
def test_the_typescript_client_is_typed_and_makes_every_call(node_app, customer, mail_server):
    run_typescript(node_app, "tour", access_to(customer))
    check_the_receipt(mail_server)


# The oldest version that is supported, and the newest that this Python can run.
@pytest.mark.parametrize("django", ["django==4.2.*", "django"])
def test_a_new_django_project_s_mail_arrives(django, clients, customer, mail_server, tmp_path):
    python = venv_with(tmp_path / "venv", clients / "python", django) / "python"
    run(python, "-m", "django", "startproject", "shop", ".", cwd=tmp_path)
    for name, addition in {"settings.py": SETTINGS, "urls.py": URLS}.items():
        with (tmp_path / "shop" / name).open("a") as file:
            file.write(addition)
    options = {"cwd": tmp_path, "env": access_to(customer)}
    run(python, "manage.py", "migrate", **options)
    run(python, "manage.py", "shell", "-c", (PROGRAMS / "django_mail.py").read_text(), **options)

    wait_until_sent(customer, 4)
    by_address = {address: mail for mail in mail_server.messages for address in mail.recipients}
    reset = by_address.pop("ada@example.com")
    assert reset.parsed["From"] == "Shop <shop@acme.example>"
    assert re.search(r"^http://localhost/reset/MQ/[\w-]+/$", reset.text, re.M)

    assert sorted(by_address) == ["blind@example.com", "cc@example.com", "zoe@example.com"]
    for mail in by_address.values():
        assert mail.subject == "Votre reçu {{ as typed }}"
        assert mail.text.rstrip() == "Merci, Zoë.\n.\nFrom us"
        assert mail.html.rstrip() == '<img src="cid:logo">'
        assert [mail.parsed[name] for name in ("From", "To", "Cc", "Reply-To", "In-Reply-To")] == [
            "Société <billing@acme.example>",
            '"Doe, Zoë" <zoe@example.com>',
            "cc@example.com",
            "help@acme.example",
            "<1@acme.example>",
        ]
        files = [
            (part.get_filename() or part["Content-ID"], part.get_content())
            for part in mail.parsed.iter_attachments()
        ]
        assert files == [("reçu.pdf", b"%PDF\xff\n"), ("<logo>", b"\x89PNG")]
        assert b"blind@" not in mail.raw


def test_openapi_python_client_generates_a_whole_client(customer, tmp_path):
    programs = venv_with(tmp_path / "venv", "openapi-python-client==0.29.1")
    options = ["--path", OPENAPI, "--meta", "none", "--output-path", "api", "--fail-on-warning"]
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    run(programs / "openapi-python-client", "generate", *options, cwd=tmp_path, env=path)
    endpoints = list(tmp_path.glob("api/api/*/[!_]*.py"))
    assert len(endpoints) == OPENAPI.read_text().count("operationId:")
    shutil.copy(PROGRAMS / "generated.py", tmp_path)
    run(programs / "python", "generated.py", cwd=tmp_path, env=access_to(customer))


@pytest.mark.needs("npm")
def test_openapi_typescript_generates_a_whole_client(node_app, customer):
    generator = node_app / "node_modules/.bin/openapi-typescript"
    printed = run(generator, OPENAPI, "--output", "api.ts", cwd=node_app)
    assert len(printed.splitlines()) == 2, "It prints its version and its output, and no warning."
    # This is the type of an object whose properties the schema does not give.
    assert not re.search(r"^ +\S.*Record<string, never>", (node_app / "api.ts").read_text(), re.M)
    run_typescript(node_app, "generated", access_to(customer))


@pytest.mark.needs("node")
def test_the_schema_s_patterns_are_valid_in_javascript():
    found = re.findall(r"^ +pattern: (.+)", OPENAPI.read_text(), re.M)
    patterns = sorted({yaml.safe_load(pattern) for pattern in found})
    assert patterns
    run("node", "--eval", f"{json.dumps(patterns)}.forEach((pattern) => RegExp(pattern))")
