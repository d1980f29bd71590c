"""`udom dataset` and `udom export`."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import (
    ForceOption,
    MaxStatesOption,
    RulesArgument,
    SeedOption,
    SetOption,
    check_output,
    rules_from,
)
from udom_agents.report.printable import printable
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES

MAX_EPISODES = 1_000_000
_EXPORTED_STATES = 1_000_000  # by default; fewer than a solve takes, as every transition is listed


def dataset(
    rules: RulesArgument,
    agent: Annotated[
        str, typer.Option(metavar="NAME_OR_DIR", help="Who plays; as for udom evaluate.")
    ],
    assignments: SetOption = None,
    episodes: Annotated[int, typer.Option(min=1, max=MAX_EPISODES, help="Games to play.")] = 1_000,
    dataset_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="Without it: udom/RULES/AGENT-v0."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder of datasets. Without it: Minari's own."),
    ] = None,
    seed: SeedOption = 0,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
) -> None:
    """Record an agent's games as a Minari dataset, for offline learning."""
    ruleset = rules_from(rules, assignments)
    if not all(map(importlib.util.find_spec, ("minari", "h5py"))):
        raise UdomError('this needs Minari; in a clone of udom-env, run pip install ".[minari]"')
    from minari.storage import get_dataset_path

    from udom_agents.lab.dataset import usual_id, write_dataset
    from udom_env.render.letters import amount

    dataset_id = usual_id(ruleset, agent) if dataset_id is None else dataset_id
    written = write_dataset(
        ruleset,
        agent,
        out or get_dataset_path(),
        dataset_id,
        episodes=episodes,
        seed=seed,
        max_states=max_states,
    )
    mean, random = amount(written.mean_return), amount(written.random)
    optimum = "" if written.optimum is None else f", and the optimum {amount(written.optimum)}"
    opener = (
        f"MinariDataset({str(written.folder / 'data')!r})"
        if out
        else f"load_dataset({dataset_id!r})"
    )
    print(printable(f"Wrote {written.folder}: episodes {episodes:,}, steps {written.steps:,}."))
    print(f"The mean return is {mean}; random play gets {random}{optimum}.")
    print(printable(f"Open it with minari.{opener}."))


def export(
    rules: RulesArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.npz", help="The file to write.")],
    assignments: SetOption = None,
    max_states: Annotated[
        int, typer.Option(min=1, help="The most states to list, counting those between rolls.")
    ] = _EXPORTED_STATES,
    force: ForceOption = False,
) -> None:
    """Write a solved game as sparse matrices, for another solver."""
    ruleset = rules_from(rules, assignments)
    check_output(out, force, ".npz")
    from udom_agents.evaluation.figures import UPPER_BOUND
    from udom_agents.lab.export import write_matrices
    from udom_env.solver.graph import START
    from udom_env.solver.matrices import matrices_of

    matrices = matrices_of(ruleset, max_states)
    write_matrices(out, ruleset, matrices)
    states, actions = matrices.legal.shape
    size = f"{states:,} states, {actions:,} actions and {matrices.transitions.nnz:,} transitions"
    print(printable(f"{out} has {size}."))
    caveat = f": {UPPER_BOUND}" if ruleset.hidden else ""
    print(f"The optimum is {matrices.values[START]:,.6f}{caveat}.")
