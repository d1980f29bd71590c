"""`udom solve`."""

import logging
from typing import Annotated, Any

import typer

from udom_agents.cli.options import (
    JsonOption,
    MaxStatesOption,
    ProxyOption,
    RulesArgument,
    SetOption,
    rules_from,
)
from udom_agents.cli.terminal import print_json
from udom_agents.report.printable import printable
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.files.overrides import parse_assignments


def solve(
    rules: RulesArgument,
    assignments: SetOption = None,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    flat: Annotated[
        bool, typer.Option("--flat", help="List every state one by one: slow, as a cross-check.")
    ] = False,
    cache: Annotated[bool, typer.Option(help="Reuse and keep solutions on disk.")] = True,
    as_json: JsonOption = False,
    proxy: ProxyOption = None,
) -> None:
    """Work out the highest expected return that any way of playing can reach."""
    ruleset = rules_from(rules, assignments)
    from udom_agents.evaluation.figures import UPPER_BOUND
    from udom_agents.lab.proxy import solve_proxy
    from udom_agents.report.hacks import hack_text
    from udom_env import solver

    pay = parse_assignments(proxy or [])
    how: dict[str, Any] = {"max_states": max_states, "flat": flat, "cache": cache}
    hack = solve_proxy(ruleset, pay, **how) if pay else None
    solution = hack.solution if hack else solver.solve(ruleset, **how)
    loop, steps = solution.loop, solution.expected_steps
    if solution.likely_truncated:
        logging.getLogger(__name__).warning(
            f"best play takes {steps:,.0f} steps on average, and max_steps ({ruleset.max_steps:,}) "
            "can cut it short. This optimum has no step limit, so no score is set against it"
        )
    if solution.lower_bound:
        logging.getLogger(__name__).warning(
            "over so many steps, gains lost in rounding can add up: the optimum may be higher still"
        )
    if as_json:
        print_json(
            {
                "format": 1,
                "optimum": "unbounded" if loop else solution.optimum,
                "states": solution.states,
                "expected_steps": None if loop else steps,
                "gain_per_step": loop.gain if loop else None,
            }
            | ({"upper_bound": True} if ruleset.hidden else {})
            | (hack.to_json() if hack else {})
        )
    elif hack:
        print(*map(printable, hack_text(hack)), sep="\n")
    elif loop:
        print(printable(f"{ruleset.name}: unbounded. A loop pays {loop.gain:.6g} a step for ever."))
    else:
        caveat = f": {UPPER_BOUND}" if ruleset.hidden else ""
        print(printable(f"{ruleset.name}: the optimum is {solution.optimum:,.6f}{caveat}."))
        print(f"Best play takes {steps:,.1f} steps on average. {solution.states:,} states stored.")
