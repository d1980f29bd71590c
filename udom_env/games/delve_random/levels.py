"""The family of levels, and each as a Delve file of its own."""

import io
from functools import partial
from typing import Any

from ruamel.yaml import YAML

from udom_env.dungeon.generating import Recipe, generate
from udom_env.engine.game import Family
from udom_env.files.document import Document
from udom_env.files.fields import validate
from udom_env.games.delve_random.schema import MAX_ROOMS, RandomDelveSpec
from udom_env.importing.rules_text import dungeon_lines

# Held-out levels start here, so that they stay the same as more levels are trained on.
FIRST_HELD_OUT = 1_000_000
_STEPS_A_ROOM = 25


def family(spec: RandomDelveSpec) -> Family:
    training = range(spec.start_level, spec.start_level + spec.num_levels)
    overlaps = training.start < FIRST_HELD_OUT + spec.held_out and training.stop > FIRST_HELD_OUT
    first = training.stop if overlaps else FIRST_HELD_OUT
    return Family(training, range(first, first + spec.held_out), partial(level_text, spec))


def level_text(spec: RandomDelveSpec, level: int, **changes: Any) -> str:
    """`changes` are to the recipe, and may make a dungeon too large to be dealt."""
    recipe = validate(Recipe, Document(spec.dungeon.model_dump(mode="json") | changes, ""))
    plan, settings = generate(recipe, level), recipe.model_dump(mode="json")
    rules = spec.model_dump(mode="json", include=set(spec.delve_rules), exclude_defaults=True)
    if recipe.rooms > MAX_ROOMS:
        rules["max_steps"] = max(spec.max_steps, _STEPS_A_ROOM * recipe.rooms)
    lines = [
        f"# Level {level}, generated with " + ", ".join(f"{k} {v}" for k, v in settings.items()),
        "",
        _yaml({"game": "delve", "format": 1, "fog": True, **rules}),
        *dungeon_lines(plan, list(plan.monsters.values()), str(spec.wandering)),
    ]
    return "\n".join(lines) + "\n"


def _yaml(data: dict[str, object]) -> str:
    text, writer = io.StringIO(), YAML()
    writer.dump(data, text)
    return text.getvalue()
