"""`udom replay`."""

from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import MaxStatesOption
from udom_agents.cli.outputs import ForceOption, GifOption, check_output
from udom_agents.cli.watch import MAX_STEPS
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES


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
    from udom_agents.cli.playback import present, print_review
    from udom_env.replay import Replay

    game = Replay.load(file)
    if out and game.steps > MAX_STEPS:
        raise UdomError(f"{file}: a GIF holds at most {MAX_STEPS:,} steps, not {game.steps:,}")
    present(game, out)
    if review:
        from udom_agents.lab.coach import Coach

        print_review(game, Coach(game.rules, max_states))
