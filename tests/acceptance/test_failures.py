"""Dropped connections and clean stops. tests/chaos/ has the kills, freezes and outages."""

import re
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.acceptance.steps import forward_to, numbers_at, post_numbers, wait_until_sent
from tests.fakes.http import Receiver
from tests.harness import wait_until

SHORT_LEASE = {"TIDINGS_LEASE_SECONDS": "3"}


@pytest.mark.production
def test_a_dropped_database_connection_makes_the_channel_task_retry(new_install, postgres):
    install = new_install(env=SHORT_LEASE).start()
    with Receiver(delay=1) as receiver:
        tenant = forward_to(receiver, install, max_in_flight=10)
        post_numbers(tenant, range(50))
        wait_until(lambda: receiver.requests)
        postgres.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s",
            [install.database],
        )
        worker = install.process("worker")
        worker.wait_for(lambda: re.search(r"deliver_webhook: Retry in \d+s", worker.log()))
        receiver.delay = 0
        wait_until_sent(tenant, 50)

    assert set(numbers_at(receiver)) == set(range(50))


@pytest.mark.production
def test_a_stopping_web_server_finishes_its_requests_and_refuses_new_ones(new_install):
    install = new_install()
    web = install.spawn("web", "--processes", "2")
    tenant = install.wait_until_ready(web).create_tenant()
    body = b'{"type": "late"}'

    def refuses():
        with socket.socket() as caller:
            return caller.connect_ex(("127.0.0.1", install.port))

    with closing(HTTPConnection("127.0.0.1", install.port, timeout=60)) as slow:
        slow.putrequest("POST", tenant.prefix + "events")
        slow.putheader("Authorization", f"Bearer {tenant.api_key}")
        slow.putheader("Content-Type", "application/json")
        slow.putheader("Content-Length", len(body))
        slow.putheader("Expect", "100-continue")
        slow.endheaders()
        assert slow.sock.recv(1, socket.MSG_PEEK)  # The server is waiting for the body.
        web.popen.terminate()
        wait_until(lambda: all(refuses() for _ in range(20)), timeout=15)
        slow.send(body)
        assert slow.getresponse().status == 202
    assert web.popen.wait(60) == 0


@pytest.mark.embedded
def test_ctrl_c_stops_up_cleanly(new_install):
    up = new_install().up().process("up")
    assert up.stop(signal.SIGINT) == 0
    assert "Traceback" not in up.log()
