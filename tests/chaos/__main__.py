"""Break a running install while events flow, and check that none is lost."""

import argparse
import signal
import sys
import tempfile

from tests.chaos import faults
from tests.chaos.checker import find_violations
from tests.chaos.report import report
from tests.chaos.run import Plan, run

MODES = {"production": faults.PRODUCTION, "embedded": faults.EMBEDDED}


def parse_plans():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    add = parser.add_argument
    add("--mode", choices=MODES, help="default: both")
    add("--only", default="", metavar="TEXT", help="only the faults with this in their name")
    add("--seed", type=int, default=Plan.seed, help="default: %(default)s")
    add("--events", type=int, default=Plan.events, help="in each mode; default: %(default)s")
    add("--lease", type=float, default=Plan.lease, help="seconds; default: %(default)s")
    add(
        "--outage",
        type=float,
        default=Plan.outage,
        help="Redis's, in seconds; default: %(default)s",
    )
    options = parser.parse_args()
    if min(options.events, options.lease, options.outage) <= 0:
        parser.error("--events, --lease and --outage must be above zero")
    sizes = options.seed, options.events, options.lease, options.outage
    plans = [
        Plan(mode == "production", chosen, *sizes)
        for mode, known in MODES.items()
        if options.mode in (None, mode)
        and (chosen := [fault for fault in known if options.only in fault.name])
    ]
    return plans or parser.error(f"no fault has {options.only!r} in its name")


def main():
    # So that a stopped run still ends its processes and removes their data.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    failed = False
    for plan in parse_plans():
        done = run(plan)
        print(report(done), end="\n\n", flush=True)
        if find_violations(done.evidence):
            failed = True
            with tempfile.NamedTemporaryFile("w", prefix="tidings-chaos-", delete=False) as kept:
                kept.write(done.logs)
            print(f"The processes' logs are in {kept.name}.\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
