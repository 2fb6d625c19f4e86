"""pytest may load this before Django is set up, so the fixtures import the product themselves."""

from ipaddress import ip_network

import pytest

from tests.fakes.server import authority


@pytest.fixture
def sender(settings):
    """A sender that may dial the fakes."""
    from channels_app.transport.sender import Sender

    settings.TIDINGS_ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    sender = Sender()
    yield sender
    sender.close()


@pytest.fixture
def trusted(monkeypatch):
    """Trust the certificates of the fakes."""
    from channels_app.transport.addresses import tls_context

    with authority().cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        tls_context.cache_clear()
        yield
    tls_context.cache_clear()
