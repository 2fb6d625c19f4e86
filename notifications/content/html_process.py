"""The child process that parses HTML for html.py. It imports nothing of Tidings."""

import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from css_inline import CSSInliner
from inscriptis import get_text
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig

MAX_MEMORY_BYTES = 512 * 1024 * 1024

# With link tags kept, the inliner fetches no URL and reads no file.
INLINER = CSSInliner(link_tags="keep", keep_uninlined_css="all")
CONFIG = ParserConfig(css=CSS_PROFILES["strict"], display_links=True, deduplicate_captions=True)
JOBS = {
    "document": INLINER.inline,
    "fragment": lambda html: INLINER.inline_fragment(html, ""),
    "text": lambda html: get_text(html, CONFIG).strip(),
}


def run_job(job: str, html: str, max_bytes: int) -> tuple[str, str]:
    try:
        result = JOBS[job](html)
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
    parent.send("ready")
    while True:
        job, html, seconds, max_bytes = parent.recv()
        # This timer's signal has no handler, so it ends the process even inside native code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        parent.send(run_job(job, html, max_bytes))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
