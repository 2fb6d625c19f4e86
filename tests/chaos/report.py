"""A run's figures, as text."""

from tests.chaos.judge import judge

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
    for blow in evidence.blows:
        recovery = "none" if blow.recovery_seconds is None else f"{blow.recovery_seconds:.1f} s"
        counts = blow.hit, blow.count(duplicates), blow.count(unknown)
        lines.append(ROW.format(blow.name, *counts, recovery, blow.note))
    figures = {
        "Events accepted": len(evidence.accepted),
        "  of which arrived": len(evidence.accepted.keys() & arrived),
        "Duplicates": len(duplicates),
        "Attempts with outcome unknown": len(unknown),
        "Left in `sending`": sum(d.status == "sending" for d in evidence.deliveries.values()),
        "Requests resent with their key": run.resent,
        "Events with no key and no 202": len(evidence.doubtful),
        "  of which had been stored": len(evidence.doubtful & arrived),
    }
    lines += [f"{name:38}{count:>10,}" for name, count in figures.items()]
    lines += [f"FAILED: {broken}" for broken in judge(evidence)] or ["Every promise was kept."]
    return "\n".join(line.rstrip() for line in lines)
