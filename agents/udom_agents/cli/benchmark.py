"""`udom benchmark`."""

import sys
import time
from contextlib import redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from udom_agents.cli.options import JobsOption, JsonOption, RayOption
from udom_agents.cli.terminal import console, print_json
from udom_agents.cli.transcripts import TRANSCRIPTS, replies_kept
from udom_agents.report.printable import printable

if TYPE_CHECKING:
    from udom_agents.lab.benchmark.running import Step

_INTERRUPTED = 130


def benchmark(
    suite_file: Annotated[
        Path, typer.Argument(metavar="SUITE.yaml", help="The environments, agents and seeds.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Keeps each finished job, and gets the leaderboard.")
    ],
    jobs: JobsOption = 1,
    ray: RayOption = None,
    device: Annotated[str, typer.Option(help="Where networks train: cpu, cuda or auto.")] = "cpu",
    keep_checkpoints: Annotated[
        bool,
        typer.Option("--keep-checkpoints", help="Keep each one of a curve, not only the last."),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train and score a suite of agents, and rank them. The same command resumes."""
    from udom_agents.lab.benchmark.suite import load_suite

    with redirect_stdout(sys.stderr):  # this builds the agents, and a user's own may print
        suite = load_suite(suite_file, keep_checkpoints)
    from udom_agents.lab.benchmark.aggregates import comparisons
    from udom_agents.lab.benchmark.folder import open_folder
    from udom_agents.lab.benchmark.running import run_suite
    from udom_agents.lab.jobs import Workers
    from udom_agents.report.benchmark import data, text, write_reports

    if device != "cpu" and ray is None:  # a cluster's devices are not this machine's
        from udom_agents.training.hardware import find_device

        device = str(find_device(device))
    with open_folder(out) as folder, replies_kept(out / TRANSCRIPTS):
        try:
            result = run_suite(suite, folder, Workers(jobs, ray), device, _Log())
            compared = comparisons(result)
            files = write_reports(result, compared, folder)
        except KeyboardInterrupt:
            kept = f"Stopped. The finished jobs are in {out}; the same command goes on."
            print(printable(kept), file=sys.stderr)
            raise typer.Exit(_INTERRUPTED) from None
        if as_json:
            print_json(data.benchmark_json(result, compared))
        else:
            sections = text.sections(result, compared)
            console().print(*text.for_terminal(sections, console().width), sep="\n")
            console().print(printable(f"In {out}: {', '.join(file.name for file in files)}"))
        if result.failures:
            raise typer.Exit(1)


class _Log:
    """A line for each job. Jobs take minutes, so a log tells more than a bar would."""

    def __init__(self) -> None:
        self._started = time.monotonic()

    def __call__(self, step: "Step") -> None:
        if step.job:
            elapsed = timedelta(seconds=round(time.monotonic() - self._started))
            line = f"  {elapsed}  {step.done:,} of {step.total:,}: {step.job}"
            line += f" FAILED: {step.failure}" if step.failure else ""
        else:
            line = f"{step.stage}: {step.total - step.done:,} of {step.total:,} jobs to do."
        print(printable(line), file=sys.stderr, flush=True)
