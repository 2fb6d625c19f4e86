"""What the manual's text names must exist: pages, routes, commands, settings, files and tests."""

import ast
import re
import shlex
from fnmatch import fnmatch
from functools import cache

import pytest
import yaml
from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.urls import is_valid_path

from channels_app.providers.registry import providers
from tests.harness.environment import ROOT
from tests.manual.pages import PAGES

PRODUCT = ("config", "notifications", "channels_app", "tenants", "templates")
FOLDERS = (*PRODUCT, "tests", "benchmarks", "docs", "requirements", ".ci")
# What the manual mentions that belongs to the reader, or is made when Tidings runs.
NOT_OURS = {"/inbox-token", "acme_sms.py", "secrets.json"}
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "minute": 60, "hour": 3600, "day": 86_400}


@cache
def files():
    found = [*ROOT.iterdir(), *(path for name in FOLDERS for path in (ROOT / name).rglob("*"))]
    return {str(p.relative_to(ROOT)): p for p in found if "__pycache__" not in p.parts}


@cache
def source():
    """All but the manual and its own tests."""
    code = re.compile(r"(?!tests/manual).*\.(py|js|html|proto)|Makefile|docker-compose.yml")
    return "\n".join(path.read_text() for name, path in files().items() if code.fullmatch(name))


def mentions(pattern):
    """Each match in the manual's inline code, with its page. There must be some."""
    found = [
        (page.name, match)
        for page in PAGES.values()
        for code in page.code
        for match in re.finditer(pattern, code)
        if NOT_OURS.isdisjoint(code.split())
    ]
    assert found
    return found


def unknown(pattern, exists):
    return "\n".join(f"{name}: {m[0]}" for name, m in mentions(pattern) if not exists(m))


def targets(page):
    """Return the targets of the page's links within the project, each with its anchor."""
    for link in page.links:
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield (page.path.parent / (path or page.path.name)).resolve(), anchor


def test_every_link_leads_to_a_file_and_its_heading():
    anchors = {page.path: page.anchors for page in PAGES.values()}
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES.values()
        for path, anchor in targets(page)
        if not path.exists() or (anchor and anchor not in anchors[path])
    ]
    assert broken == []


def test_every_page_is_listed_in_the_readme_or_among_the_providers():
    lists = PAGES["README.md"], PAGES["docs/providers.md"]
    listed = {path for page in lists for path, _ in targets(page)}
    assert [name for name, page in PAGES.items() if page.path not in listed] == ["README.md"]


def test_every_page_that_the_code_points_to_exists():
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", source() + (ROOT / ".env.example").read_text()))
    assert "docs/settings.md" in named
    assert named - PAGES.keys() == set()


def test_every_route_takes_the_method_that_is_named():
    paths = yaml.load((ROOT / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)["paths"]
    methods = {re.sub(r"{\w+}", "{}", path): set(item) for path, item in paths.items()}

    def exists(match):
        method, path = match[1], re.sub(r"^T", "/api/v1/tenants/{slug}", match[2])
        if not path.startswith(("/api/v1", "/webhooks")):
            return is_valid_path(path)
        taken = methods.get(re.sub(r"{\w+}", "{}", path), set())
        return method.lower() in taken if method else taken

    route = r"(?:^(GET|POST|PUT|PATCH|DELETE) |^(?=T/|/api/|/admin/|/webhooks/))([T/][^\s?]*)"
    assert not unknown(route, exists)


@cache
def options_of(command):
    parser = load_command_class(get_commands()[command], command).create_parser("", command)
    return set(re.findall(r"--[\w-]+", parser.format_help()))


def test_every_command_and_its_options_exist():
    def exists(match):
        options = set(re.findall(r"--[\w-]+", match[2]))
        return match[1] in get_commands() and options <= options_of(match[1])

    assert not unknown(r"(?:manage\.py|^tidings) ([a-z_]+)(.*)", exists)


def test_every_option_and_css_property_is_in_the_code():
    def exists(match):
        return re.search(rf"{match[0]}\b(?!-)", source()) or match[0] in ("--profile", "--help")

    assert not unknown(r"^--[\w-]+", exists)


def test_every_make_target_and_module_exists():
    makefile = (ROOT / "Makefile").read_text()

    def has_targets(match):
        words = shlex.split(match[1])
        variables = [f"$({word.partition('=')[0]})" for word in words if "=" in word]
        named = [f"\n{word}:" for word in words if "=" not in word and word[0] != "-"]
        return all(each in makefile for each in variables + named)

    def is_ours(match):
        return {f"{match[1]}.py".replace(".", "/", match[1].count(".")), match[1]} & files().keys()

    assert not unknown(r"\bmake (.*)", has_targets)
    assert not unknown(r"python -m (benchmarks\S*)", is_ours)


def test_every_variable_is_in_the_code():
    words = set(re.findall(r"\w+", source()))
    # The first is read by uvicorn, and the second by OpenSSL.
    words |= {"FORWARDED_ALLOW_IPS", "SSL_CERT_FILE"}
    assert not unknown(r"\bTIDINGS_\w+|^[A-Z]+(_[A-Z]+)+$", lambda match: match[0] in words)


def defined_in(file):
    return {getattr(node, "name", "") for node in ast.walk(ast.parse(file.read_text()))}


def test_every_file_and_test_exists():
    def exists(match):
        if match[0].isidentifier():
            return f"def {match[0]}(" in source()
        path, *names = match[0].rstrip("/").split("::")
        found = [file for name, file in files().items() if fnmatch(f"/{name}", f"*/{path}")]
        return any(not names or set(names) <= defined_in(file) for file in found)

    path = rf"(?:{'|'.join(FOLDERS)})/[\w/.*-]*|[\w/*-]+\.(?:py|po|proto|json)"
    test_name = r"test(?:_[a-z0-9]+){2,}"
    assert not unknown(rf"^(?:(?:{path})(?:::\w+)*|{test_name})(?=\[|$)", exists)


def test_the_stated_defaults_are_the_settings():
    rows = re.findall(
        rf"^\| `(\w+)` \| ([\d,]+) ?({'|'.join(UNITS)})s? \|", PAGES["docs/settings.md"].text, re.M
    )
    stated = {name: int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    actual = {name: getattr(settings, name) for name in stated if hasattr(settings, name)}
    assert len(actual) > 20
    assert actual == {name: stated[name] for name in actual}


@pytest.mark.parametrize(("channel", "name"), [key for key in providers() if key[1] != "capture"])
def test_a_provider_s_page_has_all_its_settings(channel, name):
    table = PAGES["docs/providers.md"].text
    row = re.search(rf"^\| {channel} \| \[[^]]*`{name}`[^]]*]\((.+?)[#)].*?\|(.*?)\|", table, re.M)
    fields = providers()[channel, name].settings_schema().fields
    assert fields.keys() - set(PAGES[f"docs/{row[1]}"].code) == set()
    assert set(re.findall(r"`(\w+)`", row[2])) <= fields.keys()
