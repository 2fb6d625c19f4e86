from queue import SimpleQueue

import pytest

from channels_app import errors
from tests.fakes.http import Answer
from tests.fakes.vendors.graph import SECRET, Graph, graph_error


@pytest.fixture
def graph(sender):
    with Graph() as fake:
        yield fake
    assert not fake.problems


def send_at_once(sender, graph, account):
    outcomes = SimpleQueue()
    sender.submit([(account, graph.message(), outcomes.put) for _ in range(20)])
    return [outcomes.get(timeout=30) for _ in range(20)]


def test_concurrent_and_later_sends_share_one_token(sender, graph):
    account = graph.account()

    outcomes = [*send_at_once(sender, graph, account), sender.send(account, graph.message())]

    assert [outcome.error for outcome in outcomes] == [None] * 21
    assert graph.token_requests == 1


def test_a_wrong_secret_causes_one_token_request_and_is_never_shown(sender, graph):
    error_body = {"error": "invalid_client", "error_description": f"AADSTS7000215: not {SECRET}"}
    graph.token_answers.append(Answer(400, json=error_body))

    outcomes = send_at_once(sender, graph, graph.account())

    assert {type(outcome.error) for outcome in outcomes} == {errors.BadConfig}
    assert all("AADSTS7000215" in str(outcome.error) for outcome in outcomes)
    assert SECRET not in repr(outcomes)
    assert (graph.token_requests, graph.sends) == (1, 0)


@pytest.mark.parametrize("answer", [Answer(500), Answer(503), Answer(200, "<html>")])
def test_an_error_at_the_token_endpoint_is_temporary_and_about_the_config(sender, graph, answer):
    account = graph.account()
    graph.token_answers.append(answer)

    error = sender.send(account, graph.message()).error

    assert (type(error), error.scope) == (errors.Temporary, errors.Scope.CONFIG)
    assert sender.send(account, graph.message()).error is None


def test_an_expired_token_is_renewed(sender, graph):
    graph.token_life, account = 0, graph.account()

    assert [sender.send(account, graph.message()).error for _ in range(2)] == [None, None]
    assert graph.token_requests == 2


def test_a_token_that_stops_working_is_replaced_and_the_error_is_temporary(sender, graph):
    account = graph.account()
    sender.send(account, graph.message())
    graph.script(graph_error(401, "InvalidAuthenticationToken"))

    assert type(sender.send(account, graph.message()).error) is errors.Temporary
    assert sender.send(account, graph.message()).error is None
    assert graph.token_requests == 2
