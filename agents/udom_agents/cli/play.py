"""`udom play`."""

import contextlib
import itertools
import os
import random
import shlex
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import (
    RULES_HELP,
    ForceOption,
    MaxStatesOption,
    SetOption,
    check_output,
    rules_from,
)
from udom_agents.cli.recap import print_review
from udom_agents.report.printable import printable
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.games import DEFAULT_PRESET
from udom_env.replay import Replay

FOLDER = Path("replays")


def play(
    rules: Annotated[
        str | None,
        typer.Argument(metavar="[RULES]", help=f"{RULES_HELP} Without it: {DEFAULT_PRESET}."),
    ] = None,
    assignments: SetOption = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same dice.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Go on from the end of a replay.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.json", help=f"Where to keep the game. The default is in {FOLDER}/."
        ),
    ] = None,
    review: Annotated[bool, typer.Option(help="List the costliest mistakes at the end.")] = True,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    force: ForceOption = False,
) -> None:
    """Play a game yourself, with hints on request and a review at the end."""
    if resume and (rules or assignments or seed is not None):
        raise UdomError("a replay has its own rules and seed, so give --resume without them")
    check_output(save, force or save == resume, ".json")
    if resume:
        start = Replay.load(resume)
    else:
        ruleset = rules_from(rules or DEFAULT_PRESET, assignments)
        start = Replay(ruleset, random.randrange(1_000_000) if seed is None else seed)
    from udom_agents.cli.session import PlaySession
    from udom_agents.lab.coach import Coach

    # A replay with a caption is an agent's or a report's, and is left as it is.
    if resume and not save and not start.caption and os.access(resume, os.W_OK):
        save = resume
    if save is None:
        _check_folder()
    coach = Coach(start.rules, max_states)
    session = PlaySession(start, coach)
    try:
        with _stopping_on_signals():
            session.run()
    finally:
        game = session.replay()
        if game.actions:
            save = save or _new_file(game.rules.name)
            game.save(save)
    if game.actions:
        command = "replay" if session.over else "play --resume"
        how = "See it again" if session.over else "Go on"
        print(printable(f"The game is saved. {how} with: udom {command} {shlex.quote(str(save))}"))
    if review and session.over:
        with contextlib.suppress(KeyboardInterrupt):
            print_review(game, coach)


def _check_folder() -> None:
    if not os.access(FOLDER if FOLDER.exists() else Path(), os.W_OK) or FOLDER.is_file():
        raise UdomError(f"the game could not be kept in {FOLDER}/ here; name a file with --save")


def _new_file(name: str) -> Path:
    """Created at once, so that two games never take the same one."""
    FOLDER.mkdir(exist_ok=True)
    stem = "".join(letter if letter.isalnum() else "-" for letter in name[:50])
    paths = (FOLDER / f"{stem}-{number}.json" for number in itertools.count(1))
    while True:
        with contextlib.suppress(FileExistsError):
            (path := next(paths)).touch(exist_ok=False)
            return path


@contextlib.contextmanager
def _stopping_on_signals() -> Iterator[None]:
    """Closing the terminal unwinds the stack, so that the game is saved."""

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    endings = [it for it in signal.Signals if it.name in ("SIGHUP", "SIGTERM")]
    earlier = {it: signal.signal(it, stop) for it in endings}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
