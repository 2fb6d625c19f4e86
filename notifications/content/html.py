"""Inlines CSS and converts HTML to text, within the render limits.

A few kilobytes of HTML can keep either parser busy in native code for minutes. A thread cannot be
interrupted there, so the parsers run in a child process, which can be killed.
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


def inline_css(html: str) -> str:
    if not _STYLE.search(html):
        return html
    return _parser.run("document" if is_document(html) else "fragment", html)


def to_text(html: str) -> str:
    return _parser.run("text", html)


def render_time() -> float:
    """This thread's processor time, plus the time that it has waited for the HTML parser."""
    return time.thread_time() + _wait_time.seconds


class _WaitTime(threading.local):
    seconds = 0.0


class _ParserProcess:
    """Runs jobs in the child process. Starts it on first use, and again after it has exited."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def run(self, job: str, html: str) -> str:
        with self._lock:
            outcome, result = self._call_child(job, html)
        if outcome == "too_large":
            raise limit_error("rendered output", f"{settings.TIDINGS_MAX_RENDERED_BYTES:,} bytes")
        if outcome == "failed":
            raise LiquidError(f"The HTML could not be processed ({result}).")
        return result

    def _call_child(self, job: str, html: str) -> tuple[str, str]:
        seconds = settings.TIDINGS_MAX_RENDER_SECONDS
        child = self._child if self._child and self._child.poll() is None else self._start()
        started = time.monotonic()
        try:
            self._pipe.send((job, html, seconds, settings.TIDINGS_MAX_RENDERED_BYTES))
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            if child.wait() == -signal.SIGPROF:
                raise limit_error("processor time", f"{seconds:g} s") from None
            raise limit_error("memory", "the maximum for parsing its HTML") from None
        finally:
            _wait_time.seconds += time.monotonic() - started

    def _start(self) -> "subprocess.Popen[bytes]":
        self._pipe, child_pipe = Pipe()
        with child_pipe:
            self._child = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.html_process", str(child_pipe.fileno())],
                # With -m, Python finds our package in the working folder.
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[child_pipe.fileno()],
            )
        self._pipe.recv()
        return self._child


_wait_time = _WaitTime()
_parser = _ParserProcess()
