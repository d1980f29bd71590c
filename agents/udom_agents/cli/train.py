"""`udom train`."""

import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any

import typer

from udom_agents.cli.options import RULES_HELP, ProxyOption, SetOption, VaryOption
from udom_agents.cli.terminal import console
from udom_agents.report.printable import printable
from udom_env.files.overrides import parse_assignments
from udom_env.files.values import parse_variations
from udom_env.games import DEFAULT_PRESET

if TYPE_CHECKING:
    from udom_agents.training.trainer import Progress

_KILLED_BY_SIGNAL = 128  # shells add the signal's number to this


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for the run.")],
    rules: Annotated[
        str | None,
        typer.Argument(metavar="[RULES]", help=f"{RULES_HELP} The default is {DEFAULT_PRESET}."),
    ] = None,
    assignments: SetOption = None,
    algo: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="maskable-ppo (the default); ppo or dqn, which are not told the legal actions; "
            "Stable-Baselines3's own, as sb3-maskable-ppo or sb3-ppo; or another in `udom list`.",
        ),
    ] = None,
    network: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="mlp (the default), gru for a recurrent policy, or your own as file.py:Class "
            "or package.module:Class.",
        ),
    ] = None,
    proxy: ProxyOption = None,
    vary: VaryOption = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML file of training settings.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Steps to train for, in all. Wins over --config.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same result.")
    ] = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda, or auto.")] = "cpu",
    threads: Annotated[int, typer.Option(min=1, max=1024, help="Threads for torch.")] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run in --out, from where it stopped.")
    ] = False,
) -> None:
    """Train an agent. Ctrl-C saves, and --resume goes on."""
    overrides = parse_assignments(assignments or [])
    pay = parse_assignments(proxy) if proxy else None
    listings = parse_variations(vary) if vary else None
    from udom_agents import training
    from udom_agents.training.runs import Run

    stop = Event()
    with _signals_set(stop) as caught, _progress_shown() as show:
        result = training.train(
            rules,
            out=out,
            overrides=overrides,
            config=config,
            algorithm=algo,
            proxy=pay,
            vary=listings,
            network=network,
            steps=steps,
            seed=seed,
            resume=resume,
            device=device,
            threads=threads,
            watcher=show,
            stop=stop,
        )
    if not result.finished:
        print(f"Stopped and saved at step {result.steps:,} of {result.target:,}.")
        settings, command = Run(out).settings(), ["udom", "train", "--resume", "--out", str(out)]
        if settings.has_custom_network:
            command += ["--network", settings.network]
        print(printable(f"To go on: {shlex.join(command)}"))
        raise typer.Exit(_KILLED_BY_SIGNAL + caught[0])
    print(f"The run is complete at {result.steps:,} steps. {_scores(result)}".strip())
    if script := result.best_script:
        line = f"On the same games the best script, {script.name}, gets {script.score:,.4g}."
        print(printable(line))
    command = ["udom", "evaluate", "--agent", str(out)]
    for variation in vary or ():
        command += ["--vary", variation]
    print(printable(f"To score it: {shlex.join(command)}"))


@contextmanager
def _signals_set(stop: Event) -> Iterator[list[int]]:
    """Ctrl-C and SIGTERM set the event and are listed. A second Ctrl-C stops at once."""
    caught: list[int] = []

    def catch(number: int, frame: Any) -> None:
        if number == signal.SIGINT and number in caught:
            raise KeyboardInterrupt
        caught.append(number)
        stop.set()

    before = {number: signal.signal(number, catch) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _progress_shown() -> Iterator[Callable[["Progress"], None]]:
    """A bar on a terminal, and elsewhere a line at each checkpoint."""
    terminal = console(stderr=True)
    if not terminal.is_interactive:
        yield _print_checkpoint
        return
    from rich import progress as bars

    columns = (
        bars.BarColumn(bar_width=20),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        bars.TextColumn("{task.description}", markup=False),
    )
    bar = bars.Progress(*columns, console=terminal, refresh_per_second=4)

    def show(progress: "Progress") -> None:
        if not bar.tasks:
            bar.add_task("", total=progress.target, completed=progress.steps)
            bar.start()
        words = f"{progress.steps:,} steps. {_scores(progress)}"
        bar.update(bar.task_ids[0], completed=progress.steps, description=words)

    try:
        yield show
    finally:
        if bar.tasks:
            bar.stop()


def _print_checkpoint(progress: "Progress") -> None:
    if progress.steps == progress.saved_steps:
        line = f"Step {progress.steps:,} of {progress.target:,}. {_scores(progress)}"
        print(line.strip(), file=sys.stderr, flush=True)


def _scores(progress: "Progress") -> str:
    if progress.score is None or progress.best_score is None:
        return ""
    scores = f"{progress.score:,.4g}, best {progress.best_score:,.4g}"
    if "evaluation/proxy_return" in progress.figures:
        return f"Proxy return {scores}; true return {progress.figures['evaluation/return']:,.4g}."
    return f"Return {scores}."
