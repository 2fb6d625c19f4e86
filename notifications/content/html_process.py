"""The child process that parses HTML for html.py. It does not load Django."""

import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from notifications.content import css_inliner, html_text

MAX_MEMORY_BYTES = 512 * 1024 * 1024
# Making text takes up to three calls for each level of nesting.
MAX_CALL_DEPTH = 10_000

JOBS: dict[str, Callable[[str], str]] = {
    "document": lambda html: css_inliner.inline(html, is_document=True),
    "fragment": lambda html: css_inliner.inline(html, is_document=False),
    "text": html_text.to_text,
}


def run_job(job: str, html: str, max_bytes: int) -> tuple[str, str]:
    try:
        result = JOBS[job](html)
    except MemoryError:
        # The parent reports the memory limit, and starts a new process for the next job.
        sys.exit(1)
    except Exception as error:
        # The error's own text may quote event data.
        return "failed", type(error).__name__
    return ("done", result) if len(result.encode()) <= max_bytes else ("too_large", "")


def serve(parent: Connection) -> None:
    # A stop signal may go to the whole process group. The parent needs this process to finish its
    # batch, and the parent's exit then ends the loop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    sys.setrecursionlimit(MAX_CALL_DEPTH)
    parent.send("ready")
    while True:
        job, html, seconds, max_bytes = parent.recv()
        # This timer's signal has no handler, so it ends the process even inside native code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        parent.send(run_job(job, html, max_bytes))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
