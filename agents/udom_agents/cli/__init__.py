"""The `udom` command. Each command has a file, and imports what is slow only when it runs."""

import logging
import sys
from collections.abc import Sequence

import typer

from udom_agents.cli.compare import compare
from udom_agents.cli.evaluate import SeveralAgents, evaluate
from udom_agents.cli.probe import probe
from udom_agents.cli.solve import solve
from udom_agents.cli.sweep import sweep
from udom_agents.cli.terminal import NoticeHandler, printable
from udom_agents.cli.train import train
from udom_env import UdomError

__all__ = ["main"]

app = typer.Typer(
    help="Train, score and probe agents on tabletop games, against the exact optimum.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for command in (solve, train, probe, sweep, compare):
    app.command()(command)
app.command(cls=SeveralAgents)(evaluate)

_NOTICES = NoticeHandler()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. An error that the user can mend is one line, with status 2."""
    for package in ("udom_env", "udom_agents"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_NOTICES)
    try:
        app(arguments, prog_name="udom")
    except (UdomError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
