"""`udom new`, `udom schema` and `udom check`."""

import contextlib
import math
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from udom_agents.cli.options import GameArgument, JsonOption, RulesArgument, SetOption
from udom_agents.cli.terminal import print_json, print_pairs
from udom_agents.report.printable import printable
from udom_env import Ruleset
from udom_env.core.game import DEFAULT_MAX_STATES, Size
from udom_env.core.registry import find_game
from udom_env.core.ruleset import as_written, from_document
from udom_env.core.starter import starter_text
from udom_env.dice.middie import Entry, parse_pool, pool_in_words
from udom_env.files.names import fold
from udom_env.files.overrides import dotted_entries, parse_assignments
from udom_env.files.writing import write_new


def new(
    game: GameArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The YAML file to create.")],
) -> None:
    """Start a rules file: a small working game, with a comment on each key."""
    write_new(file, starter_text(find_game(game, game)))
    print(printable(f"Wrote {file}. Edit it, then run: udom check {shlex.quote(str(file))}"))


def schema(game: GameArgument) -> None:
    """Print the JSON Schema of a game's files, for an editor's completion and checks."""
    from udom_env.files.json_schema import json_schema

    found = find_game(game, game)
    heading = {"title": f"{found.name} rules", "description": found.game.about}
    print_json(json_schema(found.game.spec, found.name) | heading)


def check(rules: RulesArgument, assignments: SetOption = None, as_json: JsonOption = False) -> None:
    """Check a rules file, sum it up, and estimate the size of an exact solve."""
    document, name = as_written(rules, parse_assignments(assignments or []))
    ruleset = from_document(document, name, all_faults=True)
    pools = _pools(ruleset, document.data)
    if not as_json:
        print(printable(f"{rules} is a valid {ruleset.game.name} file."))
        print_summary(ruleset)
        if pools:
            print("Its pools are read as:")
            print_pairs(list(pools.items()))
        return
    summary = ruleset.summary
    size = ruleset.size
    countable = not size.endless and math.isfinite(size.states)
    print_json(
        {
            "format": 1,
            "game": ruleset.game.name,
            "facts": dict(summary.facts),
            "pools": pools,
            "cautions": list(summary.cautions),
            "estimated_states": float(f"{size.states:.2g}") if countable else None,
            "likely_solvable": countable and size.states <= DEFAULT_MAX_STATES,
        }
    )


def print_summary(rules: Ruleset) -> None:
    summary = rules.summary
    print_pairs([*summary.facts.items(), ("Exact solve", _outlook(rules.size))])
    for caution in summary.cautions:
        print(printable(f"caution: {caution}"))


def _pools(rules: Ruleset, written: Mapping[str, Any]) -> dict[str, str]:
    """Each pool that the user wrote, in words. Those that come with the game are left out."""
    pool_keys = {
        key.rpartition(".")[2]
        for key, value in dotted_entries(rules.spec)
        if type(value) is tuple and value and isinstance(value[0], Entry)
    }
    pools = {}
    for key, value in dotted_entries(written):
        if fold(key.rpartition(".")[2]) in pool_keys and isinstance(value, str | list):
            with contextlib.suppress(ValueError):  # another key of the same name
                text = value if isinstance(value, str) else " ".join(map(str, value))
                pools[key] = pool_in_words(parse_pool(text))
    return pools


def _outlook(size: Size) -> str:
    instead = "scores will be estimates"
    if size.endless:
        return f"not possible, so {instead}: {size.endless}"
    if size.states <= DEFAULT_MAX_STATES:
        about = "up to about" if size.is_upper_bound else "about"
        return f"{about} {float(f'{size.states:.2g}'):,.0f} states"
    if size.is_upper_bound:
        return f"up to {size.states:.0e} states; `udom solve` finds out how many can be reached"
    count = f"about {size.states:.0e}" if math.isfinite(size.states) else "countless"
    return f"{count} states, over the usual limit of {DEFAULT_MAX_STATES:,}; {instead}"
