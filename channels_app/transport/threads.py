"""A thread pool for providers that block. Accounts that hang cannot use up all its threads."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

MAX_THREADS = 300


def _run(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except StopIteration as error:
        # A future cannot hold StopIteration: it would never finish, nor free its thread.
        raise RuntimeError("StopIteration").with_traceback(error.__traceback__) from None


class FairThreadPool:
    """An account gets another thread only while it holds fewer than half as many as are free.

    So one account can hold a third of the threads, and each further account that hangs gets fewer.
    A thread is held until its call returns, even after a timeout. Use only on the event loop.
    """

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="provider")
        self._free = MAX_THREADS
        self._held: Counter[int] = Counter()
        self._waiting: dict[int, deque[Callable[[], None]]] = {}

    async def run(self, account: int, work: Callable[[], Any], on_start: Callable[[], None]) -> Any:
        """Run `work` in a thread. If cancelled before `on_start` is called, it never runs."""
        loop = asyncio.get_running_loop()
        result = loop.create_future()

        def start() -> None:
            if not result.cancelled():
                on_start()
                running = loop.run_in_executor(self._pool, _run, work)
                self._free -= 1
                self._held[account] += 1
                running.add_done_callback(partial(self._finish, account, result))

        queue = self._waiting.setdefault(account, deque())
        queue.append(start)
        self._dispatch()
        try:
            return await result
        finally:
            if result.cancelled() and start in queue:
                queue.remove(start)

    def _dispatch(self) -> None:
        for account, queue in list(self._waiting.items()):
            while queue and self._held[account] * 2 < self._free:
                queue.popleft()()
            if not queue:
                del self._waiting[account]

    def _finish(self, account: int, result: asyncio.Future[Any], call: asyncio.Future[Any]) -> None:
        self._free += 1
        self._held[account] -= 1
        error = call.exception()
        if not result.cancelled():
            if error:
                result.set_exception(error)
            else:
                result.set_result(call.result())
        self._dispatch()

    def close(self) -> None:
        self._pool.shutdown(wait=False)
