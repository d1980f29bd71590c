"""`udom watch`."""

from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import RulesArgument, SeedOption, SetOption, rules_from
from udom_agents.cli.outputs import ForceOption, GifOption, check_output
from udom_agents.report.printable import printable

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
    from udom_agents.cli.playback import present
    from udom_agents.lab.recording import record
    from udom_agents.players import make_agent

    game = record(ruleset, make_agent(agent, ruleset, seed), seed, steps, f"Played by {agent}")
    if save:
        game.save(save)
    present(game, out)
    if save:
        print(printable(f"The replay is in {save}"))
