"""What a running install logs, and what it must not."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from config.environment import DATABASE_FILE
from tests.fakes.http import Answer
from tests.harness import wait_until

MARK = "zq7marker"
# Each makes a write fail with an error that quotes the marker.
REFUSE = {
    "sqlite": f"""CREATE TRIGGER refuse_{{0}} BEFORE INSERT ON {{0}}
        BEGIN SELECT RAISE(ABORT, '{MARK}'); END""",
    "postgres": "ALTER TABLE {} ADD CHECK (false) NOT VALID",
}


@pytest.fixture
def logged(new_install):
    return new_install(env={"TIDINGS_LOG_FORMAT": "json", "TIDINGS_LOG_LEVEL": "DEBUG"}).start()


def line(install, **fields):
    """Return the only log line that has these fields."""

    def matching():
        lines = [json.loads(each) for each in install.logs().splitlines() if each.endswith("}")]
        return [each for each in lines if fields.items() <= each.items()]

    (found,) = wait_until(matching)
    return found


def refuse_writes(install, table):
    if install.postgres:
        with psycopg.connect(install.postgres.url(install.database)) as database:
            database.execute(REFUSE["postgres"].format(table))
    else:
        with closing(sqlite3.connect(install.data_dir / DATABASE_FILE, timeout=30)) as database:
            database.execute(REFUSE["sqlite"].format(table))


def hooked(install, receiver):
    tenant, settings = install.create_tenant("acme"), {"url": f"{receiver.url}?key={MARK}"}
    config = {"key": "hook", "channel": "webhook", "provider": "webhook", "settings": settings}
    tenant.post("channel-configs", config | {"retry": {"initial_delay": 0.02}}).expect(201)
    tenant.post("rules", {"key": "all", "steps": [{"channel": "webhook"}]}).expect(201)
    return tenant


def test_ids_lead_from_a_request_to_its_attempts_and_nothing_private_is_logged(logged, receiver):
    tenant = hooked(logged, receiver)
    receiver.script(Answer(500, body=MARK.encode()))
    event = {"type": "a.b", "data": {"code": MARK}}
    reply = tenant.post("events", event, headers={"X-Request-ID": "mine-1"})

    assert reply.headers["X-Request-ID"] == "mine-1"
    event_id = line(logged, message="Event accepted", request_id="mine-1")["event_id"]
    assert event_id == reply.expect(202)["id"]
    line(logged, message="Request served", request_id="mine-1", status=202, tenant="acme")
    failed = line(logged, message="Attempt failed", event_id=event_id, outcome="temporary")
    line(logged, message="Delivery ended", delivery_id=failed["delivery_id"], attempt=2)

    routes = {
        f"/preferences/{MARK}?q={MARK}": "/preferences/<token>",
        f"/{MARK}/x": "(none)",
        f"/api/v1/tenants/acme/recipients/{MARK}": "/api/v1/tenants/<slug>/recipients/<id>",
    }
    for path, route in routes.items():
        reply = tenant.get(path, headers={"X-Request-ID": f"not usable {MARK}"})
        own = line(logged, request_id=reply.headers["X-Request-ID"])
        assert (own["level"], own["route"], own["status"]) == ("WARNING", route, reply.status)
    assert tenant.get(f"/accounts/reset/{MARK}", headers={"Host": MARK}).status == 400
    line(logged, route="/accounts/reset/<token>")
    assert MARK not in logged.logs()
    assert tenant.api_key not in logged.logs()


def test_a_database_error_is_logged_without_the_values_that_it_quotes(logged, receiver):
    tenant, event = hooked(logged, receiver), {"type": "a.b", "data": {"code": MARK}}
    receiver.script(Answer(500, body=MARK.encode()))
    refuse_writes(logged, "notifications_attempt")
    tenant.post("events", event).expect(202)
    assert "in record" in line(logged, message="Recording failed")["traceback"]

    refuse_writes(logged, "notifications_event")
    reply = tenant.post("events", event)
    failure = line(logged, request_id=reply.headers["X-Request-ID"])
    assert (failure["level"], failure["status"]) == ("ERROR", 500)
    assert "in accept" in failure["traceback"]
    assert "IntegrityError" in failure["traceback"]
    assert MARK not in logged.logs()


def test_by_default_only_failures_are_logged_and_as_json_in_production(install):
    served, failed = (install.client.get(path) for path in ("/healthz", "/api/v1/tenants"))
    wait_until(lambda: failed.headers["X-Request-ID"] in install.logs())
    assert served.headers["X-Request-ID"] not in install.logs()
    log_format = '"request_id": "{}"' if install.postgres else "request_id={}"
    assert log_format.format(failed.headers["X-Request-ID"]) in install.logs()
