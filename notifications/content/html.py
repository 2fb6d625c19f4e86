"""Inlining CSS and making text from HTML, within the render limits.

Both parsers run native code that a few kilobytes of HTML can keep busy for minutes, and a thread
cannot be interrupted there. So they run in a child process, which can be.
"""

import re
import signal
import subprocess
import sys
import threading
import time
from multiprocessing import Pipe
from pathlib import Path

from django.conf import settings

from notifications.content.liquid.errors import LiquidError, limit_error

# Printed data is escaped, so only a template's own markup can match these.
_STYLE = re.compile(r"<style[\s>]", re.IGNORECASE)
_DOCUMENT = re.compile(r"<(?:!doctype|html|body)[\s>]", re.IGNORECASE)


def is_document(html: str) -> bool:
    return bool(_DOCUMENT.search(html))


def inlined(html: str) -> str:
    if not _STYLE.search(html):
        return html
    return _parser.run("document" if is_document(html) else "fragment", html)


def text_of(html: str) -> str:
    return _parser.run("text", html)


def render_time() -> float:
    """A clock like `time.thread_time`, which also runs while this thread's HTML is parsed."""
    return time.thread_time() + _waited.seconds


class _Waited(threading.local):
    seconds = 0.0


class _Parser:
    """Starts the child on first use, and again after it has ended."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def run(self, job: str, html: str) -> str:
        most = settings.TIDINGS_MAX_RENDERED_BYTES
        with self._lock:
            outcome, result = self._ask(job, html, settings.TIDINGS_MAX_RENDER_SECONDS, most)
        if outcome == "too_large":
            raise limit_error("rendered output", f"{most:,} bytes")
        if outcome == "failed":
            raise LiquidError(f"The HTML could not be processed ({result}).")
        return result

    def _ask(self, job: str, html: str, seconds: float, most: int) -> tuple[str, str]:
        child = self._child if self._child and self._child.poll() is None else self._start()
        began = time.monotonic()
        try:
            self._pipe.send((job, html, seconds, most))
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            if child.wait() == -signal.SIGPROF:
                raise limit_error("processor time", f"{seconds:g} s") from None
            raise limit_error("memory", "all that parsing its HTML may use") from None
        finally:
            _waited.seconds += time.monotonic() - began

    def _start(self) -> "subprocess.Popen[bytes]":
        self._pipe, theirs = Pipe()
        script = Path(__file__).with_name("html_process.py")
        with theirs:
            # -P keeps this folder off the child's path, where html.py would hide Python's own.
            self._child = subprocess.Popen(
                [sys.executable, "-P", script, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._pipe.recv()
        return self._child


_waited = _Waited()
_parser = _Parser()
