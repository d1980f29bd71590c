"""Checking that what is asked of a resumed run is what the run was doing."""

import json
import reprlib
from collections.abc import Mapping
from typing import Any

from udom_agents.training.errors import RunError
from udom_agents.training.runs import Run
from udom_agents.training.settings import Settings, SettingsSource, load_settings
from udom_env import Ruleset


def check_same_rules(run: Run, kept: Ruleset, asked: Ruleset) -> None:
    if asked != kept:
        raise _conflict(run, "rules", _difference(kept.to_dict(), asked.to_dict(), ()))


def resumed_settings(run: Run, config: SettingsSource, options: Mapping[str, Any]) -> Settings:
    """The run's own settings. Only `steps` may differ, and only upwards.

    A user's network must be named again, as a run's folder is never trusted to name code.
    """
    kept = run.settings()
    asked = load_settings(config, options, kept.algorithm)
    given = asked.given()
    if kept.has_custom_network:
        if not asked.has_custom_network:
            raise RunError(
                f"{run.folder} trains a network of your own, {kept.network}. Resuming runs its "
                "code, so name it again, with --network or in --config"
            )
        kept = kept.model_copy(update={"network": asked.network})  # its file may have moved
    steps = given.pop("steps", kept.steps)
    if steps < kept.steps:
        raise RunError(
            f"{run.folder} is set to {kept.steps:,} steps; resuming can raise that, "
            f"but not lower it to {steps:,}"
        )
    if (wanted := kept.model_dump() | given) != kept.model_dump():
        raise _conflict(run, "settings", _difference(kept.model_dump(), wanted, ()))
    return kept.model_copy(update={"steps": steps})


def _conflict(run: Run, what: str, difference: str) -> RunError:
    return RunError(
        f"{run.folder} was trained with other {what}: {difference}. "
        "To resume, give only --out; for a new run, choose another --out"
    )


def _difference(kept: Any, asked: Any, path: tuple[str, ...]) -> str:
    """Words for the first place where two unequal pieces of plain data differ."""
    where = ".".join(path)
    if not (isinstance(kept, Mapping) and isinstance(asked, Mapping)):
        return f"{where} is {reprlib.repr(kept)}, not {reprlib.repr(asked)}"
    for key in {**kept, **asked}:
        if key not in kept or key not in asked:
            return f"its {where} {'have' if key in kept else 'lack'} {key!r}"
        if json.dumps(kept[key]) != json.dumps(asked[key]):
            return _difference(kept[key], asked[key], (*path, key))
    return f"its {where} are in another order"
