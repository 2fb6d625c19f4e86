"""One tenant sends many events whose Liquid runs away. Another's messages must not wait for them.

The wait is measured in the worker's processor time, which a loaded machine does not stretch.
"""

import pytest

from tests.acceptance.guards.steps import add_template, memory_cap, processes_of, start_small
from tests.acceptance.steps import add_config
from tests.harness import Install, wait_until

RENDER_SECONDS = 0.6
MOST_SECONDS = 8 * RENDER_SECONDS
SPIN = "{% for i in (1..99999) %}{% assign a = (1..20000) | uniq %}{% endfor %}"
SEARCH = " or ".join(["data.list contains -1"] * 100)
DATA = {"list": list(range(10_000))}
PEOPLE = [f"u{n}" for n in range(300)]

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def install(postgres):
    env = {"TIDINGS_MAX_RENDER_SECONDS": str(RENDER_SECONDS)}
    with Install(postgres, env=env) as own, memory_cap(start_small(own), 1024**3):
        yield own


@pytest.fixture(scope="module")
def calm(install):
    tenant = install.create_tenant()
    add_config(tenant, "email", "capture", {})
    return tenant


@pytest.fixture
def wild(install):
    tenant = install.create_tenant()
    yield tenant
    for rule in tenant.list("rules"):
        tenant.request("DELETE", f"rules/{rule['key']}").expect(204)
    tenant.post("deliveries/cancel", {}).expect(200)


def post_many(tenant, **event):
    events = [{"type": "t", "data": DATA, **event}] * 100
    tenant.post("events/batch", {"events": events}).expect(202)


def add_rule(tenant, key="all", step=None, **fields):
    rule = {"key": key, "steps": [step or {"channel": "in_app"}], **fields}
    tenant.post("rules", rule).expect(201)


def in_a_template_on_many_configs(wild):
    add_template(wild, "spin", SPIN).expect(201)
    for key in map(str, range(12)):
        add_config(wild, "email", "capture", {}, key=key, max_in_flight=1)
        add_rule(wild, key, {"channel": "email", "template": "spin", "config": key})
    post_many(wild, to=[{"email": "a@example.com"}])


def in_the_conditions_of_many_rules(wild):
    for key in map(str, range(20)):
        add_rule(wild, key, condition=SEARCH)
    post_many(wild)


def in_a_condition_for_each_recipient(wild):
    add_rule(wild, condition=f"recipient.name == 'a' or {SEARCH}")
    post_many(wild, to=PEOPLE)


def in_a_condition_for_each_of_a_topic(wild):
    wild.post("topics/all/recipients", {"recipients": [{"id": id} for id in PEOPLE]}).expect(200)
    add_rule(wild, condition=f"recipient.id != nil and ({SEARCH})")
    post_many(wild, to=[{"topic": "all"}])


def in_a_rules_recipients(wild):
    add_rule(wild, to=[SPIN] * 100)
    post_many(wild)


def in_a_digests_key(wild):
    add_rule(wild, step={"channel": "in_app", "digest": {"window": 60, "key": SPIN}})
    post_many(wild, to=[{"id": id} for id in PEOPLE])


@pytest.mark.parametrize(
    "run_away",
    [
        in_a_template_on_many_configs,
        in_the_conditions_of_many_rules,
        in_a_condition_for_each_recipient,
        in_a_condition_for_each_of_a_topic,
        in_a_rules_recipients,
        in_a_digests_key,
    ],
)
def test_another_tenants_messages_arrive_promptly(install, calm, wild, run_away):
    processes = processes_of(install, "up", "worker")
    to = [{"email": f"u{n}@example.com"} for n in range(5)]

    def spent():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def send_and_wait():
        began = spent()
        sent = calm.post("send", {"channel": "email", "to": to, "content": {"text": "Hi"}})
        path = f"deliveries?event={sent.expect(202)['id']}&status=sent"
        wait_until(
            lambda: spent() - began > MOST_SECONDS or len(calm.list(path)) == len(to), interval=0.2
        )
        return spent() - began

    run_away(wild)
    before = spent()
    wait_until(lambda: spent() - before > RENDER_SECONDS)

    assert max(send_and_wait() for _ in range(3)) < MOST_SECONDS
    assert wait_until(lambda: was_stopped(wild), interval=0.5)


def was_stopped(wild):
    """Whether the limit is on record, in a delivery or in a rule's decision."""
    failed = wild.get("deliveries?status=failed&limit=1").expect(200)["results"]
    oldest = wild.get(f"events/{wild.list('events')[-1]['id']}").expect(200)
    return "processor time" in f"{failed} {oldest['decisions']}"
