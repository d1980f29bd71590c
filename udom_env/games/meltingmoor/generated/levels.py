"""The family of levels: as Delve files, in the compact form that is dealt, and at a glance."""

import io
from functools import lru_cache, partial
from typing import Any

import numpy as np
from ruamel.yaml import YAML

from udom_env.api import Array, Document, Family, Place, Summary, counted, parse_document, validate
from udom_env.games.meltingmoor.delve import overview
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.generated.schema import MAX_ROOMS, RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import CARDS, Entry, Level
from udom_env.games.meltingmoor.maps.generating import BESTIARY, Recipe, generate
from udom_env.games.meltingmoor.maps.plan import Plan
from udom_env.games.meltingmoor.maps.rules_text import dungeon_lines
from udom_env.games.meltingmoor.maps.stocking import HAZARDS

# Held-out levels start here, so that they stay the same as more levels are trained on.
FIRST_HELD_OUT = 1_000_000
_STEPS_A_ROOM = 25


def family(spec: RandomDelveSpec) -> Family:
    training = range(spec.start_level, spec.start_level + spec.num_levels)
    overlaps = training.start < FIRST_HELD_OUT + spec.held_out and training.stop > FIRST_HELD_OUT
    first = training.stop if overlaps else FIRST_HELD_OUT
    return Family(
        training,
        range(first, first + spec.held_out),
        partial(level_text, spec),
        partial(levels_of, spec.dungeon),
    )


def level_text(spec: RandomDelveSpec, level: int, **changes: Any) -> str:
    """`changes` are to the recipe, and may make a dungeon too large to be dealt."""
    recipe = validate(Recipe, Document(spec.dungeon.model_dump(mode="json") | changes, ""))
    plan, settings = generate(recipe, level), recipe.model_dump(mode="json")
    rules = spec.model_dump(
        mode="json", include=set(spec.delve_rules) - {"format"}, exclude_defaults=True
    )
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


MONSTER_NUMBERS = {None: 0} | {monster.name: n for n, monster in enumerate(BESTIARY, start=1)}
_HAZARD_NUMBERS = {None: 0} | {hazard: n for n, hazard in enumerate(HAZARDS, start=1)}
_LEVELS_FOR_THE_DECK = range(-CARDS, 0)  # no game is dealt one of these

Row = tuple[int, ...]


@lru_cache(8)
def levels_of(recipe: Recipe, numbers: range) -> Array:
    unused = [np.zeros((), Entry.dtype).item()] * (MAX_ROOMS - recipe.rooms)
    return np.array([(n, _key(generate(recipe, n)) + unused) for n in numbers], Level.dtype)


@lru_cache(8)
def deck_of(recipe: Recipe) -> Array:
    """The nearest room of each of some levels, then the next nearest of each, and so on."""
    plans = [generate(recipe, number) for number in _LEVELS_FOR_THE_DECK]
    rooms = [np.array(_key(plan), Entry.dtype)[list(plan.map().ways_in())] for plan in plans]
    return np.stack(rooms, axis=1).ravel()


def _key(plan: Plan) -> list[Row]:
    doors = [0] * len(plan.rooms)
    for room, other in plan.ways:
        doors[room] |= 1 << other
    return [
        (
            its_doors,
            room.treasure,
            MONSTER_NUMBERS[room.monster],
            _HAZARD_NUMBERS[room.trap],
            _HAZARD_NUMBERS[room.obstacle],
            room.feat,
        )
        for its_doors, room in zip(doors, plan.rooms, strict=True)
    ]


def summary(spec: RandomDelveSpec) -> Summary:
    shared, recipe = overview.summary(spec.sampler()).facts, spec.dungeon
    training, held_out, *_ = family(spec)
    facts = {
        **{
            label: shared[label]
            for label in ("Party", "Checks", "Trips", "Fog", "House rules")
            if label in shared
        },
        "Levels": _span(training),
        "Held out": _span(held_out),
        "Dungeons": f"{recipe.rooms} rooms, branching {recipe.branching}, loops {recipe.loops}, "
        f"danger {recipe.danger}",
        "Lair": f"{counted(recipe.hoard, 'pouch')}, in the deepest room"
        if recipe.hoard
        else "none",
        "Encounters": shared["Encounters"],
    }
    cautions = ["reward.goal is set, but no level has a goal"] if spec.reward.goal else []
    return Summary(facts, cautions)


def _span(levels: range) -> str:
    return f"{len(levels):,}, numbered from {levels.start:,}"


def places(spec: RandomDelveSpec) -> list[Place]:
    """Of the first level, as the GM sees it."""
    file = parse_document(level_text(spec, spec.start_level), "level")
    return overview.places(DelveSpec.model_validate(file.data))
