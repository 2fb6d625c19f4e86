"""Gathers a login's emails while its last ones are being stored, so that they share a commit.

No email waits for a batch to fill. All of this runs on the event loop, and only `submit_all` runs
in a thread.
"""

import asyncio
from concurrent.futures import Executor
from uuid import UUID

from notifications.intake.accept import MAX_GROUP_COMMIT_BYTES
from notifications.intake.smtp.submit import Login, Submission, submit_all

Waiting = tuple[Submission, asyncio.Future[UUID | Exception]]


class Batcher:
    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        # A login is here while one of its batches is being stored.
        self._waiting: dict[Login, list[Waiting]] = {}
        self._tasks: dict[Login, asyncio.Task[None]] = {}

    async def submit(self, login: Login, submission: Submission) -> UUID | Exception:
        """Returns after the commit, with the event's id, or else with why there was none."""
        entry: Waiting = (submission, asyncio.get_running_loop().create_future())
        if len(submission.content) > MAX_GROUP_COMMIT_BYTES:
            # Small emails should not wait for a large one.
            await self._store(login, [entry])
        elif login in self._waiting:
            self._waiting[login].append(entry)
        else:
            self._waiting[login] = [entry]
            self._tasks[login] = asyncio.create_task(self._store_until_none_waits(login))
        return await entry[1]

    async def _store_until_none_waits(self, login: Login) -> None:
        while batch := self._waiting[login]:
            self._waiting[login] = []
            await self._store(login, batch)
        del self._waiting[login], self._tasks[login]

    async def _store(self, login: Login, batch: list[Waiting]) -> None:
        submissions = [submission for submission, _ in batch]
        try:
            results = await asyncio.wrap_future(
                self._threads.submit(submit_all, login, submissions)
            )
        except Exception as error:
            results = [error] * len(batch)
        for (_, future), result in zip(batch, results, strict=True):
            # It is cancelled if the client has gone.
            if not future.cancelled():
                future.set_result(result)
