"""Frontier's records: the rules as tables, the state of a campaign, and its counters."""

from collections.abc import Callable
from operator import attrgetter
from typing import Annotated

from udom_env.api import (
    I16,
    I32,
    I64,
    CompileFlag,
    Distribution,
    Flag,
    GameParams,
    Record,
    Vec,
    bounded,
    nested,
    one_of,
    setting,
)
from udom_env.games.meltingmoor.delve import state as delve
from udom_env.games.meltingmoor.delve.state import State as DungeonState
from udom_env.games.meltingmoor.frontier.grounds import Underworld
from udom_env.games.meltingmoor.frontier.parts import (
    DEEDS,
    MAX_DUNGEONS,
    MAX_ENEMIES,
    MAX_FACTIONS,
    MAX_POUCHES,
)
from udom_env.games.meltingmoor.frontier.schema import Choice, FrontierSpec
from udom_env.games.meltingmoor.limits import MAX_TRAITS

BATTLE_FLAGS = (delve.CAMPAIGN,)  # an army has no members, and fights by the plain rules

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


def flags_for(spec: FrontierSpec) -> tuple[CompileFlag, ...]:
    return delve.EXTENDED, delve.DOORS, delve.MUTANTS, delve.CAMPAIGN, *delve.flags_for(spec.world)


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


class _OwnCounters(Record):
    delves: I64
    recruits: I64
    enterprises: I64  # established, less those burnt
    castles: I64  # repaired, less those razed
    deals: I64
    wars: I64
    victories: I64
    glory: I64
    raids: I64


class Counters(delve.Counters, _OwnCounters):  # the last base's fields come first
    pass


def _unless_forbidden(tactic: str, limit: str | None = None) -> Callable[[FrontierSpec], int]:
    return lambda spec: (attrgetter(limit)(spec) if limit else 1) * (tactic not in spec.forbid)


def _trait_numbers(spec: FrontierSpec, kind: Choice) -> list[int]:
    return [spec.traits.number(name) for name in spec.offered(kind)]


class Params(GameParams):
    seasons: I32 = setting("seasons")
    dungeon_count: I32 = setting(lambda spec: len(spec.dungeons))
    enemy_count: I32 = setting(lambda spec: len(spec.enemies))
    faction_count: I32 = setting(lambda spec: len(spec.factions))
    negative_count: I32 = setting(lambda spec: len(spec.offered("negative")))
    pouches: I32 = setting("creation.pouches")
    recruit_cost: I32 = setting("recruit.cost")
    recruit_morale: I32 = setting("recruit.morale")
    enterprise_cost: I32 = setting("enterprise.cost")
    enterprise_limit: I32 = setting(_unless_forbidden("enterprise", "enterprise.limit"))
    income: I32 = setting("enterprise.income")
    castle_cost: I32 = setting("castle.cost")
    castle_limit: I32 = setting(_unless_forbidden("castle", "castle.limit"))
    garrison: I32 = setting("castle.army")
    muster: I32 = setting("castle.muster")
    war_feat: I32 = setting("war.feat")
    rout_razes: I32 = setting("war.rout_razes")
    rout_kills: Flag = setting("war.rout_kills")
    can_delve: Flag = setting(_unless_forbidden("delve"))
    can_war: Flag = setting(_unless_forbidden("war"))
    can_deal: Flag = setting(_unless_forbidden("deal"))
    can_recruit: Flag = setting(_unless_forbidden("recruit"))
    deals_positive: Flag = setting(lambda spec: spec.creation.given == "dealt")
    positives: I32 = setting(lambda spec: Distribution.die(_trait_numbers(spec, "positive")))
    glory: Annotated[Vec[I32], MAX_ENEMIES] = setting(
        lambda spec: [enemy.glory for enemy in spec.enemies.values()]
    )
    # Those on offer, in the order of their actions.
    traits: Annotated[Vec[I16], 2 * MAX_TRAITS] = setting(
        lambda spec: _trait_numbers(spec, "negative") + _trait_numbers(spec, "positive")
    )
    factions: Annotated[Vec[Faction], MAX_FACTIONS]
    war: delve.Params = nested(flags=BATTLE_FLAGS)
    # All alike, but that each has only its own entrances and rooms to clear.
    dungeons: Annotated[Vec[delve.Params], MAX_DUNGEONS]


class Battle(Record):
    scene: delve.Scene = nested("field", flags=BATTLE_FLAGS)


def _bound_battle(spec: FrontierSpec, battle: Battle) -> None:
    battle.scene.toughness = spec.toughest_host


def _bound_party(world: Underworld, state: DungeonState) -> None:
    size, traits = world.party.size, world.kit.traits
    members = state.scene.party["members"][:size]
    members["negative"] = members["positive"] = len(traits.all)
    members["mutation"] = len(world.on_offer)
    state.unpaid = 2 * size * (size - 1) * traits.clash_cost  # if every pair of traits clashed


class State(Record):
    phase: I16 = bounded(ENDED)
    season: I16 = bounded("seasons")  # how many are gone
    pouches: I32 = bounded(MAX_POUCHES, scale="castle.cost")
    enterprises: I16 = bounded("enterprise.limit")
    castles: I16 = bounded("castle.limit")
    army: I16 = bounded("most_army")  # its Morale; 0 while that is in a battle
    victories: I16 = bounded(lambda spec: len(spec.enemies))
    clocks: ByFaction = bounded(lambda spec: [it.clock.size for it in spec.factions.values()])
    # The standing, counted from its lowest.
    favour: ByFaction = bounded(lambda it: [2 * f.standing.limit for f in it.factions.values()])
    dungeon: I16 = one_of("dungeons")  # that is being delved
    raider: I16 = one_of("factions")
    pc: I16 = bounded(lambda spec: spec.party.size - 1)  # that is being made
    recruiting: I16 = bounded(1)  # if that PC replaces a dead one
    resume: I64 = bounded(RECKONING)  # the phase that follows MOURNING
    battle: Battle = nested(bound=_bound_battle)
    # The party, and what it has done to the dungeons. Its stage is ENDED between delves.
    delve: DungeonState = nested("world", bound=_bound_party)
