"""`udom watch` and `udom replay`."""

from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import (
    ForceOption,
    GifOption,
    MaxStatesOption,
    RulesArgument,
    SeedOption,
    SetOption,
    check_output,
    rules_from,
)
from udom_agents.cli.recap import present, print_review
from udom_agents.report.printable import printable
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.replay import Replay

MAX_STEPS = 10_000


def watch(
    rules: RulesArgument,
    agent: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_DIR",
            help="An agent that udom list shows, a training run, or file.py:Class.",
        ),
    ] = "planner",
    assignments: SetOption = None,
    seed: SeedOption = 0,
    steps: Annotated[
        int, typer.Option(min=1, max=MAX_STEPS, help="Stop watching after this many steps.")
    ] = 1_000,
    out: GifOption = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Keep a replay of the game.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Watch an agent play one game, in words or as a GIF."""
    ruleset = rules_from(rules, assignments)
    check_output(out, force, ".gif")
    check_output(save, force, ".json")
    from udom_agents.evaluation.simulate import record
    from udom_agents.players import make_agent

    game = record(ruleset, make_agent(agent, ruleset, seed), seed, steps, f"Played by {agent}")
    if save:
        game.save(save)
    present(game, out)
    if save:
        print(printable(f"The replay is in {save}"))


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A replay from udom play, watch or probe.")
    ],
    out: GifOption = None,
    review: Annotated[
        bool, typer.Option("--review", help="Also list the costliest mistakes.")
    ] = False,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    force: ForceOption = False,
) -> None:
    """Play a saved game back exactly, in words or as a GIF."""
    check_output(out, force, ".gif")
    game = Replay.load(file)
    if out and game.steps > MAX_STEPS:
        raise UdomError(f"{file}: a GIF holds at most {MAX_STEPS:,} steps, not {game.steps:,}")
    present(game, out)
    if review:
        from udom_agents.lab.coach import Coach

        print_review(game, Coach(game.rules, max_states))
