"""`udom watch` and `udom replay`, and showing a game that has been played."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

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
from udom_agents.cli.terminal import console
from udom_agents.report.printable import printable
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.files.writing import write_whole
from udom_env.render.letters import amount, plain
from udom_env.render.moment import Moment
from udom_env.render.text import story_lines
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
    from udom_env.replay import Replay

    game = Replay.load(file)
    if out and game.steps > MAX_STEPS:
        raise UdomError(f"{file}: a GIF holds at most {MAX_STEPS:,} steps, not {game.steps:,}")
    present(game, out)
    if review:
        from udom_agents.lab.coach import Coach

        print_review(game, Coach(game.rules, max_states))


if TYPE_CHECKING:
    from udom_agents.lab.coach import Coach

_MISTAKES_SHOWN = 5
_SECONDS_A_FRAME, _SECONDS_A_LINE, _SECONDS_AT_THE_END = 0.5, 0.3, 4.0


def present(game: Replay, gif: Path | None) -> None:
    screen = console()
    last = _record(game, gif) if gif else _narrate(game)
    screen.print(result(last), style="bold")
    if gif:
        screen.print(plain(f"The GIF is in {gif}"), soft_wrap=True)


def result(moment: Moment) -> str:
    steps = f"{moment.steps:,} step{'s' * (moment.steps != 1)}"
    return (
        f"{moment.ending or 'Unfinished'} after {steps}, with a return of {amount(moment.total)}."
    )


def print_review(game: Replay, coach: "Coach") -> None:
    screen, names = console(), game.rules.action_names
    mistakes = coach.mistakes(game)
    about = "" if coach.exact else "≈"
    judge = "against perfect play" if coach.exact else "by the planner's estimates"
    judge += " with the key known" * (coach.exact and game.rules.hidden)
    if not mistakes:
        screen.print(f"\nNo mistakes{f' {judge}' * coach.consulted}.")
        return
    screen.print(f"\nThe costliest mistakes {judge}:", style="bold")
    for it in mistakes[:_MISTAKES_SHOWN]:
        verdict = Text.assemble(
            (plain(names[it.taken]), "red"),
            f" cost {about}{amount(it.cost)}; best was ",
            (plain(names[it.best]), "green"),
        )
        _print_step(it.step, [verdict, Text(plain(it.situation), "dim")])
    total = amount(sum(it.cost for it in mistakes))
    moves = f"{len(mistakes)} of {game.steps} moves"
    screen.print(f"In all, {moves} gave up {about}{total} of expected return.")


def _narrate(game: Replay) -> Moment:
    screen, total = console(), 0.0
    heading = f"{game.rules.title}, seed {game.seed}" + f": {game.caption}" * bool(game.caption)
    screen.print(plain(heading), style="bold")
    for moment in game.moments():
        lines = list(story_lines(moment.story))
        if gain := moment.total - total:
            change = f"Return {'+' * (gain > 0)}{amount(gain)}"
            lines.append(Text(change, "green" if gain > 0 else "red"))
        if moment.steps in (0, game.steps):
            lines.append(Text(plain(moment.situation), "dim"))
        _print_step(moment.steps, lines)
        total = moment.total
    return moment


def _print_step(step: int, lines: Iterable[Text]) -> None:
    screen = console()
    for n, line in enumerate(part for it in lines for part in it.wrap(screen, screen.width - 6)):
        line.rstrip()
        screen.print(Text.assemble((f"{step if step and not n else '':>4}  ", "dim"), line))


def _record(game: Replay, path: Path) -> Moment:
    from udom_env.render.frame import draw_frame
    from udom_env.render.gif import gif_parts

    def seconds(moment: Moment) -> float:
        if moment.steps == game.steps:
            return _SECONDS_AT_THE_END
        return _SECONDS_A_FRAME + _SECONDS_A_LINE * min(len(moment.story) or 2, 8)

    moments = list(game.moments())
    frames = ((draw_frame(game.rules, it), seconds(it)) for it in moments)
    write_whole(path, b"".join(gif_parts(frames)))
    return moments[-1]
