"""The manual's tests fail when they should."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.manual import notation
from tests.manual.pages import Block
from tests.manual.reader import Reader


def reader_of(language, text):
    page = SimpleNamespace(blocks=[Block("new.md:1", language, text)])
    return Reader(page, SimpleNamespace(install=SimpleNamespace(port=1)))


@pytest.mark.parametrize("language", ["", "json", "python"])
def test_a_block_that_no_test_takes_is_refused(language):
    with pytest.raises(AssertionError, match=r"No test runs new\.md:1"):
        reader_of(language, "{}\n").finish()


def test_a_request_that_shows_no_status_is_refused():
    with pytest.raises(AssertionError, match="not a request"):
        reader_of("http", "GET T/events\n").finish()


@pytest.mark.parametrize("printed", ["{}", '{"a": []}', '{"a": [{"b": 2}]}', '{"a": [{"c": 1}]}'])
def test_a_response_that_differs_from_the_page_is_refused(printed):
    with pytest.raises(AssertionError, match="the page shows"):
        notation.named_values('{"a": [{"b": 1}]}', printed)


def test_a_host_that_is_not_listed_as_loopback_is_refused_and_noted(tmp_path):
    env = {"PYTHONPATH": Path(__file__).with_name("offline"), "STRAY_HOSTS": tmp_path / "strays"}
    script = "import socket; socket.getaddrinfo('127.0.0.2', None)"
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True)
    assert (done.returncode, (tmp_path / "strays").read_text()) == (1, "127.0.0.2\n")
