"""`udom balance`."""

import json
import logging
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import (
    ForceOption,
    JsonOption,
    MaxStatesOption,
    RayOption,
    RulesArgument,
    SeedOption,
    SetOption,
    TrainStepsOption,
    check_output,
    rules_from,
)
from udom_agents.cli.probe import ThresholdOption, parse_thresholds, probe_effort, sigterm_as_ctrl_c
from udom_agents.cli.terminal import console, print_json
from udom_agents.report.printable import printable
from udom_env import RulesError, Ruleset, load_rules
from udom_env.core.ruleset import file_of
from udom_env.files.document import parse_document, read_yaml_text
from udom_env.files.writing import write_whole
from udom_env.machine import usable_cores


def balance(
    rules: RulesArgument,
    out: Annotated[Path, typer.Option(metavar="NEW.yaml", help="Where to write the new rules.")],
    targets: Annotated[
        list[str] | None,
        typer.Option(
            "--target",
            metavar="NAME=VALUE",
            help="A figure to reach, as in deaths=20%, best.steps=20..40, rooms=50%, tactics=1% or "
            "'throne>=50%'. Can be repeated.",
        ),
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--key",
            metavar="KEY[=LOW..HIGH]",
            help="Move only these keys, as in party.morale=8..14 or 'monsters.*'. Can be repeated.",
        ),
    ] = None,
    ignored: Annotated[
        list[str] | None,
        typer.Option(
            "--ignore", metavar="KIND", help="Accept this kind of finding. Can be repeated."
        ),
    ] = None,
    minutes: Annotated[float, typer.Option(min=0, help="How long to search, at most.")] = 10,
    assignments: SetOption = None,
    thresholds: ThresholdOption = None,
    episodes: Annotated[
        int, typer.Option(min=100, max=200_000, help="Games for each estimate.")
    ] = 10_000,
    train_steps: TrainStepsOption = None,
    seed: SeedOption = 0,
    max_states: MaxStatesOption = 15_000_000,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Jobs at once: by default, one for each core.")
    ] = None,
    ray: RayOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Search for a small change that leaves no findings and meets your targets."""
    ruleset, limits = rules_from(rules, assignments), parse_thresholds(thresholds)
    check_output(out, force, ".yaml", ".yml")
    written = load_rules(rules), read_yaml_text(file) if (file := file_of(rules)) else None
    from udom_agents.cli.probe_progress import probe_progress
    from udom_agents.lab.balance import balancing
    from udom_agents.lab.balance.goals import parse_freedom, parse_target
    from udom_agents.lab.jobs import Workers
    from udom_agents.report.balance import balance_json, renderables

    goals = balancing.Goals(
        [parse_target(it, ruleset) for it in targets or []],
        [parse_freedom(it, ruleset) for it in keys or []],
        ignored or [],
    )
    effort = probe_effort(max_states, episodes, seed, train_steps)
    workers = Workers(jobs or usable_cores(), ray)
    with sigterm_as_ctrl_c(), probe_progress() as progress, redirect_stdout(sys.stderr):
        result = balancing.balance(
            ruleset, goals, effort, limits, 60 * minutes, workers, progress.show
        )
    write_whole(out, _text_of(result.after.rules, *written).encode())
    if as_json:
        print_json(balance_json(result))
    else:
        for part in renderables(result):
            console().print(part, soft_wrap=isinstance(part, str))
    print(printable(f"Wrote {out}."), file=sys.stderr)
    if result.can_go_on:
        print("The same command, with --force, goes on from here.", file=sys.stderr)
    raise typer.Exit(1 if result.unmet else 0)


def _text_of(rules: Ruleset, original: Ruleset, content: str | None) -> str:
    """The user's own file with the changes, if that reads back as these very rules."""
    from ruamel.yaml.error import YAMLError

    from udom_env.files.rewriting import rewritten

    content = content or f"game: {rules.game.name}\n"
    with suppress(RulesError, YAMLError):
        text = rewritten(content, original.to_dict(), rules.to_dict())
        if load_rules(parse_document(text, rules.name).data) == rules:
            return text
    logging.getLogger(__name__).warning(
        "the file's layout could not be kept, so every rule is written out"
    )
    return json.dumps(rules.to_dict(), indent=2, ensure_ascii=False) + "\n"
