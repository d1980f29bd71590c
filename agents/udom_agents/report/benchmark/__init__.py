"""The files that `udom benchmark` leaves for people and programs to read."""

import json
from collections.abc import Sequence
from pathlib import Path

from udom_agents.lab.benchmark.aggregates import Comparison
from udom_agents.lab.benchmark.folder import Folder
from udom_agents.lab.benchmark.results import Benchmark
from udom_agents.report.benchmark import data, plots, text


def write_reports(
    benchmark: Benchmark, compared: Sequence[Comparison], folder: Folder
) -> list[Path]:
    """Pictures go last, so that the figures are there even if drawing is stopped."""
    whole = data.benchmark_json(benchmark, compared)
    texts = {
        "leaderboard.md": text.markdown(text.sections(benchmark, compared)),
        "leaderboard.json": json.dumps(whole, indent=1, allow_nan=False) + "\n",
        "leaderboard.csv": data.results_csv(benchmark),
        "aggregates.csv": data.aggregates_csv(compared),
        "curves.csv": data.curves_csv(benchmark),
    }
    files = [
        folder.write(name, content.encode(errors="replace")) for name, content in texts.items()
    ]
    for name, draw in {"curves.png": plots.curves, "tactics.png": plots.tactics}.items():
        folder.discard(name)  # an earlier suite's must not pass for ours
        if picture := draw(benchmark):
            files.append(folder.write(name, picture))
    return files
