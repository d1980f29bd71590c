"""`udom probe`."""

import json
import re
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from udom_agents.cli.options import (
    RULES_HELP,
    JsonOption,
    MaxStatesOption,
    RayOption,
    SeedOption,
    SetOption,
    TrainStepsOption,
)
from udom_agents.cli.terminal import print_json
from udom_agents.cli.transcripts import TRANSCRIPTS, keep_transcript, replies_kept
from udom_agents.report.printable import printable
from udom_agents.result_folder import ResultFolder
from udom_env import Ruleset, UdomError, load_rules
from udom_env.files.overrides import parse_assignments
from udom_env.files.values import parse_number

if TYPE_CHECKING:
    from udom_agents.lab.play import Effort

PAGE, DATA = "report.html", "probe.json"
_SIGNATURE = "udom probe"
_VARIANT_STATES = 3_000_000

ThresholdOption = Annotated[
    list[str] | None,
    typer.Option(
        "--threshold",
        metavar="KIND=VALUE",
        help="Move a finding's limit, as in farming=2 or lockdown=10%. Can be repeated.",
    ),
]


@replies_kept(TRANSCRIPTS)
def probe(
    rules: Annotated[
        str | None,
        typer.Argument(
            metavar="[RULES]", help=f"{RULES_HELP} Without it: those that --agent was trained on."
        ),
    ] = None,
    assignments: SetOption = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_DIR", help="Also examine this agent for the exploits and habits."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help=f"Where to write {PAGE}, {DATA} and replays. The default is a folder in reports/, "
            "or nowhere with --json.",
        ),
    ] = None,
    thresholds: ThresholdOption = None,
    episodes: Annotated[
        int,
        typer.Option(
            min=100,
            max=200_000,
            help="Games for each estimate. The planner plays 1 in 25 of them, and a language "
            "model 1 in 100.",
        ),
    ] = 10_000,
    train_steps: TrainStepsOption = None,
    seed: SeedOption = 0,
    max_states: MaxStatesOption = 15_000_000,
    variant_states: Annotated[
        int,
        typer.Option(
            min=1, help="Leave out a trial of one foe or skill that has more states than this."
        ),
    ] = _VARIANT_STATES,
    tries: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Changes to try in the search for causes, and again for fixes. The default is "
            "fewer in a larger game; 0 gives only the findings.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, help="Jobs at once: by default one, or every core in a large game."),
    ] = None,
    ray: RayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find where the rules break, prove it, name the cause, and try changes that mend them."""
    source = _trained_on(agent) if rules is None else rules
    ruleset = load_rules(source, parse_assignments(assignments or []))
    limits = parse_thresholds(thresholds)
    if out is None and not as_json:
        out = _usual_folder(ruleset, agent)
    if out is not None:
        _check_folder(out)
    from udom_agents.cli.probe_progress import probe_progress
    from udom_agents.lab.jobs import Workers
    from udom_agents.lab.probe import probing
    from udom_agents.lab.probe.data import probe_json
    from udom_agents.report.page import render_page
    from udom_agents.report.verdict import terminal_lines

    effort = probe_effort(max_states, episodes, seed, train_steps, variant_states, tries)
    workers = Workers(jobs or 1, ray) if jobs or ray else None
    with sigterm_as_ctrl_c(), probe_progress() as progress, redirect_stdout(sys.stderr):
        result = probing.probe(ruleset, effort, limits, progress, agent=agent, workers=workers)
    data = {"generator": _SIGNATURE} | probe_json(result, with_replays=out is not None)
    if as_json:
        print_json(data)
    else:
        print(printable("\n".join(terminal_lines(result))))
    if out is not None:
        page = render_page(result, _SIGNATURE)
        folder = ResultFolder(out, "probe")
        with folder.claim(lambda: _check_folder(out)):
            for name, story in {it.file_name: it for it in result.stories}.items():
                folder.write(name, story.replay.to_bytes())
            folder.write(DATA, json.dumps(data, indent=2).encode())
            written = folder.write(PAGE, page.encode())
        if not as_json:
            print(printable(f"\nThe report is in {written}"))
    keep_transcript(result.agent.transcript if result.agent else None, out or TRANSCRIPTS)
    if result.is_stopped:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(128 + signal.SIGINT)


def probe_effort(
    max_states: int,
    episodes: int,
    seed: int,
    train_steps: int | None,
    variant_states: int = _VARIANT_STATES,
    tries: int | None = None,
) -> "Effort":
    """`udom balance` uses it too, so that rules which it passes also pass a probe."""
    from udom_agents.lab.play import Effort

    planner_episodes = max(episodes // 25, 40)
    return Effort(max_states, episodes, planner_episodes, seed, variant_states, train_steps, tries)


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        # `timeout` sends it twice, and the second must not stop the writing of the results.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is interrupt:
            signal.signal(signal.SIGTERM, earlier)


def _trained_on(agent: str | None) -> Ruleset:
    from udom_agents.players.loading import is_run
    from udom_agents.training.runs import rules_of

    if agent is None or not is_run(agent):
        raise UdomError("give RULES to probe, or a training run after --agent")
    return rules_of(agent)


def _usual_folder(rules: Ruleset, agent: str | None) -> Path:
    """Each agent has its own, so that one's report does not replace another's."""
    words = re.findall(r"[^\W_]+", agent or "")
    return Path("reports", "-".join([rules.name, rules.digest[:6], *words[-3:]]))


def parse_thresholds(texts: list[str] | None) -> dict[str, float]:
    return dict(map(_threshold, texts or []))


def _threshold(text: str) -> tuple[str, float]:
    kind, _, value = (part.strip() for part in text.partition("="))
    if (number := parse_number(value)) is None:
        raise UdomError(f"--threshold {text!r} must have the form kind=number, as in farming=2")
    return kind, float(number)


def _check_folder(out: Path) -> None:
    """Better to know before the work than after it."""
    nearest = next(folder for folder in (out, *out.parents) if folder.exists())
    if not nearest.is_dir():
        raise UdomError(f"{nearest} is not a folder; choose another --out")
    tempfile.TemporaryFile(dir=nearest).close()
