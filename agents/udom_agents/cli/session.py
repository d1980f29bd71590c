"""A person at the table: what they are shown, and what they may type."""

import contextlib
import dataclasses
import functools
import re
import sys
from collections.abc import Iterator, Mapping

import numpy as np
from rich.cells import cell_len
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from udom_agents.cli.recap import result
from udom_agents.cli.terminal import console
from udom_agents.evaluation.figures import UPPER_BOUND
from udom_agents.lab.coach import Coach
from udom_env.core.display import Place
from udom_env.files.names import fold
from udom_env.render.letters import amount, clipped, plain
from udom_env.render.moment import take_step
from udom_env.render.text import gauge_lines, story_lines
from udom_env.render.text_maps import TextMaps
from udom_env.replay import Replay
from udom_env.solver.choices import shortfalls

_COMMANDS = {"h": "hint", "m": "map", "?": "help", "q": "quit", "exit": "quit"}
_HELP = """\
Type a move's number, its name, or the start of any word in it. Most keep their number all game.
  hint, h   what each move is worth
  map, m    the whole map, with its key
  quit, q   stop and save; so do Ctrl-C and Ctrl-D"""
_LINES_BESIDE_THE_MAP = 12
_LEAST_MAP_HEIGHT = 11
_LEAST_MAP_WIDTH = 24
_MOST_PROSPECTS = 6


class PlaySession:
    def __init__(self, start: Replay, coach: Coach) -> None:
        self._start, self._coach, self._rules = start, coach, start.rules
        self._screen = console()
        self._text_maps = functools.lru_cache(1)(self._drawn)
        self._actions = list(start.actions)
        self._batch = start.start()
        *_, self._moment = start.moments(self._batch)
        self._last_map: list[Text] = []

    @property
    def over(self) -> bool:
        return self._moment.ending is not None

    @property
    def _maps(self) -> TextMaps | None:
        return self._text_maps(self._moment.known)

    def _drawn(self, known: tuple[Place, ...] | None) -> TextMaps | None:
        places = known or self._rules.places
        return TextMaps(places, growing=bool(known)) if places else None

    def replay(self) -> Replay:
        return dataclasses.replace(self._start, actions=tuple(self._actions), caption="")

    def run(self) -> None:
        """Until the game ends or the person leaves."""
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (gives `input` editing and history)
        self._say(f"{self._rules.title}, seed {self._start.seed}. Type ? for help.", "bold")
        if about := self._rules.spec.model_copy(update={"title": None}).prose:
            self._say(about)
        try:
            self._show()
            while not self.over and (action := self._ask()) is not None:
                self._actions.append(action)
                self._moment = take_step(self._batch, action)
                self._show()
        except (KeyboardInterrupt, EOFError):
            print()

    def _ask(self) -> int | None:
        moves = self._moves()
        while True:
            typed = input("> ")
            if not sys.stdin.isatty():
                print(plain(typed))
            typed = fold(typed)
            named = typed in map(fold, moves.values())
            match None if named else _COMMANDS.get(typed, typed):
                case "quit":
                    return None
                case "hint":
                    self._hint()
                case "help":
                    self._screen.print(_HELP)
                case "map":
                    self._whole_map()
                case "":
                    self._screen.print(*self._menu(moves), sep="\n")
                case _:
                    meant = matching(typed, moves)
                    if len(meant) == 1:
                        return next(iter(meant))
                    self._say("Which one? Type its name." if meant else "That is no move here.")
                    self._screen.print(*self._menu(meant or moves), sep="\n")

    def _moves(self) -> dict[int, str]:
        names = {**dict(enumerate(self._rules.action_names)), **self._moment.board.moves}
        return {action: names[action] for action in np.flatnonzero(self._batch.masks[0]).tolist()}

    def _show(self) -> None:
        screen, moment = self._screen, self._moment
        title = Text(f"Step {moment.steps:,} · return {amount(moment.total)}", "bold")
        screen.print("", Rule(title, align="left", style="dim"))
        if self._maps and screen.width >= _LEAST_MAP_WIDTH:
            height = max(screen.height - _LINES_BESIDE_THE_MAP, _LEAST_MAP_HEIGHT)
            drawing = self._maps.for_play(screen.width, height)
            lines = drawing.around(moment.focus, screen.width, height, moment.board)
            if lines != self._last_map:
                screen.print(*lines, *([] if drawing.lines else self._prospects()), sep="\n")
            self._last_map = lines
        screen.print(
            *story_lines(moment.story),
            *gauge_lines(moment.board, screen.width),
            Text(plain(moment.situation), "dim"),
            *([Text(result(moment), "bold")] if self.over else self._menu(self._moves())),
            sep="\n",
        )

    def _prospects(self) -> list[Text]:
        """What is in the places that the moves name, for a map too small to say."""
        board, moves, lines = self._moment.board, self._moves().values(), []
        for number in sorted(set(board.marks).difference(board.done)):
            name, contents, *_ = (self._moment.known or self._rules.places)[number]
            if contents and any(move.endswith(f" {name}") for move in moves):
                lines.append(Text(plain(f"{name}: {'; '.join(contents)}"), "yellow"))
        return lines if len(lines) <= _MOST_PROSPECTS else []

    def _menu(self, moves: Mapping[int, str]) -> Iterator[Text]:
        """Lines that break between moves."""
        width = self._screen.width
        items = [
            Text.assemble((f"{number} ", "bold yellow"), clipped(plain(name), width - 4, cell_len))
            for number, name in moves.items()
        ]
        commands = ("hint", "map", "quit") if self._maps else ("hint", "quit")
        items += [Text(command, "dim") for command in commands]
        line = items[0]
        for item in items[1:]:
            if line.cell_len + item.cell_len + 3 > width:
                yield line
                line = item
            else:
                line = Text.assemble(line, "   ", item)
        yield line

    def _hint(self) -> None:
        moves = self._moves()
        if len(moves) == 1:
            self._say("There is only one move.")
            return
        try:
            values = self._coach.values(self._batch.view())[0]
        except KeyboardInterrupt:
            self._say("\N{EM DASH} no hint, then.")
            return
        about, short = "" if self._coach.exact else "≈", shortfalls(values)
        largest = max(abs(values[action]) for action in moves)
        written = "{:,.3f}".format if 0.1 <= largest < 1e6 else amount
        table = Table.grid(padding=(0, 2), pad_edge=True)
        for justify in ("right", "left", "right", "right"):
            table.add_column(justify=justify, no_wrap=justify == "right", overflow="fold")
        for action in sorted(moves, key=lambda it: short[it]):
            table.add_row(
                str(action),
                Text(plain(moves[action])),
                about + written(values[action]),
                written(-short[action]) if short[action] else "best",
                style=None if short[action] else "green",
            )
        how = "with perfect play after" if self._coach.exact else "as the planner estimates it for"
        self._screen.print(f"The average return still to come, {how} each move:", table)
        if self._coach.exact and self._rules.hidden:
            self._say(f"Each is {UPPER_BOUND}, so a hint can give the key away.", "yellow")

    def _whole_map(self) -> None:
        if self._maps:
            self._screen.print(*self._maps.page(self._screen.width, self._moment.board), sep="\n")
        else:
            self._say("This game has no map.")

    def _say(self, text: str, style: str = "") -> None:
        self._screen.print(Text(plain(text), style))


def matching(typed: str, moves: Mapping[int, str]) -> dict[int, str]:
    """The moves that some folded text may mean. A whole name or number wins over the start of one.

    A number that is one move's and also in another's name, as in `enter 2. Hall`, may mean either.
    """
    tails = {}
    for number, name in moves.items():
        words = fold(name).split()
        tails[number] = [" ".join(words[first:]) for first in range(len(words))]
    numeral = typed.rstrip(".)")
    for fits in (
        lambda number: typed == tails[number][0],
        lambda number: (
            typed in tails[number]
            or numeral in (str(number), *re.findall(r"[1-9][0-9]*|0\b", tails[number][0]))
        ),
        lambda number: not typed.isdecimal() and any(it.startswith(typed) for it in tails[number]),
    ):
        if meant := {number: moves[number] for number in filter(fits, moves)}:
            return meant
    return {}
