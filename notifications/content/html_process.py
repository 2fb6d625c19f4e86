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

MOST_MEMORY = 512 * 1024 * 1024

# With link tags kept, the inliner fetches no URL and reads no file.
INLINER = CSSInliner(link_tags="keep", keep_uninlined_css="all")
TEXT = ParserConfig(css=CSS_PROFILES["strict"], display_links=True, deduplicate_captions=True)
JOBS = {
    "document": INLINER.inline,
    "fragment": lambda html: INLINER.inline_fragment(html, ""),
    "text": lambda html: get_text(html, TEXT).strip(),
}


def answer(job: str, html: str, most_bytes: int) -> tuple[str, str]:
    try:
        result = JOBS[job](html)
    except Exception as error:
        # The error's own text may quote event data.
        return "failed", type(error).__name__
    return ("done", result) if len(result.encode()) <= most_bytes else ("too_large", "")


def serve(parent: Connection) -> None:
    # The parent finishes its batch after a signal to the whole group; its exit ends this loop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    parent.send("ready")
    while True:
        job, html, seconds, most_bytes = parent.recv()
        # Unhandled, this timer's signal ends the process even inside native code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        parent.send(answer(job, html, most_bytes))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
