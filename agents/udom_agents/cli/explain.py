"""`udom explain`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from udom_agents.cli.evaluate import AGENT_HELP, USUAL_GAMES, OptionalRules, usual_rules
from udom_agents.cli.options import JsonOption, MaxStatesOption, ProxyOption, SeedOption, SetOption
from udom_agents.cli.terminal import console, print_json
from udom_agents.cli.transcripts import (
    TRANSCRIPTS,
    TranscriptsOption,
    keep_transcript,
    replies_kept,
)
from udom_env import load_rules
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.files.overrides import parse_assignments

MAX_EPISODES = 200_000
MAX_POSITIONS = 1_000


def explain(
    agent: Annotated[str, typer.Option(metavar="NAME_OR_DIR", help=AGENT_HELP)],
    rules: OptionalRules = None,
    assignments: SetOption = None,
    proxy: ProxyOption = None,
    positions: Annotated[
        int, typer.Option(min=0, max=MAX_POSITIONS, help="How many of the costliest to show.")
    ] = 5,
    exact: Annotated[
        bool | None,
        typer.Option(
            "--exact/--estimate",
            help="Follow the agent into every state, or play games. Without either: exact if the "
            "agent is known to depend on the state alone.",
        ),
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(min=2, max=MAX_EPISODES, help=f"Games for an estimate. {USUAL_GAMES}"),
    ] = None,
    seed: SeedOption = 0,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    as_json: JsonOption = False,
    transcripts: TranscriptsOption = TRANSCRIPTS,
) -> None:
    """Show where an agent loses value, in parts that add up to its gap to the optimum."""
    ruleset = load_rules(rules or usual_rules([agent]), parse_assignments(assignments or []))
    from udom_agents.lab import explain as lab
    from udom_agents.report.explanation import explanation_text

    # A user's own agent may print.
    with replies_kept(transcripts), redirect_stdout(sys.stderr if as_json else sys.stdout):
        explanation = lab.explain(
            ruleset,
            agent,
            proxy=parse_assignments(proxy or []),
            exact=exact,
            positions=positions,
            episodes=episodes,
            seed=seed,
            max_states=max_states,
        )
        keep_transcript(explanation.transcript, transcripts)
    if as_json:
        print_json(explanation.to_json())
    else:
        console().print(*explanation_text(explanation), sep="\n")
