"""Showing a game that has been played: in words, as a GIF, and by its costliest mistakes."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from udom_agents.cli.terminal import console
from udom_env.files.writing import write_whole
from udom_env.render.letters import amount, plain
from udom_env.render.moment import Moment
from udom_env.render.text import story_lines
from udom_env.replay import Replay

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
    steps = "1 step" if moment.steps == 1 else f"{moment.steps:,} steps"
    ending = moment.ending or "Unfinished"
    return f"{ending} after {steps}, with a return of {amount(moment.total)}."


def print_review(game: Replay, coach: "Coach") -> None:
    screen, names = console(), game.rules.action_names
    mistakes = coach.mistakes(game)
    about = "" if coach.exact else "≈"
    judge = "against perfect play" if coach.exact else "by the planner's estimates"
    if coach.exact and game.rules.hidden:
        judge += " with the key known"
    if not mistakes:
        screen.print(f"\nNo mistakes {judge}." if coach.consulted else "\nNo mistakes.")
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
    heading = f"{game.rules.title}, seed {game.seed}"
    screen.print(plain(f"{heading}: {game.caption}" if game.caption else heading), style="bold")
    for moment in game.moments():
        lines = list(story_lines(moment.story))
        if gain := moment.total - total:
            change = f"Return {'+' if gain > 0 else ''}{amount(gain)}"
            lines.append(Text(change, "green" if gain > 0 else "red"))
        if moment.steps in (0, game.steps):
            lines.append(Text(plain(moment.situation), "dim"))
        _print_step(moment.steps, lines)
        total = moment.total
    return moment


def _print_step(step: int, lines: Iterable[Text]) -> None:
    screen = console()
    label = str(step or "")
    for line in lines:
        for part in line.wrap(screen, screen.width - 6):
            part.rstrip()
            screen.print(Text.assemble((f"{label:>4}  ", "dim"), part))
            label = ""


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
