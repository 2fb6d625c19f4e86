import json

import pytest

from tests.acceptance.steps import forward_to, numbers_at, suspension, wait_until_sent
from tests.fakes.http import Receiver
from tests.harness import wait_until
from tests.harness.producer import Producer

pytestmark = pytest.mark.needs("rabbitmq-server")


@pytest.fixture
def producer(rabbit):
    with Producer(rabbit) as made:
        yield made


@pytest.fixture
def install(new_install, producer):
    """Not yet started, so that what a test publishes first arrives as one batch."""
    return new_install(env=producer.env | {"TIDINGS_MAX_EVENT_BYTES": "10000"})


def publish_numbers(producer, tenant, numbers):
    for number in numbers:
        producer.publish(
            tenant, {"type": str(number), "data": {"n": number}}, message_id=f"m{number}"
        )


def stored_numbers(tenant, count):
    wait_until(lambda: len(tenant.list("events")) >= count, interval=0.2)
    return sorted(int(event["type"]) for event in tenant.list("events"))


def is_settled(install, producer):
    """Stopping the consumer puts unacknowledged messages back in the queue."""
    wait_until(lambda: not producer.waiting())
    assert set(install.stop()) == {0}
    return producer.waiting() == 0 and "Traceback" not in install.logs()


def test_events_are_stored_once_for_each_tenant_and_message_id(install, producer):
    one, other = install.create_tenant(), install.create_tenant()
    publish_numbers(producer, one, [*range(250), *range(240, 260), 7])
    publish_numbers(producer, other, range(3))
    install.start()
    assert stored_numbers(other, 3) == [0, 1, 2]
    assert stored_numbers(one, 260) == list(range(260))
    assert is_settled(install, producer)
    assert producer.take_parked() == []


def test_an_invalid_message_is_parked_with_its_reason_and_affects_no_other(
    install, producer, tenant
):
    good = {"type": "0"}
    producer.publish(tenant, good, message_id="taken")
    refused = [
        ("bad_signature", good, {"headers": {"X-Webhook-Signature": "00"}}),
        ("bad_signature", good, {"headers": {"X-Webhook-Signature": {"a": 1}}}),
        ("unknown_tenant", good, {"headers": {"X-Tenant": "nobody"}}),
        ("unknown_tenant", good, {"headers": {"X-Tenant": "a\0b"}}),
        ("no_message_id", good, {"message_id": None}),
        ("message_id_reused", {"type": "1"}, {"message_id": "taken"}),
        ("invalid_json", b"\xff{", {}),
        ("invalid_json", b"", {}),
        ("invalid", [], {}),
        ("invalid", {"type": "1", "to": [{"email": "no"}]}, {"expiration": "600000"}),
        ("too_large", {"type": "1", "data": {"a": "x" * 10_000}}, {}),
    ]
    for _, event, options in refused:
        producer.publish(tenant, event, **options)
    producer.publish(tenant, {"type": "2"})
    install.start()
    assert stored_numbers(tenant, 2) == [0, 2]
    wait_until(lambda: producer.waiting(".dead") == len(refused))
    parked = producer.take_parked()
    assert [each.headers["X-Error-Code"] for each in parked] == [code for code, *_ in refused]
    assert parked[-2].headers["X-Error-Detail"].startswith("to[0].email: ")
    assert json.loads(parked[-2].body) == refused[-2][1]
    assert "expiration" not in parked[-2].properties
    assert is_settled(install, producer)


def test_a_sensitive_event_is_parked_without_its_data(install, producer, tenant):
    stub = {"type": "login", "sensitive": True}
    event = stub | {"data": {"code": "marker"}, "to": [{"id": "u", "data": {"pin": "marker"}}]}
    text = json.dumps(event)
    refused = [
        (event | {"ttl": -1}, {}),
        (event | {"sensitive": "true"}, {"message_id": None}),
        (event, {"headers": {"X-Webhook-Signature": "00"}}),
        (event, {"headers": {"X-Tenant": "nobody"}}),
        (event | {"data": {"code": "marker" * 2000}}, {}),
        (text.encode("utf-16"), {"message_id": None}),
        (text[:-1].encode(), {}),
        ([event], {}),
    ]
    ordinary = {"type": "", "sensitive": False, "data": {"note": "sensitive: no"}}
    for body, options in [*refused, (ordinary, {})]:
        producer.publish(tenant, body, **options)
    install.start()
    wait_until(lambda: producer.waiting(".dead") == len(refused) + 1)

    *parked, whole = producer.take_parked()

    assert [json.loads(each.body) for each in parked] == [stub] * 6 + [{"sensitive": True}] * 2
    for each in parked:
        assert each.headers["X-Body-Redacted"] == "true" and "marker" not in str(each.headers)
    assert json.loads(whole.body) == ordinary and "X-Body-Redacted" not in whole.headers


def test_a_suspended_tenant_s_events_go_out_when_it_is_resumed(install, producer):
    with Receiver() as receiver:
        tenant = forward_to(receiver, install.start())
        with suspension(install, tenant) as operator:
            publish_numbers(producer, tenant, range(3))
            wait_until(
                lambda: (
                    [d["reason"] for d in operator.list("deliveries")] == ["tenant_suspended"] * 3
                )
            )
            assert numbers_at(receiver) == []
        wait_until_sent(tenant, 3)
    assert numbers_at(receiver) == [0, 1, 2]


@pytest.mark.production
def test_nothing_is_lost_to_a_database_outage_or_a_killed_consumer(
    install, postgres, producer, tenant
):
    consumer = install.start().process("consume")
    consumer.wait_for(lambda: "Consuming" in consumer.log())
    with postgres.down(install.database):
        publish_numbers(producer, tenant, range(20))
        consumer.wait_for(lambda: "Waiting for the database" in consumer.log())
    assert stored_numbers(tenant, 20) == list(range(20))

    with postgres.locking(install.database, "notifications_idempotencykey") as blocks:
        publish_numbers(producer, tenant, range(20, 40))
        wait_until(lambda: blocks() and not producer.waiting())
        consumer.kill()
    install.spawn("consume")
    assert stored_numbers(tenant, 40) == list(range(40))
    assert producer.take_parked() == []


@pytest.mark.production
def test_the_consumer_survives_a_deleted_queue_and_a_broker_restart(new_install, rabbit):
    producer = Producer(rabbit)
    install = new_install(env=producer.env)
    consumer = install.spawn("consume")
    tenant = install.wait_until_ready(install.spawn("web")).create_tenant()
    consumer.wait_for(lambda: "Consuming" in consumer.log())
    with producer:
        producer.channel.queue_delete(producer.queue)
        consumer.wait_for(lambda: consumer.log().count("Consuming") == 2)
    rabbit.restart()
    with producer:
        publish_numbers(producer, tenant, range(3))
        assert stored_numbers(tenant, 3) == [0, 1, 2]
        assert is_settled(install, producer)
