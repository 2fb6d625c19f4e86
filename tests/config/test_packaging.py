import json
import re
import tomllib
from importlib.metadata import packages_distributions

import grimp
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness.environment import ROOT
from tests.harness.install import procfile


def read(name):
    return (ROOT / name).read_text()


def requirements(name):
    lines = [line for line in read(f"requirements/{name}").splitlines() if line[:1] not in "#"]
    return {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}


def test_compose_and_the_image_run_the_procfile_s_commands():
    services = yaml.safe_load(read("docker-compose.yml"))["services"]
    ours = {name: service["command"] for name, service in services.items() if "build" in service}
    assert ours == procfile()
    default = json.loads(re.search(r"^CMD (.*)", read("Dockerfile"), re.M)[1])
    assert " ".join(default) == procfile()["web"]


def test_the_image_holds_what_the_wheel_does():
    wheel = tomllib.loads(read("pyproject.toml"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert set(wheel["only-include"]) <= set(re.findall(r"^!(.*)", read(".dockerignore"), re.M))


def test_every_requirement_is_pinned_and_tested_at_the_version_that_ships():
    base, dev = requirements("base.txt"), requirements("dev.txt")
    assert requirements("base.in").keys() <= base.keys(), "Run `make pins`."
    assert requirements("dev.in").keys() <= dev.keys(), "Run `make pins`."
    assert base.items() <= dev.items()


def test_every_library_that_the_code_imports_ships_with_it():
    ours = tomllib.loads(read("pyproject.toml"))["tool"]["importlinter"]["root_packages"]
    graph = grimp.build_graph(
        *ours, include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    shipped, providers = requirements("base.txt").keys(), packages_distributions()
    libraries = (graph.modules & providers.keys()) - set(ours)
    assert "django" in libraries
    missing = {name for name in libraries if not shipped & map(canonicalize_name, providers[name])}
    assert missing == set(), "Add them to requirements/base.in."


def test_every_variable_in_the_settings_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "config").rglob("*.py"))
    variables = set(re.findall(r'(?:env\.\w+|environ\.get)\(\s*"([A-Z_]+)"', source))
    assert "TIDINGS_DATA_DIR" in variables
    assert variables - set(re.findall(r"`([A-Z_]+)`", read("docs/settings.md"))) == set()
