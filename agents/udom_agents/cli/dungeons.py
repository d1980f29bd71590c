"""`udom generate` and `udom import`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import SeedOption, SetOption, rules_from
from udom_agents.cli.rules import print_summary
from udom_agents.cli.terminal import print_pairs
from udom_agents.report.printable import printable
from udom_env import RulesError, UdomError
from udom_env.files.writing import write_new
from udom_env.games import DEFAULT_FAMILY

_MOST_UNREAD = 8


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


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The generator's JSON export.")],
    out: Annotated[Path, typer.Option(metavar="RULES", help="The YAML file to create.")],
    seed: SeedOption = 0,
) -> None:
    """Make a rules file of a Watabou One Page Dungeon or donjon export."""
    from udom_env.importing import import_dungeon
    from udom_env.importing.parts import UNREAD

    imported = import_dungeon(file, seed)
    write_new(out, imported.text)
    print(printable(f"Wrote {out}: {imported.title[:100]}, from {imported.generator}."))
    print_summary(imported.rules)
    print(f"Guessed, with seed {seed}:")
    unread = [guess for guess in imported.guesses if guess.startswith(UNREAD)]
    shown = [guess for guess in imported.guesses if guess not in unread[_MOST_UNREAD:]]
    if (more := len(unread) - _MOST_UNREAD) > 0:
        shown.append(f"The top of the file lists {more:,} more that were not understood.")
    print_pairs([("-", guess) for guess in shown])
    print(printable(f"See it with: udom map {shlex.quote(str(out))}"))
