"""From a checked file's factions and dungeons to the tables that compiled code reads."""

import numpy as np

from udom_env.api import DiceTables, bits_of, row_of
from udom_env.games.meltingmoor.delve import GAME as DELVE
from udom_env.games.meltingmoor.delve.state import NOBODY
from udom_env.games.meltingmoor.delve.tables import encounter_table
from udom_env.games.meltingmoor.frontier.parts import DEEDS
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.state import Params


def fill_params(spec: FrontierSpec, params: Params, dice: DiceTables) -> None:
    _set_factions(spec, params)
    DELVE.set_params(spec.field, params.war, dice)
    dungeons = params.dungeons[: len(spec.dungeons)]
    DELVE.set_params(spec.world, params.dungeons[0], dice)
    dungeons[1:] = dungeons[:1]
    dungeons["ends_when_cleared"] = True  # the trip, even where the dungeon will restock
    for dungeon, table in zip(dungeons, spec.world.roaming_tables, strict=False):
        dungeon["house"]["encounters"] = encounter_table(spec.world, table, dice)
    for field in ("entrances", "keyed", "all_rooms"):
        dungeons[field] &= [bits_of(span, len(params.dungeons[0].keyed)) for span in spec.spans]


def army_params(spec: FrontierSpec) -> Params:
    """Only the numbers that `full_army` reads, which are quick to fill."""
    params: Params = row_of(np.zeros(1, Params.dtype))
    params.garrison, params.war_feat = spec.castle.army, spec.war.feat
    _set_factions(spec, params)
    return params


def _set_factions(spec: FrontierSpec, params: Params) -> None:
    host = len(spec.enemies)
    for faction, record in zip(spec.factions.values(), params.factions, strict=False):
        clock, standing = faction.clock, faction.standing
        record["ticks"] = [getattr(clock, deed) for deed in DEEDS]
        record["regard"] = [getattr(standing, deed) for deed in DEEDS]
        record["clock"], record["neutral"] = clock.size, standing.limit
        record["favour"], record["raiders"] = standing.limit + standing.start, NOBODY
        for name in ("price", "gift", "troops"):
            record[name] = getattr(faction, name)
        if faction.raid:
            record["raiders"], host = host, host + 1
            for name in ("anger", "burns", "steals"):
                record[name] = getattr(faction.raid, name)
