"""`udom sweep`."""

import functools
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.evaluate import MAX_EPISODES
from udom_agents.cli.options import (
    JsonOption,
    MaxStatesOption,
    RayOption,
    RulesArgument,
    SeedOption,
    SetOption,
    TrainStepsOption,
    rules_from,
)
from udom_agents.cli.terminal import console, print_json
from udom_agents.errors import SweepError
from udom_agents.report.printable import printable
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.machine import usable_cores

_INTERRUPTED = 130
_PROGRESS_LINES = 20


def sweep(
    rules: RulesArgument,
    variations: Annotated[
        list[str] | None,
        typer.Option(
            "--vary",
            metavar="KEY.PATH=VALUES",
            help="A rule and its values: 8..16, 8..16:2 or 1/6,1/3,1/2. Can be repeated.",
        ),
    ] = None,
    assignments: SetOption = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_DIR", help="Measure this agent's play, not best play."),
    ] = None,
    targets: Annotated[
        list[str] | None,
        typer.Option(
            "--target",
            metavar="COLUMN=VALUE",
            help="Name the settings that come nearest, as in deaths=25%.",
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Cells to work on at once. The default is all cores.")
    ] = None,
    ray: RayOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write. The default is a folder in reports/."),
    ] = None,
    seed: SeedOption = 0,
    episodes: Annotated[
        int | None,
        typer.Option(min=2, max=MAX_EPISODES, help="Games for a figure that has to be estimated."),
    ] = None,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    as_json: JsonOption = False,
    proxies: Annotated[
        list[str] | None,
        typer.Option(
            "--proxy",
            metavar="KEY=VALUES",
            help="Play for this key of `reward` at each value, as in kill=0..8, and score by the "
            "rules' own reward. Can be repeated.",
        ),
    ] = None,
    train_steps: TrainStepsOption = None,
) -> None:
    """Try every combination of some rules' values. The same command resumes a stopped sweep."""
    if targets and len(targets) > 1:
        raise SweepError("a sweep takes one --target; run it again for another, which is quick")
    from udom_agents.lab.sweep.plan import make_grid

    grid = make_grid(rules_from(rules, assignments), variations or [], proxies or [])
    from udom_agents.lab.jobs import Workers
    from udom_agents.lab.play import Effort
    from udom_agents.lab.sweep.folder import open_folder
    from udom_agents.lab.sweep.plan import Plan
    from udom_agents.lab.sweep.running import Work, parse_target
    from udom_agents.lab.sweep.workers import run_cells
    from udom_agents.report.sweep_data import sweep_csv, sweep_json
    from udom_agents.report.sweep_plots import sweep_plots
    from udom_agents.report.sweep_text import sweep_text

    effort = Effort(max_states=max_states, seed=seed, train_steps=train_steps)
    if episodes:
        effort = replace(effort, episodes=episodes, planner_episodes=episodes)
    with redirect_stdout(sys.stderr):  # this builds the agent, and a user's own may print
        plan = Plan(grid, agent, effort)
    aim = parse_target(targets[0], plan) if targets else None
    work, workers = Work(plan), Workers(jobs or usable_cores(), ray)
    with open_folder(out or plan.usual_folder, plan) as folder:
        try:
            with _progress_shown() as show:
                result = work.run(folder, functools.partial(run_cells, workers=workers), show)
            files = [folder.write("sweep.csv", sweep_csv(result).encode())]
            files += [folder.write(name, picture) for name, picture in sweep_plots(result, aim)]
        except KeyboardInterrupt:
            kept = f"Stopped. The finished cells are in {folder.path}; the same command goes on."
            print(printable(kept), file=sys.stderr)
            raise typer.Exit(_INTERRUPTED) from None
    if as_json:
        print_json(sweep_json(result, aim, files))
    else:
        terminal = console()
        for part in sweep_text(result, aim, files, terminal):
            terminal.print(part, soft_wrap=isinstance(part, str))
    if len(result.failed) == len(result.rows):
        raise typer.Exit(1)


@contextmanager
def _progress_shown() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line now and then."""
    terminal = console(stderr=True)
    if not terminal.is_interactive:
        yield _print_progress
        return
    from rich import progress as bars

    columns = (
        bars.BarColumn(bar_width=30),
        bars.MofNCompleteColumn(),
        "cells in",
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=terminal, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_progress(done: int, total: int) -> None:
    if done == total or done % math.ceil(total / _PROGRESS_LINES) == 0:
        print(f"{done:,} of {total:,} cells done.", file=sys.stderr, flush=True)
