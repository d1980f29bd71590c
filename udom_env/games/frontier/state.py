"""Frontier's records: the rules as tables, the state of a campaign, and its counters."""

from typing import Annotated

from udom_env.engine.bits import Word
from udom_env.engine.records import F64, I16, I32, I64, Flag, Record, Vec
from udom_env.games.delve.limits import MAX_TRAITS
from udom_env.games.delve.mutants.state import Rules as DungeonRules
from udom_env.games.delve.mutants.state import State as DungeonState
from udom_env.games.delve.mutants.state import Tally as DungeonTally
from udom_env.games.delve.state import RETIRE
from udom_env.games.delve.state import Rules as BattleRules
from udom_env.games.delve.state import State as BattleState
from udom_env.games.frontier.limits import MAX_DUNGEONS, MAX_ENEMIES, MAX_FACTIONS
from udom_env.games.frontier.parts import DEEDS

# Delve's actions come first and keep their numbers. A campaign rests where a delve would retire.
REST = RETIRE
# These count from `Rules.first_action`, and dungeon i is entered with DELVE_INTO + i.
ESTABLISH, REPAIR, WAGE_WAR, RECRUIT, DELVE_INTO = range(5)

# Phases. In the first three Delve's rules say who moves, then the party does, then the dice.
DELVING, AT_WAR, RAIDED = range(3)
PLANNING, PICKING_NEGATIVE, PICKING_POSITIVE, PICKING_MUTATION = range(3, 7)
DEALING, LEAVING, MOURNING, CLOSING, RECKONING = range(7, 12)
ENDED = 12
PHASES = (
    *("delving", "at war", "raided", "planning"),
    *("negative trait", "positive trait", "mutation"),
)

SEASON, DELVE, MUTATION, ENTERPRISE, CASTLE, VICTORY, DEAL = range(len(DEEDS))

ByDeed = Annotated[Vec[I16], len(DEEDS)]
ByFaction = Annotated[Vec[I16], MAX_FACTIONS]


class Faction(Record):
    ticks: ByDeed
    regard: ByDeed
    clock: I16  # its size
    neutral: I16  # the favour at a standing of 0
    favour: I16  # at the start
    raiders: I16  # a monster of the war's, or NOBODY
    anger: I16
    burns: I16
    troops: I16
    steals: I32
    price: I32
    gift: I32


class _Counters(Record):
    delves: I64
    recruits: I64
    enterprises: I64  # established, less those burnt
    castles: I64  # repaired, less those razed
    deals: I64
    wars: I64
    victories: I64
    glory: I64
    raids: I64


class Tally(DungeonTally, _Counters):  # the added fields come first, as in Delve's layers
    pass


class Scales(Record):
    """What each count is multiplied by in the observation."""

    seasons: F64
    pouches: F64
    enterprises: F64
    castles: F64
    army: F64
    power: F64
    toughness: F64
    trait: F64
    mutation: F64
    clocks: Annotated[Vec[F64], MAX_FACTIONS]
    favour: Annotated[Vec[F64], MAX_FACTIONS]


class Rules(Record):
    max_steps: I32
    seasons: I32
    dungeon_count: I32
    enemy_count: I32
    faction_count: I32
    # The first action of each kind.
    first_action: I32
    first_deal: I32
    first_negative: I32
    first_positive: I32
    first_mutation: I32
    first_feature: I32  # after Delve's
    pouches: I32  # at the start
    recruit_cost: I32
    recruit_morale: I32
    enterprise_cost: I32
    enterprise_limit: I32
    income: I32
    castle_cost: I32
    castle_limit: I32
    garrison: I32
    muster: I32
    war_feat: I32
    rout_razes: I32
    rout_kills: Flag
    can_delve: Flag
    can_war: Flag
    can_deal: Flag
    can_recruit: Flag
    deals_positive: Flag
    positives: I32  # a dice table that gives a trait
    scale: Scales
    pay: Annotated[Vec[F64], Tally.dtype.itemsize // 8]
    factions: Annotated[Vec[Faction], MAX_FACTIONS]
    glory: Annotated[Vec[I32], MAX_ENEMIES]
    traits: Annotated[Vec[I16], 2 * MAX_TRAITS]  # by action, from `first_negative`
    war: BattleRules
    # All alike, but that each has only its own entrances and rooms to clear.
    dungeons: Annotated[Vec[DungeonRules], MAX_DUNGEONS]


class Battle(BattleState):
    """Only its scene is used, so its sets of rooms are as short as can be."""

    explored: Word
    cleared: Word
    open: Word


class State(Record):
    phase: I16
    season: I16  # how many are gone
    pouches: I32
    enterprises: I16
    castles: I16
    army: I16  # its Morale; 0 while that is in a battle
    victories: I16
    clocks: ByFaction
    favour: ByFaction  # the standing, counted from its lowest
    dungeon: I16  # being delved
    raider: I16  # the faction that is raiding
    pc: I16  # being made
    recruiting: I16  # 1 if that PC replaces a dead one
    resume: I64  # the phase that follows MOURNING
    battle: Battle
    delve: DungeonState  # the party, and what it has done to the dungeons; ENDED between delves
