"""Arguments that several commands share."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from udom_env import Ruleset, UdomError, load_rules
from udom_env.core.registry import GAMES
from udom_env.files.overrides import parse_assignments

RULES_HELP = "A rules file, or the name of a preset."

RulesArgument = Annotated[str, typer.Argument(metavar="RULES", help=RULES_HELP)]
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=f"One of: {', '.join(GAMES)}.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY.PATH=VALUE", help="Change one rule. Can be repeated."),
]
ProxyOption = Annotated[
    list[str] | None,
    typer.Option(
        "--proxy",
        metavar="KEY=VALUE",
        help="Optimise with this key of `reward` changed, and score by the rules' own reward.",
    ),
]
VaryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="KEY.PATH=VALUES",
        help="Draw this rule anew for each game, as in party.morale=8..16. Can be repeated.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
MaxStatesOption = Annotated[
    int, typer.Option(min=1, help="The most states that an exact solve may store.")
]


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help would put <bool> beside each flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def with_list(option: str) -> type[Command]:
    """A command that reads `--option a b` as `--option a --option b`."""

    class Listing(Command):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            spelled_out: list[str] = []
            listing = False
            for word in args:
                if word.startswith("-"):
                    listing = word.partition("=")[0] == option
                elif listing and spelled_out[-1] != option:
                    spelled_out.append(option)
                spelled_out.append(word)
            return super().parse_args(ctx, spelled_out)

    return Listing


def rules_from(source: str, assignments: list[str] | None) -> Ruleset:
    return load_rules(source, parse_assignments(assignments or []))


ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")]
GifOption = Annotated[
    Path | None, typer.Option(metavar="FILE.gif", help="Record the game, instead of telling it.")
]


def check_output(path: Path | None, force: bool, *suffixes: str) -> None:
    """Refuse before the work is done, not after."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise UdomError(f"{path}: end the name in {' or '.join(suffixes)}")
    if path.is_dir():
        raise UdomError(f"{path} is a folder; choose another name")
    if path.exists() and not force:
        raise UdomError(f"{path} already exists; choose another name, or add --force")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UdomError(f"cannot write in {path.parent}: {error.strerror}") from None


TrainStepsOption = Annotated[
    int | None,
    typer.Option(
        min=0,
        help="Where a game does not solve, train the strong player for this many steps. The "
        "default is 14 to 16 million, by the game; fewer give far wider intervals.",
    ),
]
JobsOption = Annotated[
    int, typer.Option("--jobs", min=1, help="Jobs to work on at once, on this machine.")
]
RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Run the jobs on this Ray cluster instead, as in 127.0.0.1:6379.",
    ),
]
