"""Find the baseline's best settings on this machine; they belong in systems.py.

python -m benchmarks.tune LATENCY BATCH POOL,WORKERS,CONCURRENCY[,WEB_PROCESSES,WEB_THREADS] ...
"""

import argparse

from benchmarks.compare import webhook_traffic
from benchmarks.machine import cpu_seconds
from benchmarks.systems import Baseline, Tuning
from tests.harness import Postgres


def parse_tuning(text: str) -> Tuning:
    pool, *counts = text.split(",")
    return Tuning(pool, *map(int, counts))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("latency", type=float, help="the receiver's, in seconds")
    parser.add_argument("batch", type=int, help="events in a request")
    parser.add_argument("candidates", type=parse_tuning, nargs="+")
    parser.add_argument("--count", type=int, default=1_500, help="webhooks for each candidate")
    options = parser.parse_args()
    with Postgres(fsync=True) as postgres:
        for candidate in options.candidates:
            with (
                Baseline(postgres, candidate) as baseline,
                webhook_traffic(baseline, options.batch, options.latency) as traffic,
            ):
                own = [member for each in baseline.install.processes for member in each.family()]
                processes = own + baseline.server_processes()
                before = cpu_seconds(processes)
                rate = traffic.rate(options.count)
                cpu = (cpu_seconds(processes) - before) / options.count * 1000
                print(f"{rate:.0f} a second, {cpu:.1f} ms of CPU each: {candidate}", flush=True)


if __name__ == "__main__":
    main()
