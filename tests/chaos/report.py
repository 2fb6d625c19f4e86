"""A run's figures, as text."""

from tests.chaos.checker import find_violations

ROW = "{:38}{:>10}{:>12}{:>9}{:>10}  {}"


def report(run):
    plan, evidence = run.plan, run.evidence
    arrived = evidence.arrivals().keys()
    duplicates, unknown = evidence.duplicates_at(), evidence.unknown_at()
    mode = "Production" if plan.production else "Embedded"
    lines = [
        f"{mode}: seed {plan.seed}, lease {plan.lease:g} s, {run.seconds:.0f} s in all",
        ROW.format("Fault", "In flight", "Duplicates", "Unknown", "Recovery", ""),
    ]
    for injection in evidence.injections:
        recovery = (
            "none" if injection.recovery_seconds is None else f"{injection.recovery_seconds:.1f} s"
        )
        counts = injection.in_flight, injection.count(duplicates), injection.count(unknown)
        lines.append(ROW.format(injection.name, *counts, recovery, injection.note))
    figures = {
        "Events accepted": len(evidence.accepted),
        "  of which arrived": len(evidence.accepted.keys() & arrived),
        "Duplicates": len(duplicates),
        "Attempts with outcome unknown": len(unknown),
        "Left in `sending`": sum(d.status == "sending" for d in evidence.deliveries.values()),
        "Requests resent with their key": run.resent,
        "Events with no key and no 202": len(evidence.unconfirmed),
        "  of which had been stored": len(evidence.unconfirmed & arrived),
    }
    lines += [f"{name:38}{count:>10,}" for name, count in figures.items()]
    lines += [f"FAILED: {violation}" for violation in find_violations(evidence)] or [
        "All guarantees held."
    ]
    return "\n".join(line.rstrip() for line in lines)
