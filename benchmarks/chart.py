"""Draw a bar chart of the rates of Tidings and its peers from a results file.

python -m benchmarks.chart RESULTS.json CHART.svg
"""

import json
import sys
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib
from matplotlib.figure import Figure

LABELS = {
    "single": "Webhooks, one event a request",
    "batch": "Webhooks, batches of 500",
    "slow": "The same, 100 ms receiver",
    "email": "Email to 20,000 recipients",
}
BAR_THICKNESS = 0.38


def draw(rows: list[dict[str, Any]]) -> Figure:
    chart = Figure(figsize=(8, 3.4), layout="constrained")
    axes = chart.subplots()
    ours, theirs = (
        [median(row[side]["samples"]) for row in rows] for side in ("figure", "against")
    )
    positions = range(len(rows))
    bars = axes.barh(
        [at - BAR_THICKNESS / 2 for at in positions], ours, BAR_THICKNESS, color="#2563eb"
    )
    # Rounded down, so that the chart never overstates a ratio.
    ratios = [int(row["value"] * 10) / 10 for row in rows]
    labels = [f"Tidings {rate:,.0f} ({ratio}×)" for rate, ratio in zip(ours, ratios, strict=True)]
    axes.bar_label(bars, labels, padding=4)
    bars = axes.barh(
        [at + BAR_THICKNESS / 2 for at in positions], theirs, BAR_THICKNESS, color="#9ca3af"
    )
    peers = [row["against"]["name"].partition(",")[0] for row in rows]
    axes.bar_label(
        bars, [f"{peer} {rate:,.0f}" for peer, rate in zip(peers, theirs, strict=True)], padding=4
    )
    axes.set_yticks(positions, LABELS.values())
    axes.set(
        xlabel="Messages a second, from first request to last arrival", xlim=(0, max(ours) * 1.4)
    )
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    return chart


def main() -> None:
    results, chart = map(Path, sys.argv[1:])
    found = {each["scenario"]: each["rows"] for each in json.loads(results.read_text())["results"]}
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tidings"}):
        draw([found[name][0] for name in LABELS]).savefig(chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
