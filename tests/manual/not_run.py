"""The commands in the manual that the suite cannot run, why, and what is checked instead."""

import json
import re
import shlex
import sys
from unittest import mock

import yaml
from django.core.management import get_commands

from benchmarks.__main__ import parse_arguments
from tests.chaos.__main__ import parse_plans
from tests.harness.environment import ROOT
from tests.harness.rpc import SERVICE, RpcClient

PARSERS = {"benchmarks": parse_arguments, "tests.chaos": parse_plans}


def make_would_run_it(reader, words):
    printed = reader.terminal.run(shlex.join([*words, "--dry-run"]))
    for line in printed.splitlines():
        if module := re.search(r"-m (benchmarks|tests.chaos)\b.*", line):
            with mock.patch.object(sys, "argv", shlex.split(module[0])[1:]):
                PARSERS[module[1]]()


def its_tests_exist(reader, words):
    paths = [word.partition("::")[0] for word in words if word.startswith("tests")]
    assert paths
    assert all((ROOT / path).exists() for path in paths)


def compose_has_its_service_and_command(reader, words):
    verb, *rest = (word for word in words[2:] if not word.startswith("-"))
    assert verb in ("up", "run")
    if verb == "run":
        service, _, _, command, *_ = rest
        assert service in yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        assert command in get_commands()


def another_client_makes_the_call(reader, words):
    _, _, _, header, _, fields, address, method = words
    assert (header, address) == ("authorization: Bearer $API_KEY", "127.0.0.1:9090")
    with RpcClient(reader.install) as rpc:
        answer = rpc.call(method.removeprefix(f"{SERVICE}/"), reader.tenant, **json.loads(fields))
    reader.tenant.get(f"events/{answer['id']}").expect(200)


NOT_RUN = {
    "make test": ("It is this suite.", make_would_run_it),
    ".venv/bin/pytest": ("It is this suite.", its_tests_exist),
    "make bench": ("It takes minutes, and the whole machine.", make_would_run_it),
    "make chaos": ("It takes minutes; tests/chaos has a short run.", make_would_run_it),
    "docker compose": ("It needs a Docker engine.", compose_has_its_service_and_command),
    "grpcurl": ("Debian has no package of it.", another_client_makes_the_call),
}


def stand_in_for(line):
    return next((check for start, (_, check) in NOT_RUN.items() if line.startswith(start)), None)
