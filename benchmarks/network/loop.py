"""One event loop, on a thread of its own, so that scenarios are plain functions."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")
HOST = "127.0.0.1"


@cache
def loop() -> asyncio.AbstractEventLoop:
    event_loop = uvloop.new_event_loop()
    threading.Thread(target=event_loop.run_forever, daemon=True).start()
    return event_loop


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(coroutine, loop()).result()
