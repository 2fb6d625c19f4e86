import secrets
from pathlib import Path

import pytest

from tests.fakes.http import Answer, Receiver
from tests.fakes.server import authority
from tests.harness import Install
from tests.manual.pages import PAGES
from tests.manual.reader import Reader
from tests.manual.terminal import Terminal


def offline(install):
    """Make the install trust the fakes' certificates, and refuse and record any other host."""
    authority().cert_pem.write_to_path(install.directory / "fakes.pem")
    (install.directory / "strays").touch()
    install.env |= {
        "SSL_CERT_FILE": str(install.directory / "fakes.pem"),
        "PYTHONPATH": str(Path(__file__).with_name("offline")),
        "STRAY_HOSTS": str(install.directory / "strays"),
        "TIDINGS_HOST": "127.0.0.1",
        "TIDINGS_GRPC_PORT": str(install.grpc_port),
    }
    return install


@pytest.fixture(scope="module")
def shared():
    env = {"TIDINGS_WHATSAPP_POLL_SECONDS": "0.2", "TIDINGS_METRICS_TOKEN": secrets.token_hex(16)}
    with Install(env=env) as install:
        yield offline(install).start(grpc=True)


@pytest.fixture
def read(name, request, tmp_path):
    """Opens a page for a reader at an install. The test must run every block of the page."""
    readers, failed = [], request.session.testsfailed
    # Whatever a command sends to another host comes here instead.
    with Receiver(Answer(502)) as proxy:

        def open_page(install):
            readers.append(Reader(PAGES[name], Terminal(install, tmp_path, proxy.url)))
            return readers[-1]

        yield open_page
    (reader,) = readers
    assert proxy.connections == 0, "A command named a host that is not a fake."
    if request.session.testsfailed == failed:
        assert [block.place for block in reader.blocks] == [], "No test runs these blocks."


def blocked_hosts_of(install):
    return (install.directory / "strays").read_text().split()


@pytest.fixture
def reader(read, shared):
    """A reader with a new tenant of the shared install."""
    reader = read(shared)
    reader.become(shared.create_tenant())
    before = len(blocked_hosts_of(shared))
    yield reader
    assert blocked_hosts_of(shared)[before:] == []


@pytest.fixture
def newcomer(read):
    """A reader with an install of their own, which is not started."""
    with Install() as install:
        yield read(offline(install))
        print(install.logs()[-10_000:])
        assert blocked_hosts_of(install) == []
