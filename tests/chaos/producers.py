"""Producers that post numbered events at a steady rate, and resend as a careful client would."""

import threading
import time
from http.client import HTTPException
from random import Random

THREADS_PER_TENANT = 2
MAX_BATCH_SIZE = 50
# The share of responses to requests with a key that the producer treats as lost.
LOST_RESPONSE_SHARE = 0.02
RESEND_SECONDS = 0.1


class Producers:
    """Threads that post inside a `with` block, while `has_room(tenant, its accepted numbers)`."""

    def __init__(self, tenants, rate, seed, has_room):
        self._has_room = has_room
        self.accepted, self.unconfirmed, self.errors = {}, set(), set()
        self.resent = self.unanswered = 0
        self.waiting = set()
        self._issued, self._lock = 0, threading.Lock()
        self._hurrying, self._finishing, self._abandoned = (threading.Event() for _ in range(3))
        each = tenants * THREADS_PER_TENANT
        self._threads = [
            threading.Thread(
                target=self._produce, args=(tenant, rate / len(each), Random(f"{seed}/{index}"))
            )
            for index, tenant in enumerate(each)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.abandon()

    def hurry(self):
        self._hurrying.set()

    def finish(self):
        """Post nothing new. A request with a key is still resent until it is accepted."""
        self._finishing.set()
        self.hurry()

    def have_finished(self):
        return not any(thread.is_alive() for thread in self._threads)

    def abandon(self):
        self._abandoned.set()
        self.finish()
        for thread in self._threads:
            thread.join()

    def burst(self, tenant, count):
        """Post one large batch, from the caller's thread. Return its numbers."""
        numbers = self._issue(count)
        ids = self._post(tenant, numbers, {})
        assert ids, "a batch was refused before any fault was injected"
        self.accepted.update(zip(numbers, ids, strict=True))
        return numbers

    def _produce(self, tenant, rate, random):
        due, own = time.monotonic(), []
        while not self._finishing.is_set():
            if not self._has_room(tenant, own):
                time.sleep(RESEND_SECONDS)
                continue
            kind = random.choices(["keyless", "keyed", "batch"], [45, 45, 10])[0]
            numbers = self._issue(random.randint(2, MAX_BATCH_SIZE) if kind == "batch" else 1)
            if kind == "keyless":
                self._post_once(tenant, numbers)
            else:
                self._post_until_accepted(tenant, numbers, random.random() < LOST_RESPONSE_SHARE)
            own += [number for number in numbers if number in self.accepted]
            due += len(numbers) / rate
            # A batch's pause is spread out, so that the flow has no gaps.
            self._hurrying.wait(min(due - time.monotonic(), 4 / rate))

    def _issue(self, count):
        with self._lock:
            self._issued += count
            return range(self._issued - count, self._issued)

    def _post_once(self, tenant, numbers):
        """Only events without a key are committed in groups. A resend could make a second."""
        if ids := self._post(tenant, numbers, {}):
            self.accepted.update(zip(numbers, ids, strict=True))
        else:
            self.unconfirmed.update(numbers)

    def _post_until_accepted(self, tenant, numbers, loses_response):
        headers = {"Idempotency-Key": f"from-{numbers[0]}"}
        while not self._abandoned.is_set():
            if ids := self._post(tenant, numbers, headers):
                if not loses_response:
                    self.accepted.update(zip(numbers, ids, strict=True))
                    return
                loses_response = False
            with self._lock:
                self.resent += 1
            time.sleep(RESEND_SECONDS)
        self.unconfirmed.update(numbers)

    def _post(self, tenant, numbers, headers):
        """Return the event ids of a 202, or None after a 503 or no response."""
        events = [{"type": "counted", "data": {"n": number}} for number in numbers]
        path, data = ("events/batch", {"events": events}) if events[1:] else ("events", events[0])
        self.waiting.add(numbers)
        try:
            reply = tenant.post(path, data, headers=headers)
        except ConnectionRefusedError:
            return None
        except (OSError, HTTPException):
            with self._lock:
                self.unanswered += 1
            return None
        finally:
            self.waiting.remove(numbers)
        if reply.status == 202:
            return [event["id"] for event in reply.json().get("events", [reply.json()])]
        if reply.status != 503:
            self.errors.add(f"the API returned {reply.status}: {reply.body[:200]!r}")
        return None
