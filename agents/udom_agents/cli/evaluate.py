"""`udom evaluate`."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import (
    RULES_HELP,
    JsonOption,
    MaxStatesOption,
    ProxyOption,
    SeedOption,
    SetOption,
)
from udom_agents.cli.terminal import console, print_json
from udom_agents.cli.transcripts import (
    TRANSCRIPTS,
    TranscriptsOption,
    keep_transcript,
    replies_kept,
)
from udom_env import RuleRange, Ruleset, load_rules
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.files.overrides import parse_assignments
from udom_env.files.values import parse_variations
from udom_env.games import DEFAULT_PRESET

MAX_EPISODES = 10_000_000
AGENT_HELP = (
    "random, a scripted style (reckless, cautious, threshold:N), explorer, planner, optimal, "
    "a training run, an SB3 model.zip, hf:MODEL, or your own class or language model as "
    "file.py:name or package.module:name."
)
USUAL_GAMES = "The default is 10,000, or 100 for a language model."

OptionalRules = Annotated[
    str | None,
    typer.Argument(
        metavar="[RULES]",
        help=f"{RULES_HELP} Without it: the first training run's rules, or {DEFAULT_PRESET}.",
    ),
]


def evaluate(
    rules: OptionalRules = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", metavar="NAME_OR_DIR...", help=AGENT_HELP)
    ] = None,
    assignments: SetOption = None,
    episodes: Annotated[
        int | None,
        typer.Option(min=2, max=MAX_EPISODES, help=f"Games for each agent. {USUAL_GAMES}"),
    ] = None,
    solved_levels: Annotated[
        int,
        typer.Option(
            min=0, help="Where levels are dealt: how many of each set to solve with the key known."
        ),
    ] = 20,
    seed: SeedOption = 0,
    max_states: MaxStatesOption = DEFAULT_MAX_STATES,
    as_json: JsonOption = False,
    proxy: ProxyOption = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY.PATH=VALUES",
            help="Score under each value, as in party.morale=8..16. Can be repeated.",
        ),
    ] = None,
    transcripts: TranscriptsOption = TRANSCRIPTS,
) -> None:
    """Score agents on the same games, as a share of the optimum."""
    ruleset = load_rules(rules or usual_rules(agents or []), parse_assignments(assignments or []))
    rule_range = RuleRange(ruleset, parse_variations(vary)) if vary else None
    from udom_agents.evaluation.evaluate import evaluate as evaluate_plainly
    from udom_agents.evaluation.held_out import evaluate_levels
    from udom_agents.evaluation.variants import RangeEvaluation, evaluate_range
    from udom_agents.report.scores import score_text
    from udom_agents.report.variants import range_text

    scorer = partial(
        partial(evaluate_levels, solved=solved_levels) if ruleset.family else evaluate_plainly,
        agents=agents or (),
        episodes=episodes,
        seed=seed,
        max_states=max_states,
        proxy=parse_assignments(proxy or []),
    )
    with replies_kept(transcripts):
        with redirect_stdout(sys.stderr if as_json else sys.stdout):  # a user's own agent may print
            evaluation = evaluate_range(rule_range, scorer) if rule_range else scorer(ruleset)
        for transcript in evaluation.transcripts:
            keep_transcript(transcript, transcripts)
    if as_json:
        print_json(evaluation.to_json())
    elif isinstance(evaluation, RangeEvaluation):
        console().print(*range_text(evaluation), sep="\n")
    else:
        console().print(*score_text(evaluation), sep="\n")


def usual_rules(agents: list[str]) -> Ruleset | str:
    from udom_agents.players.loading import is_run
    from udom_agents.training.runs import rules_of

    runs = [name for name in agents if is_run(name)]
    return rules_of(Path(runs[0])) if runs else DEFAULT_PRESET
