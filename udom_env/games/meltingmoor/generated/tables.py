"""The tables that Delve builds for a dungeon with everything in it, cut down."""

import numpy as np

from udom_env.api import DiceTables, dtype_of, fit, row_of
from udom_env.games.meltingmoor.delve import GAME as DELVE
from udom_env.games.meltingmoor.generated.levels import MONSTER_NUMBERS, deck_of
from udom_env.games.meltingmoor.generated.schema import RandomDelveSpec
from udom_env.games.meltingmoor.generated.state import CARDS, Params
from udom_env.games.meltingmoor.maps.generating import TYRANT


def fill_params(spec: RandomDelveSpec, params: Params, dice: DiceTables) -> None:
    sampler, blank = spec.sampler(), params.blank
    whole = row_of(np.zeros(1, dtype_of(DELVE.params, frozenset(DELVE.flags(sampler)))))
    DELVE.set_params(sampler, whole, dice)
    params.lair = MONSTER_NUMBERS[TYRANT.name]
    params.deck[: spec.dungeon.rooms * CARDS] = deck_of(spec.dungeon)
    params.maneuvers["chances"] = [sampler.pass_chances(it) for it in sampler.monsters.values()]
    hazards = [it for it in sampler.numbered_obstacles if it]
    fit(params.hazards["obstacle"], whole.obstacles[: len(hazards)])
    params.hazards["odds"]["chances"] = [sampler.pass_chances(it) for it in hazards]
    params.hazards["impassable"][sorted(sampler.impassable)] = True
    fit(blank, whole)
    for field in ("rooms", "obstacles", "traps", "keyed", "impassable"):
        blank[field] = np.zeros_like(blank[field])
    blank.room_count = blank.entrances[0] = 1
    DELVE.actions.fill(spec.with_ways(), blank)
