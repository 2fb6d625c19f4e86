"""What happens when a mail server fails between DATA and the end of the content."""

import socket
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from ipaddress import ip_network

import pytest

from channels_app.errors import OutcomeUnknown, Temporary
from channels_app.messages import Attachment
from channels_app.transport.sender import Sender
from tests.fakes.messages import account, message
from tests.fakes.server import HOST


@pytest.fixture(autouse=True)
def allow_loopback(settings):
    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network(HOST)]


@contextmanager
def send_until_data(email):
    """Act as the mail server until DATA arrives. Yield its socket and the send's outcome."""
    sender, outcome = Sender(), Future()
    with socket.create_server((HOST, 0)) as server:
        server.settimeout(10)
        address = {"host": HOST, "port": server.getsockname()[1], "security": "none"}
        relay = account("email", "smtp", address | {"from_email": "a@example.com"})
        sender.submit([(relay, email, outcome.set_result)])
        with server.accept()[0] as peer:
            peer.settimeout(10)
            peer.sendall(b"220 Ready\r\n")
            while peer.recv(1000) != b"DATA\r\n":
                peer.sendall(b"250 OK\r\n")
            yield peer, outcome
    sender.close()


def test_a_drop_before_the_content_is_temporary():
    with send_until_data(message()) as (peer, outcome):
        peer.close()

        assert type(outcome.result(10).error) is Temporary


def test_content_that_timed_out_is_not_written_later(settings):
    settings.TIDINGS_MAX_PROVIDER_SECONDS = 2
    larger_than_socket_buffers = Attachment("a.bin", "application/pdf", bytes(12_000_000))
    with send_until_data(message(attachments=(larger_than_socket_buffers,))) as (peer, outcome):
        peer.sendall(b"354 Go on\r\n")
        assert type(outcome.result(10).error) is OutcomeUnknown

        received = bytearray()
        with suppress(ConnectionResetError):
            while chunk := peer.recv(1 << 20):
                received += chunk

    assert received and not received.endswith(b"\r\n.\r\n")
