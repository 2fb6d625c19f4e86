"""Run the benchmarks on throwaway PostgreSQL and Redis servers."""

import argparse
import signal
import sys
import time
import traceback
from pathlib import Path

from benchmarks import machine, report, scenarios
from benchmarks.context import Context
from tests.harness import Postgres


def parse_arguments() -> argparse.Namespace:
    available = scenarios.discover()
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(
            f"{name:14}{scenarios.title(module)}" for name, module in available.items()
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="SCENARIO", help="default: all")
    add("--runs", type=int, default=3, help="default: 3")
    add("--scale", type=float, default=1, help="multiplies every workload")
    add("--only", choices=["tidings", "peer"], help="measure one side")
    add("--provider", action="append", default=[], help="time only this provider; repeatable")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in available]:
        parser.error(f"no scenario is named {unknown[0]}; choose from {', '.join(available)}")
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be above zero")
    return options


def run(name: str, bench: Context) -> report.Section:
    module = scenarios.discover()[name]
    section = report.Section(name, scenarios.title(module))
    print(f"\n{name}: {section.title}", flush=True)
    started = time.monotonic()
    try:
        for row in module.run(bench):
            section.rows.append(row)
            print(row, flush=True)
    except Exception:
        section.error = traceback.format_exc()
        print(f"  FAILED\n{section.error}", flush=True)
    print(f"  ({time.monotonic() - started:.0f} s)")
    return section


def main() -> None:
    options = parse_arguments()
    # So that a stopped run still removes its servers and their data.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Postgres(fsync=True) as postgres:
        bench = Context(postgres, options.runs, options.scale, options.only, options.provider)
        environment = machine.describe(postgres)
        environment["method"] = f"median (range) of {bench.runs} run(s) at scale {bench.scale:g}"
        for name, value in environment.items():
            print(f"{name}: {value}")
        sections = [run(name, bench) for name in options.names or scenarios.discover()]
    print(f"\n{report.summary(sections)}")
    if options.json:
        options.json.write_text(report.as_json(environment, sections))
    # A missed target is a result; a lost or repeated message is a failure.
    sys.exit(any(section.error for section in sections))


if __name__ == "__main__":
    main()
