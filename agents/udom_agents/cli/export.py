"""`udom export`."""

from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import RulesArgument, SetOption, rules_from
from udom_agents.cli.outputs import ForceOption, check_output
from udom_agents.report.printable import printable

DEFAULT_MAX_STATES = 1_000_000


def export(
    rules: RulesArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.npz", help="The file to write.")],
    assignments: SetOption = None,
    max_states: Annotated[
        int, typer.Option(min=1, help="The most states to list, counting those between rolls.")
    ] = DEFAULT_MAX_STATES,
    force: ForceOption = False,
) -> None:
    """Write a solved game as sparse matrices, for another solver."""
    ruleset = rules_from(rules, assignments)
    check_output(out, force, ".npz")
    from udom_agents.lab.export import write_matrices
    from udom_agents.lab.figures import UPPER_BOUND
    from udom_env.solver.matrices import START, matrices_of

    matrices = matrices_of(ruleset, max_states)
    write_matrices(out, ruleset, matrices)
    states, actions = matrices.legal.shape
    size = f"{states:,} states, {actions:,} actions and {matrices.transitions.nnz:,} transitions"
    print(printable(f"{out} has {size}."))
    print(f"The optimum is {matrices.values[START]:,.6f}{f': {UPPER_BOUND}' * ruleset.hidden}.")
