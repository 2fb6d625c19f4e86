"""One chaos run: the faults in a seeded order, each followed by a wait for recovery."""

import time
from dataclasses import dataclass
from http.client import HTTPException

from tests.chaos import faults
from tests.chaos.judge import Blow, Evidence
from tests.chaos.stage import Stage


@dataclass(frozen=True)
class Plan:
    production: bool
    faults: list[faults.Fault]
    seed: int = 1
    # At least so many are accepted.
    events: int = 20_000
    # Also the limit on one provider call.
    lease: float = 10
    # How long Redis stays down.
    outage: float = 60

    @property
    def patience(self):
        """No wait is longer, and the first that runs out ends the run."""
        return 2 * self.lease + 30

    @property
    def rate(self):
        """Events a second, so that they last about as long as the faults."""
        seconds = 10 + len(self.faults) * (2 + self.lease / 2)
        is_long = any(fault.strike is faults.leave_redis_down for fault in self.faults)
        return self.events / (seconds + self.outage * is_long)


@dataclass
class Run:
    plan: Plan
    evidence: Evidence
    resent: int
    seconds: float
    logs: str


def run(plan):
    began, blows, complaints, deliveries = time.monotonic(), [], [], {}
    with Stage(plan) as stage:
        stage.open()
        try:
            stage.recover()
            for fault in stage.random.sample(plan.faults, len(plan.faults)):
                _inflict(fault, stage, blows)
            _finish(stage)
        except (AssertionError, OSError, HTTPException, KeyboardInterrupt) as error:
            complaints.append(f"{blows[-1].name if blows else 'before any fault'}: {error!r}")
        producers = stage.producers
        producers.abandon()
        if complaints:
            time.sleep(plan.lease)  # So that only what is stuck is reported.
        try:
            deliveries = stage.deliveries()
        except (AssertionError, OSError, HTTPException) as error:
            complaints.append(f"reading the deliveries: {error!r}")
        logs = stage.install.logs()
    complaints += sorted(producers.complaints)
    if "replacing it" in logs:
        complaints.append("a process ended that no fault had touched")
    evidence = Evidence(
        producers.accepted, producers.doubtful, stage.receiver.ledger, deliveries, blows, complaints
    )
    return Run(plan, evidence, producers.resent, time.monotonic() - began, logs)


def _inflict(fault, stage, blows):
    names = sorted(process.name for process in stage.install.processes if process.running)
    blows.append(blow := Blow(fault.name, fault.may_repeat, time.time()))
    tidy = fault.strike(stage, blow)
    healed = time.monotonic()
    stage.recover()
    blow.recovery_seconds = time.monotonic() - healed
    if tidy:
        tidy()
    blow.ended = time.time()
    left = sorted(process.name for process in stage.running(*names))
    assert left == names, f"of {names}, only {left} still run"


def _finish(stage):
    producers = stage.producers
    producers.hurry()
    while (count := len(producers.accepted)) < stage.plan.events:
        stage.wait(lambda: len(producers.accepted) > count, "the remaining events to be accepted")
    producers.finish()
    stage.wait(producers.have_finished, "the last resends to be accepted")
    stage.settle()
    stage.settle()  # For the deliveries that were made during the first.
