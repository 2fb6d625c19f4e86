"""One tenant sends many events with very slow Liquid. Another's messages must not wait for them.

The wait is measured in the worker's processor time, which does not grow on a busy machine.
"""

import pytest

from tests.acceptance.guards.steps import add_template, memory_cap, processes_of, start_small
from tests.acceptance.steps import add_config
from tests.harness import Install, wait_until

RENDER_SECONDS = 0.6
MAX_WAIT_SECONDS = 8 * RENDER_SECONDS
SPIN = "{% for i in (1..99999) %}{% assign a = (1..20000) | uniq %}{% endfor %}"
SEARCH = " or ".join(["data.list contains -1"] * 100)
DATA = {"list": list(range(10_000))}
PEOPLE = [f"u{n}" for n in range(300)]

pytestmark = [pytest.mark.embedded, pytest.mark.slow]


@pytest.fixture(scope="module")
def install(postgres):
    env = {"TIDINGS_MAX_RENDER_SECONDS": str(RENDER_SECONDS)}
    with Install(postgres, env=env) as own, memory_cap(start_small(own), 1024**3):
        yield own


@pytest.fixture(scope="module")
def quiet(install):
    tenant = install.create_tenant()
    add_config(tenant, "email", "capture", {})
    return tenant


@pytest.fixture
def noisy(install):
    tenant = install.create_tenant()
    yield tenant
    for rule in tenant.list("rules"):
        tenant.request("DELETE", f"rules/{rule['key']}").expect(204)
    tenant.post("deliveries/cancel", {"since": "2000-01-01T00:00:00Z"}).expect(200)


def post_many(tenant, **event):
    events = [{"type": "t", "data": DATA, **event}] * 100
    tenant.post("events/batch", {"events": events}).expect(202)


def add_rule(tenant, key="all", step=None, **fields):
    rule = {"key": key, "steps": [step or {"channel": "in_app"}], **fields}
    tenant.post("rules", rule).expect(201)


def in_a_template_on_many_configs(noisy):
    add_template(noisy, "spin", SPIN).expect(201)
    for key in map(str, range(12)):
        add_config(noisy, "email", "capture", {}, key=key, max_in_flight=1)
        add_rule(noisy, key, {"channel": "email", "template": "spin", "config": key})
    post_many(noisy, to=[{"email": "a@example.com"}])


def in_the_conditions_of_many_rules(noisy):
    for key in map(str, range(20)):
        add_rule(noisy, key, condition=SEARCH)
    post_many(noisy)


def in_a_condition_for_each_recipient(noisy):
    add_rule(noisy, condition=f"recipient.name == 'a' or {SEARCH}")
    post_many(noisy, to=PEOPLE)


def in_a_condition_for_each_of_a_topic(noisy):
    noisy.post("topics/all/recipients", {"recipients": [{"id": id} for id in PEOPLE]}).expect(200)
    add_rule(noisy, condition=f"recipient.id != nil and ({SEARCH})")
    post_many(noisy, to=[{"topic": "all"}])


def in_a_rules_recipients(noisy):
    add_rule(noisy, to=[SPIN] * 100)
    post_many(noisy)


def in_a_digests_key(noisy):
    add_rule(noisy, step={"channel": "in_app", "digest": {"window": 60, "key": SPIN}})
    post_many(noisy, to=[{"id": id} for id in PEOPLE])


@pytest.mark.parametrize(
    "start_slow_liquid",
    [
        in_a_template_on_many_configs,
        in_the_conditions_of_many_rules,
        in_a_condition_for_each_recipient,
        in_a_condition_for_each_of_a_topic,
        in_a_rules_recipients,
        in_a_digests_key,
    ],
)
def test_another_tenants_messages_arrive_promptly(install, quiet, noisy, start_slow_liquid):
    processes = processes_of(install, "up", "worker")
    to = [{"email": f"u{n}@example.com"} for n in range(5)]

    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def send_and_wait():
        began = cpu_seconds()
        sent = quiet.post("send", {"channel": "email", "to": to, "content": {"text": "Hi"}})
        path = f"deliveries?event={sent.expect(202)['id']}&status=sent"
        wait_until(
            lambda: cpu_seconds() - began > MAX_WAIT_SECONDS or len(quiet.list(path)) == len(to),
            interval=0.2,
        )
        return cpu_seconds() - began

    start_slow_liquid(noisy)
    before = cpu_seconds()
    wait_until(lambda: cpu_seconds() - before > RENDER_SECONDS)

    assert max(send_and_wait() for _ in range(3)) < MAX_WAIT_SECONDS
    assert wait_until(lambda: was_stopped(noisy), interval=0.5)


def was_stopped(noisy):
    """Whether a delivery or a rule's decision records that the time limit was hit."""
    failed = noisy.get("deliveries?status=failed&limit=1").expect(200)["results"]
    oldest = noisy.get(f"events/{noisy.list('events')[-1]['id']}").expect(200)
    return "processor time" in f"{failed} {oldest['decisions']}"
