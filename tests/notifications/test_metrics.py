"""/metrics, and the example alert rules."""

import re

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from notifications import tasks
from notifications.models import Rollup
from notifications.stats import rollups
from tests.fakes.http import Answer
from tests.fakes.vendors import twilio
from tests.fixtures import Api, work
from tests.harness import Client, wait_until
from tests.harness.environment import ROOT
from tests.notifications.delivery.lanes.test_daily_caps import phones
from tests.notifications.delivery.test_receipts import Phone


class Scrape:
    def __init__(self, client):
        reply = client.get("/metrics")
        assert reply.status == 200
        families = text_string_to_metric_families(reply.body.decode())
        self.samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        found = [
            sample.value
            for sample in self.samples
            if sample.name == f"tidings_{name}" and labels.items() <= sample.labels.items()
        ]
        assert found, name
        return sum(found)


@pytest.fixture
def scrape(operator):
    def now():
        rollups.fold()
        return Scrape(operator)

    return now


def test_metrics_take_their_own_token_or_an_operators_key(tenant, operator, settings):
    def status(token):
        return Api().get("/metrics", headers={"Authorization": f"Bearer {token}"}).status

    assert Api().get("/metrics").status == 401
    assert [status(t) for t in ("", "é", tenant.api_key, operator.token)] == [401, 401, 403, 200]
    settings.TIDINGS_METRICS_TOKEN = "for-prometheus"
    assert [status(token) for token in ("for-prometheus", "for")] == [200, 401]


def test_counters_never_fall_and_a_receipt_is_not_counted_as_a_send(tenant, scrape):
    tenant.send("sms", phones(1))
    (failed,) = tenant.settle()
    assert scrape()("deliveries_total", channel="sms", status="failed") == 1
    with twilio.TwilioSms() as vendor:
        phone = Phone(tenant, vendor)
        tenant.post(f"deliveries/{failed['id']}/replay")
        tenant.settle()
        phone.report("delivered")
    rollups.fold()
    Rollup.objects.all().delete()

    metric = scrape()
    statuses = ("failed", "sent", "delivered", "bounced")
    assert [metric("deliveries_total", status=status) for status in statuses] == [1, 1, 1, 0]
    assert metric("time_to_send_seconds_bucket", le="60.0") == 1
    assert metric("time_to_send_seconds_bucket", le="+Inf") == 1


def test_gauges_show_what_waits_and_why(tenant, scrape):
    tenant.config("sms")
    tenant.patch("", {"daily_caps": {"sms": 10}}).expect(200)
    tenant.send("sms", phones(12))
    tenant.send("sms", phones(2), send_at="2099-01-01T00:00:00Z")
    assert scrape()("unrouted_events") == 2
    assert scrape()("unrouted_oldest_seconds") > 0
    tasks.DRAIN_TASKS["route"]()
    assert scrape()("backlog", channel="sms", state="ready") == 12
    work()

    metric = scrape()
    assert [metric("backlog", state=s) for s in ("ready", "held", "scheduled")] == [0, 3, 2]
    assert metric("backlog_oldest_seconds", state="held") > 0
    assert metric("held_lanes") == metric("held_lanes", channel="sms", reason="daily_cap") == 1
    assert metric("unrouted_events") == metric("in_flight") == metric("workers") == 0


def test_a_refused_config_is_counted(tenant, receiver, scrape):
    receiver.script(Answer(401))
    tenant.config("sms", "twilio", twilio_at(receiver))
    tenant.send("sms", phones(1))
    work()
    assert scrape()("failing_configs", channel="sms") == 1


def twilio_at(receiver):
    with twilio.TwilioSms() as vendor:
        return vendor.settings() | {"base_url": receiver.url}


@pytest.mark.slow
def test_the_web_process_reports_what_workers_and_beat_do(new_install):
    install = new_install(env={"TIDINGS_METRICS_TOKEN": "for-prometheus"}).start()
    install.create_tenant().post(
        "send", {"channel": "in_app", "to": ["ada"], "content": {"text": "Hi"}}
    ).expect(202)
    prometheus = Client(install.url, "for-prometheus")
    wait_until(lambda: Scrape(prometheus)("deliveries_total") == 1)
    metric = Scrape(prometheus)
    assert metric("workers") >= metric("beats") == 1
    assert metric("queue_served") == len(tasks.QUEUES)


def test_the_example_rules_and_the_manual_name_only_what_exists(scrape):
    metric = scrape()
    exposed = {sample.name for sample in metric.samples}
    assert set(re.findall(r"tidings_\w+", (ROOT / "docs/monitoring.md").read_text())) == exposed
    (group,) = yaml.safe_load((ROOT / "docs/alerts.yml").read_text())["groups"]
    selectors = re.findall(r"tidings_(\w+)(\{.*?\})?", " ".join(r["expr"] for r in group["rules"]))
    assert selectors
    for name, matchers in selectors:
        metric(name)
        for label, values in re.findall(r'(\w+)=~?"(.*?)"', matchers):
            for value in values.split("|"):
                metric(name, **{label: value})
