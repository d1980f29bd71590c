"""The grid of a sweep, checked against the rules and the limits before any work starts."""

from collections.abc import Sequence

from udom_agents.lab.sweep.errors import SweepError
from udom_env import RulesError, Ruleset
from udom_env.files.values import parse_variations
from udom_env.grid import Grid, read_grid

MAX_CELLS = 10_000
MAX_KEYS = 8


def make_grid(rules: Ruleset, variations: Sequence[str]) -> Grid:
    """From texts of the form key.path=values."""
    if not 0 < len(variations) <= MAX_KEYS:
        raise SweepError(f"a sweep varies 1 to {MAX_KEYS} keys, as in --vary party.morale=8..16")
    try:
        grid = read_grid(rules, parse_variations(variations))
    except RulesError as error:
        raise SweepError(str(error)) from None
    if grid.size > MAX_CELLS:
        raise SweepError(f"the grid has {grid.size:,} cells, and the limit is {MAX_CELLS:,}")
    return grid
