"""The `udom` command. Each command imports what is slow only when it runs."""

import io
import logging
import sys
from collections.abc import Sequence
from typing import Any

import typer

from udom_agents.cli.balance import balance
from udom_agents.cli.benchmark import benchmark
from udom_agents.cli.compare import compare
from udom_agents.cli.dungeons import generate, import_
from udom_agents.cli.evaluate import evaluate
from udom_agents.cli.exchange import dataset, export
from udom_agents.cli.explain import explain
from udom_agents.cli.listing import list_
from udom_agents.cli.map import map_
from udom_agents.cli.odds import odds
from udom_agents.cli.options import Command, Group, with_list
from udom_agents.cli.play import play
from udom_agents.cli.playback import replay, watch
from udom_agents.cli.probe import probe
from udom_agents.cli.rules import check, new, schema
from udom_agents.cli.solve import solve
from udom_agents.cli.sweep import sweep
from udom_agents.cli.terminal import NoticeHandler
from udom_agents.cli.train import train
from udom_agents.report.printable import printable
from udom_env import UdomError

__all__ = ["main"]

app = typer.Typer(
    cls=Group,
    help="Train, score and probe agents on tabletop games, against the exact optimum.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
_PANELS: dict[str, list[Any]] = {
    "Write rules": [list_, new, import_, generate, check, map_, schema],
    "Play": [play, watch, replay],
    "Find where rules break": [probe, balance, sweep, compare],
    "Train and score agents": [solve, train, evaluate, explain, benchmark],
    "Work with other tools": [dataset, export],
}
for panel, commands in _PANELS.items():
    for command in commands:
        parser = with_list("--agent") if command is evaluate else Command
        app.command(command.__name__.rstrip("_"), cls=parser, rich_help_panel=panel)(command)
app.add_typer(odds, name="odds", rich_help_panel="Write rules")

_NOTICES = NoticeHandler()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. An error that the user can mend is a line, with status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot hold every name
        sys.stdout.reconfigure(errors="replace")
    for package in ("udom_env", "udom_agents"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_NOTICES)
    try:
        app(arguments, prog_name="udom")
    except (UdomError, OSError) as error:
        for line in str(error).split("\n"):
            print(f"error: {printable(line)}", file=sys.stderr)
        sys.exit(2)
