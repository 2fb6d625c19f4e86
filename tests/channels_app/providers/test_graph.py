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


def test_sends_at_once_and_later_share_one_token(sender, graph):
    account = graph.account()

    outcomes = [*send_at_once(sender, graph, account), sender.send(account, graph.message())]

    assert [outcome.error for outcome in outcomes] == [None] * 21
    assert graph.token_requests == 1


def test_a_wrong_secret_is_asked_about_once_and_never_shown(sender, graph):
    said = {"error": "invalid_client", "error_description": f"AADSTS7000215: not {SECRET}"}
    graph.token_answers.append(Answer(400, json=said))

    outcomes = send_at_once(sender, graph, graph.account())

    assert {type(outcome.error) for outcome in outcomes} == {errors.BadConfig}
    assert all("AADSTS7000215" in str(outcome.error) for outcome in outcomes)
    assert SECRET not in repr(outcomes)
    assert (graph.token_requests, graph.sends) == (1, 0)


@pytest.mark.parametrize("answer", [Answer(503), Answer(200, "<html>")])
def test_trouble_at_the_token_endpoint_is_temporary(sender, graph, answer):
    account = graph.account()
    graph.token_answers.append(answer)

    assert type(sender.send(account, graph.message()).error) is errors.Temporary
    assert sender.send(account, graph.message()).error is None


def test_an_expired_token_is_renewed(sender, graph):
    graph.token_life, account = 0, graph.account()

    assert [sender.send(account, graph.message()).error for _ in range(2)] == [None, None]
    assert graph.token_requests == 2


def test_a_token_that_stops_working_is_replaced_without_blaming_the_config(sender, graph):
    account = graph.account()
    sender.send(account, graph.message())
    graph.script(graph_error(401, "InvalidAuthenticationToken"))

    assert type(sender.send(account, graph.message()).error) is errors.Temporary
    assert sender.send(account, graph.message()).error is None
    assert graph.token_requests == 2
