"""The sockets work with the real stomp.js and SockJS clients."""

import json
import os
from pathlib import Path

import pytest

from tests.acceptance.live.steps import notify, token_of
from tests.harness.packages import node_modules

pytestmark = pytest.mark.needs("npm", "node")
TRANSPORTS = ("plain", "sockjs")


def test_stompjs_works_on_a_plain_socket_and_on_sockjs(install, tenant):
    install.env["NODE_PATH"] = os.fspath(node_modules())
    command = ["node", Path(__file__).with_name("clients.js"), f"{install.url}/ws"]
    clients = [install.run([*command, name, token_of(tenant)], name) for name in TRANSPORTS]
    for client in clients:
        client.wait_for(client.log)
    notify(tenant, subject := 'é 😀 "a:b" \\n')
    for client in clients:
        assert client.popen.wait(30) == 0
        assert list(map(json.loads, client.log().splitlines())) == [
            {"version": "1.2", "connected": True},
            {"subject": subject},
            {"receipt": True},
        ]


def test_sockjs_allows_cross_origin_requests(install):
    reply = install.client.get("/ws/info?t=1", headers={"Origin": "https://shop.example"})
    assert reply.expect(200)["websocket"]
    assert reply.headers["Access-Control-Allow-Origin"] == "https://shop.example"
    assert reply.headers["Access-Control-Allow-Credentials"] == "true"
