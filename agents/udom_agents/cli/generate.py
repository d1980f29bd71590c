"""`udom generate`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import SetOption, rules_from
from udom_agents.report.printable import printable
from udom_env import RulesError, UdomError
from udom_env.files.writing import write_new
from udom_env.games import DEFAULT_FAMILY


def generate(
    rules: Annotated[
        str | None,
        typer.Argument(
            metavar="[RULES]",
            help=f"Rules that deal levels, for their settings. Without them: {DEFAULT_FAMILY}.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, help="The level's number. It gives the same level anywhere.")
    ] = 0,
    rooms: Annotated[int | None, typer.Option(help="How many rooms.")] = None,
    branching: Annotated[
        str | None,
        typer.Option(metavar="CHANCE", help="0 digs one long passage, and 1 from any room."),
    ] = None,
    loops: Annotated[
        str | None,
        typer.Option(metavar="CHANCE", help="Of one more door between two rooms that touch."),
    ] = None,
    danger: Annotated[
        str | None,
        typer.Option(metavar="NUMBER", help="How fast danger and treasure grow with depth."),
    ] = None,
    assignments: SetOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The YAML file to create. Or it is printed.")
    ] = None,
) -> None:
    """Generate a dungeon as an ordinary rules file, to check, solve and play."""
    ruleset = rules_from(rules or DEFAULT_FAMILY, assignments)
    if ruleset.family is None:
        raise UdomError(f"{ruleset.name} is a game of {ruleset.game.name}, which has no levels")
    options = {"rooms": rooms, "branching": branching, "loops": loops, "danger": danger}
    try:
        text = ruleset.family.text(seed, **{k: v for k, v in options.items() if v is not None})
    except RulesError as error:
        raise UdomError(f"--{error}") from None
    if out is None:
        print(text, end="")
    else:
        write_new(out, text)
        print(printable(f"Wrote {out}. See it with: udom map {shlex.quote(str(out))}"))
