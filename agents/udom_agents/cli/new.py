"""`udom new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import GameArgument
from udom_agents.report.printable import printable
from udom_env.core.registry import find_game
from udom_env.files.writing import write_new


def new(
    game: GameArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The YAML file to create.")],
) -> None:
    """Start a rules file: a small working game, with a comment on each key."""
    write_new(file, (find_game(game, game).folder / "starter.yaml").read_text("utf-8"))
    print(printable(f"Wrote {file}. Edit it, then run: udom check {shlex.quote(str(file))}"))
