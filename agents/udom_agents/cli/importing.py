"""`udom import`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.check import print_summary
from udom_agents.cli.options import SeedOption
from udom_agents.cli.terminal import print_pairs
from udom_agents.report.printable import printable
from udom_env.files.writing import write_new

_MOST_UNREAD = 8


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
