from ipaddress import ip_network

import pytest

from channels_app import guard
from channels_app.sender import Sender
from tests.fakes.server import authority


@pytest.fixture
def sender(settings):
    """A sender that may dial the fakes."""
    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    sender = Sender()
    yield sender
    sender.close()


@pytest.fixture
def trusted(monkeypatch):
    """Trust the certificates of the fakes."""
    with authority().cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        guard.tls_context.cache_clear()
        yield
    guard.tls_context.cache_clear()
