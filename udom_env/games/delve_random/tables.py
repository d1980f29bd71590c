"""The tables that Delve builds for a dungeon with everything in it, cut down, and the levels."""

from typing import Any

import numpy as np

from udom_env.dungeon.generating import TYRANT
from udom_env.engine.game import Tables
from udom_env.engine.records import as_words, fit
from udom_env.games.delve import tables as delve
from udom_env.games.delve.observe import FIRST_MONSTER
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import ENTER
from udom_env.games.delve_random.keys import MONSTER_NUMBERS, deck_of, levels_of
from udom_env.games.delve_random.levels import family
from udom_env.games.delve_random.observe import OF_A_WAY, OVERALL
from udom_env.games.delve_random.schema import RandomDelveSpec
from udom_env.games.delve_random.state import CARDS, Rules, State


def build(spec: RandomDelveSpec) -> Tables:
    sampler, rooms = spec.sampler(), spec.dungeon.rooms
    whole, records = delve.build(sampler), np.zeros(1, Rules.dtype)
    rules = records.view(np.recarray)[0]
    rules.max_steps, rules.room_count = spec.max_steps, rooms
    rules.pay, rules.lair = whole.rules["pay"][0], MONSTER_NUMBERS[TYRANT.name]
    rules.branching = round(100 * spec.dungeon.branching)
    rules.deck[: rooms * CARDS] = deck_of(spec.dungeon)
    _set_odds(sampler, whole.rules[0], records[0])
    fit(records["blank"], whole.rules)
    blank = rules.blank
    for field in ("rooms", "obstacles", "keyed", "impassable"):
        blank[field] = np.zeros_like(blank[field])
    blank.room_count, blank.entrances = 1, 1
    # Once the entrance is explored it is not open, so there is a way for each room but one.
    ways = [f"way {slot}" for slot in range(1, rooms)]
    blank.sneak, blank.first_search, blank.first_breach = ENTER + len(ways), *[ENTER + rooms] * 2
    return Tables(
        records,
        whole.faces,
        np.zeros(1, State.dtype),
        (*whole.actions[:ENTER], *ways, "sneak"),
        (
            *whole.features[:FIRST_MONSTER],
            *OVERALL,
            *(it._replace(name=f"{way}: {it.name}") for way in ways for it in OF_A_WAY),
        ),
        deals=as_words(levels_of(spec.dungeon, family(spec).training)),
    )


def _set_odds(sampler: DelveSpec, whole: Any, rules: Any) -> None:
    rules["maneuvers"]["chances"] = [sampler.pass_chances(it) for it in sampler.monsters.values()]
    hazards, count = rules["hazards"], len(sampler.rooms)
    fit(hazards["obstacle"], whole["obstacles"][:count])
    hazards["dodge"] = whole["rooms"]["dodge"][:count]
    hazards["odds"]["chances"] = [
        sampler.pass_chances(it) for it in sampler.numbered_obstacles if it
    ]
    hazards["impassable"][sorted(sampler.impassable)] = True
