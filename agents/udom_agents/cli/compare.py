"""`udom compare`."""

from typing import Annotated

import typer

from udom_agents.cli.options import (
    RULES_HELP,
    JsonOption,
    MaxStatesOption,
    SetOption,
    TrainStepsOption,
    rules_from,
)
from udom_agents.cli.terminal import console, print_json
from udom_env import UdomError
from udom_env.core.game import DEFAULT_MAX_STATES


def compare(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help=RULES_HELP)],
    after: Annotated[
        str | None,
        typer.Argument(
            metavar="[AFTER]", help="The edited rules. Without them, --set is the edit."
        ),
    ] = None,
    assignments: SetOption = None,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    train_steps: TrainStepsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what an edit to the rules changed. With two different files, --set changes both."""
    if after is None and not assignments:
        raise UdomError("give the edited rules too, or make the edit with --set")
    set_is_the_edit = after in (None, before)
    old = rules_from(before, None if set_is_the_edit else assignments)
    new = rules_from(after or before, assignments)
    from udom_agents.lab import compare as lab
    from udom_agents.lab.play import Effort
    from udom_agents.report.comparison import comparison_text, summary

    with console(stderr=True).status("Playing both sets of rules"):
        comparison = lab.compare(old, new, Effort(max_states, train_steps=train_steps))
    if as_json:
        print_json(comparison.to_json() | {"summary": summary(comparison)})
    else:
        console().print(*comparison_text(comparison), sep="\n")
