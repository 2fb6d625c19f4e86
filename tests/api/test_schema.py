"""No request to any operation gets a 5xx, or a reply that the OpenAPI schema does not allow.

`--fuzz N` tries N times as much, and `--fuzz-seed` other requests.
"""

import socket
from contextlib import ExitStack
from dataclasses import replace
from random import Random

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core import NotSet

from tests.api import world
from tests.api.awkward import TEXTS, spoiled
from tests.api.caller import Caller, Request
from tests.fakes.vendors import vendors
from tests.fixtures import Api

GENERATED = 2
MIN_MUTATED_REQUESTS = 6
SIGNATURE = "X-Webhook-Signature"


@pytest.fixture
def loopback_only(monkeypatch):
    """Block DNS lookups and connections to generated hosts, and fail if one is attempted."""
    asked = []

    def fenced(real, host_in):
        def call(*arguments, **options):
            if (host := host_in(arguments)) != "127.0.0.1":
                asked.append(host)
                raise socket.gaierror(socket.EAI_NONAME, "Only loopback is reached in this test.")
            return real(*arguments, **options)

        return call

    monkeypatch.setattr(socket, "getaddrinfo", fenced(socket.getaddrinfo, lambda a: a[0]))
    monkeypatch.setattr(socket.socket, "connect", fenced(socket.socket.connect, lambda a: a[1][0]))
    yield
    assert asked == []


@pytest.fixture(scope="session")
def schema():
    document = Api().get("/api/schema?format=json").expect(200)
    return schemathesis.openapi.from_dict(document)


@pytest.fixture
def caller(schema, tenant, operator, loopback_only, pytestconfig):
    """Each request is rolled back, so no config that one makes is ever sent through."""
    with ExitStack() as stack:
        fakes = {kind: stack.enter_context(fake()) for kind, fake in vendors().items()}
        built = world.build(tenant, operator, fakes)
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
            stack.callback(signal.connect, close_old_connections)
        yield Caller(schema, built, Random(pytestconfig.option.fuzz_seed))


def operations(schema):
    return [result.ok() for result in schema.get_all_operations()]


def working_requests(operation, known):
    method, path = operation.method.upper(), operation.path
    queries = {"/search": {"q": "order"}, "{slug}/export": {"email": world.PERSON["email"]}}
    query = next((query for end, query in queries.items() if path.endswith(end)), {})
    return [Request(method, path, body, query=query) for body in known.bodies_for(method, path)]


def mutated_requests(operation, request):
    for text in TEXTS:
        for parameter in operation.path_parameters:
            yield replace(request, names={parameter.name: text})
        for name in [parameter.name for parameter in operation.query] + ["data.a", text]:
            if operation.query:
                yield replace(request, query=request.query | {name: text})
        # What an HTTP server would pass on.
        if "\0" not in text and "\n" not in text:
            value = text.encode(errors="replace").decode("latin-1").strip()
            yield from (replace(request, headers={p.name: value}) for p in operation.headers)
    if request.body is not None:
        yield from (replace(request, body=body) for body in spoiled(request.body))


def generated_cases(operation, mode, count, number):
    cases = []

    @seed(number)
    @settings(
        max_examples=count + 1,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode))
    def collect(case):
        cases.append(case)

    try:
        collect()
    except Unsatisfiable:
        pytest.fail(f"No {mode.value} request can be made for {operation.label}.")
    return cases


def as_request(case, working, rng):
    """Convert a generated case. Most use an existing resource, and many an otherwise valid body."""
    body = None if isinstance(case.body, NotSet) else case.body
    if isinstance(body, dict) and body and isinstance(working.body, dict) and rng.random() < 0.5:
        body = working.body | dict([rng.choice(list(body.items()))])
    return replace(
        working,
        body=body,
        names={k: v for k, v in case.path_parameters.items() if rng.random() < 0.1},
        query=case.query or {},
        headers={k: v for k, v in case.headers.items() if k not in ("Authorization", SIGNATURE)},
    )


@pytest.mark.slow
def test_every_operation_works_and_handles_one_edge_case_value(schema, caller, pytestconfig):
    refused = []
    for operation in operations(schema):
        working = working_requests(operation, caller.samples)
        refused += [(s, each) for each in working if (s := caller.attempt(each)) >= 300]
        others = [other for each in working for other in mutated_requests(operation, each)]
        count = max(MIN_MUTATED_REQUESTS, len(others) // 50) * pytestconfig.option.fuzz
        for request in caller.rng.sample(others, min(count, len(others))):
            caller.attempt(request)

    caller.check()
    assert refused == []


@pytest.mark.slow
def test_requests_generated_from_the_schema_get_replies_within_it(schema, caller, pytestconfig):
    options = pytestconfig.option
    for operation in operations(schema):
        working = working_requests(operation, caller.samples)
        # Nothing can be wrong with a request that is only a path, or whose body may be anything.
        can_be_wrong = (operation.body or operation.query) and "/ingest" not in operation.path
        for mode in GenerationMode if can_be_wrong else [GenerationMode.POSITIVE]:
            for case in generated_cases(
                operation, mode, GENERATED * options.fuzz, options.fuzz_seed
            ):
                caller.attempt(as_request(case, caller.rng.choice(working), caller.rng))

    caller.check()


def test_each_body_that_an_operation_reads_is_in_the_schema(schema, caller):
    for operation in operations(schema):
        has_body = caller.samples.bodies_for(operation.method.upper(), operation.path) != [None]
        assert bool(operation.body) == has_body, operation.label
