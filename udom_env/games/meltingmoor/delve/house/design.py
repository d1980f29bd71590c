"""What the lab asks of house rules: what the game would be without each."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from udom_env.api import Contrast, Measure, Restriction, dead_option
from udom_env.games.meltingmoor.delve.house.schema import HouseRules
from udom_env.games.meltingmoor.delve.house.words import trigger_text


def _overrides(rules: HouseRules) -> dict[str, Any]:
    return {"house_rules": rules.model_dump(mode="json", exclude_defaults=True)}


def dead_house_actions(
    rules: HouseRules, spec_with: Callable[[HouseRules], Any]
) -> Iterator[Restriction]:
    for name in rules.actions:
        rest = rules.without("actions", name)
        yield dead_option(name, f"the action {name}", spec_with(rest))


def house_contrasts(
    rules: HouseRules, measure: Measure, figures: Mapping[str, tuple[str, str | None]]
) -> Iterator[Contrast]:
    subjects: dict[tuple[str, str | int], str]
    subjects = {("actions", name): f"the action “{name}”" for name in rules.actions}
    for index, trigger in enumerate(rules.triggers):
        subjects["triggers", index] = f"the trigger “{trigger.name or trigger_text(trigger)}”"
    for (part, key), subject in subjects.items():
        sides = {"With it": {}, "Without it": _overrides(rules.without(part, key))}
        question = f"What is {subject} worth?"
        yield Contrast(f"house_rules.{part}.{key}", question, sides, measure, figures, _worth, True)


def _worth(with_it: Mapping[str, Any], without: Mapping[str, Any]) -> str:
    own, other = with_it["Best return"], without["Best return"]
    if abs(own - other) <= max(with_it["Margin"], 5e-4):
        return f"Nothing that shows: best play earns {own:.3f} with it, and {other:.3f} without."
    verb = "adds {:.3f} to" if own > other else "takes {:.3f} from"
    return (
        f"It {verb.format(abs(own - other))} what best play earns: {own:.3f}, against {other:.3f}."
    )
