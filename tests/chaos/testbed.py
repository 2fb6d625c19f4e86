"""An install under load, with the methods that faults use and the wait for recovery."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from random import Random

from tests.acceptance.steps import add_config
from tests.chaos.checker import Delivery
from tests.chaos.producers import Producers
from tests.chaos.receiver import SLOW_PATH, LedgerReceiver
from tests.harness import Install, Postgres, wait_until

# With few slots and a quick receiver, the worker prefetches deliveries.
TENANTS = {"slow": (SLOW_PATH, 100), "narrow": ("/", 8), "plain": ("/", 50), "wide": ("/", 100)}
BACKLOG, SLOW_BURST = 500, 50
ARGUMENTS = {"worker": ["--processes", "1"], "web": ["--processes", "2"]}


class Testbed(ExitStack):
    def __init__(self, plan):
        super().__init__()
        self.plan, self.random = plan, Random(plan.seed)

    def open(self):
        self.receiver = self.enter_context(LedgerReceiver())
        # Its own server, since it is going to crash.
        self.postgres = self.enter_context(Postgres()) if self.plan.production else None
        seconds = str(self.plan.lease)
        env = {"TIDINGS_LEASE_SECONDS": seconds, "TIDINGS_MAX_PROVIDER_SECONDS": seconds}
        self.install = self.enter_context(Install(self.postgres, env=env))
        for name in ("worker", "worker", "beat", "web") if self.postgres else ("up",):
            self.start(name)
        with ThreadPoolExecutor(len(TENANTS)) as pool:
            self.tenants = list(pool.map(self._add_tenant, TENANTS))
        self.producers = Producers(self.tenants, self.plan.rate, self.plan.seed, self._has_room)
        self.enter_context(self.producers)

    def _has_room(self, tenant, numbers):
        """On a busy machine the narrow lane falls behind, and would never be seen to recover."""
        return tenant.slug != "narrow" or self.receiver.numbers.issuperset(numbers[-100:-50])

    def _add_tenant(self, slug):
        path, slots = TENANTS[slug]
        tenant = self.install.create_tenant(slug)
        url = self.receiver.url + path
        add_config(tenant, "webhook", "webhook", {"url": url}, max_in_flight=slots)
        tenant.post("rules", {"key": "all", "steps": [{"channel": "webhook"}]}).expect(201)
        return tenant

    def start(self, name):
        """Start a process, as a process manager would. The run repairs nothing else."""
        if name == "up":
            return self.install.up().process("up")
        process = self.install.spawn(name, *ARGUMENTS.get(name, ()))
        if name == "web":
            self.install.wait_until_ready(process)
        return process

    def running(self, *names):
        return [each for each in self.install.processes if each.name in names and each.running]

    def wait(self, condition, what, interval=0.05):
        return wait_until(condition, self.plan.timeout_seconds, interval, what)

    def sends_in_flight(self):
        """Return as a burst reaches the slow receiver, with the number of sends in flight."""
        self._burst("slow", SLOW_BURST)
        return self.wait(self.receiver.unanswered, "a send in flight", 0.002)

    def build_backlog(self):
        """Return while the tenant with few slots is sending a burst."""
        self._burst("narrow", BACKLOG)

    def _burst(self, slug, count):
        tenant = next(tenant for tenant in self.tenants if tenant.slug == slug)
        numbers = self.producers.burst(tenant, count)
        self.wait(lambda: numbers[count // 10] in self.receiver.numbers, "a burst to flow", 0.002)

    @contextmanager
    def freeze_while_sending(self, also=lambda ports: True):
        """Freeze a process that has sends in flight. Yields it, and the number of those sends.

        A frozen process cannot finish its sends, so the fault cannot come too late.
        """
        with ExitStack() as holding:

            def catch():
                process = self.random.choice(self.running("worker", "up"))
                with ExitStack() as trying:
                    trying.enter_context(process.frozen())
                    ports = process.ports()
                    if (count := self.receiver.unanswered(ports)) and also(ports):
                        holding.push(trying.pop_all())
                        return process, count
                return None

            yield self.wait(catch, "a worker with sends in flight", 0.02)

    def recover(self):
        """Wait until new events are accepted, and these and all before them have been sent."""
        accepted = self.producers.accepted
        before = len(accepted)
        self.wait(lambda: len(accepted) > before, "an event to be accepted")
        self.settle()

    def settle(self):
        until = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        missing = set(self.producers.accepted.copy())
        # A slow machine may take long over a backlog, as long as it makes progress.
        while missing := missing - self.receiver.numbers:
            self.wait(
                lambda some=missing: some & self.receiver.numbers,
                f"any of {len(missing)} accepted events to arrive",
            )
            time.sleep(0.05)

        def nothing_open():
            # Pending twice, since a row may go back to it between the first two queries.
            return not any(
                self._get(tenant, f"deliveries?status={status}&until={until}&limit=1")["results"]
                for tenant in self.tenants
                for status in ("pending", "sending", "pending")
            )

        self.wait(nothing_open, "every delivery to leave `pending` and `sending`", 0.2)

    def _get(self, tenant, path):
        def answered():
            reply = tenant.get(path)
            return reply.status != 503 and reply

        return self.wait(answered, "the API to stop returning 503").expect(200)

    def deliveries(self):
        """Return the deliveries as Tidings recorded them."""
        return {
            row["id"]: Delivery(row["status"], self._unknown_at(tenant, row))
            for tenant in self.tenants
            for row in tenant.list("deliveries")
        }

    def _unknown_at(self, tenant, row):
        if row["attempt_count"] == 1 and row["status"] in ("sent", "delivered"):
            return ()
        return tuple(
            datetime.fromisoformat(attempt["started_at"]).timestamp()
            for attempt in self._get(tenant, f"deliveries/{row['id']}")["attempts"]
            if attempt["outcome"] == "outcome_unknown"
        )

    def keep_flowing(self, seconds):
        """Wait while a fault lasts. Return how many events were accepted meanwhile."""
        before = len(self.producers.accepted)
        time.sleep(seconds)
        return len(self.producers.accepted) - before
