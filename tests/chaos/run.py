"""One chaos run: the faults in a seeded order, each followed by a wait for recovery."""

import time
from dataclasses import dataclass
from http.client import HTTPException

from tests.chaos import faults
from tests.chaos.checker import Evidence, Injection
from tests.chaos.testbed import Testbed


@dataclass(frozen=True)
class Plan:
    production: bool
    faults: list[faults.Fault]
    seed: int = 1
    # The minimum number of events to accept.
    events: int = 20_000
    # Also the limit on one provider call.
    lease: float = 10
    # How long Redis stays down.
    outage: float = 60

    @property
    def timeout_seconds(self):
        """The limit on every wait. The first wait that exceeds it ends the run."""
        return 2 * self.lease + 30

    @property
    def rate(self):
        """Events a second, so that they last about as long as the faults."""
        seconds = 10 + len(self.faults) * (2 + self.lease / 2)
        is_long = any(fault.inject is faults.leave_redis_down for fault in self.faults)
        return self.events / (seconds + self.outage * is_long)


@dataclass
class Run:
    plan: Plan
    evidence: Evidence
    resent: int
    seconds: float
    logs: str


def run(plan):
    began, injections, errors, deliveries = time.monotonic(), [], [], {}
    with Testbed(plan) as testbed:
        testbed.open()
        try:
            testbed.recover()
            for fault in testbed.random.sample(plan.faults, len(plan.faults)):
                _inject(fault, testbed, injections)
            _finish(testbed)
        except (AssertionError, OSError, HTTPException, KeyboardInterrupt) as error:
            errors.append(f"{injections[-1].name if injections else 'before any fault'}: {error!r}")
        producers = testbed.producers
        producers.abandon()
        if errors:
            time.sleep(plan.lease)  # So that only what is stuck is reported.
        try:
            deliveries = testbed.deliveries()
        except (AssertionError, OSError, HTTPException) as error:
            errors.append(f"reading the deliveries: {error!r}")
        logs = testbed.install.logs()
    errors += sorted(producers.errors)
    if "replacing it" in logs:
        errors.append("a process ended that no fault had stopped")
    evidence = Evidence(
        producers.accepted,
        producers.unconfirmed,
        testbed.receiver.ledger,
        deliveries,
        injections,
        errors,
    )
    return Run(plan, evidence, producers.resent, time.monotonic() - began, logs)


def _inject(fault, testbed, injections):
    names = sorted(process.name for process in testbed.install.processes if process.running)
    injections.append(injection := Injection(fault.name, fault.may_duplicate, time.time()))
    clean_up = fault.inject(testbed, injection)
    fault_ended = time.monotonic()
    testbed.recover()
    injection.recovery_seconds = time.monotonic() - fault_ended
    if clean_up:
        clean_up()
    injection.ended = time.time()
    left = sorted(process.name for process in testbed.running(*names))
    assert left == names, f"of {names}, only {left} still run"


def _finish(testbed):
    producers = testbed.producers
    producers.hurry()
    while (count := len(producers.accepted)) < testbed.plan.events:
        testbed.wait(lambda: len(producers.accepted) > count, "the remaining events to be accepted")
    producers.finish()
    testbed.wait(producers.have_finished, "the last resends to be accepted")
    testbed.settle()
    testbed.settle()  # For the deliveries that were made during the first.
