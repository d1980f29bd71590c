"""How many states a campaign has, estimated without listing them."""

import math

from udom_env.engine.game import Size
from udom_env.games.frontier.schema import FrontierSpec

_SHARE_REACHED = 0.1  # the counts depend on each other: the purse follows from the rooms cleared


def estimate_size(spec: FrontierSpec) -> Size:
    between_seasons = _parties(spec) * _realms(spec) * _histories(spec) * spec.seasons
    return Size(_SHARE_REACHED * between_seasons * _in_a_season(spec), by_scenes=False)


def _parties(spec: FrontierSpec) -> float:
    size, mutations = spec.party.size, len(spec.offered("mutations"))
    traits = len(spec.offered("negative")) * len(spec.offered("positive"))
    return float(traits**size * math.perm(mutations, min(size, mutations)) * size)


def _realms(spec: FrontierSpec) -> float:
    """Holdings, victories, purses and factions."""
    factions = spec.factions.values()
    relations = math.prod(it.clock.size * (it.standing.limit + 1) for it in factions)
    wars = 1 + spec.castle.limit * (len(spec.enemies) + 1)
    return float(relations * wars * (spec.enterprise.limit + 1) * spec.seasons)


def _histories(spec: FrontierSpec) -> float:
    """Sets of cleared rooms that can last from one season to the next."""
    keyed = [sum(room.keyed for room in it.rooms.values()) for it in spec.dungeons.values()]
    return 1.0 if spec.restock else math.prod((count + 1) ** 1.5 for count in keyed)


def _in_a_season(spec: FrontierSpec) -> float:
    def fights(foes: list[int]) -> int:
        return 2 * (spec.maneuver.max_rise + 2) * sum(foes)

    world = spec.world
    met = [
        world.monsters[it].toughness for room in world.rooms.values() for it in world.foes_in(room)
    ]
    tricks = 2.0 ** (min(spec.party.size, len(world.kit.mutations)) + len(world.kit.items))
    delves = spec.party.morale * tricks * (4 * len(world.rooms) + fights(met))
    return (delves + spec.most_in_battle * fights([it.toughness for it in spec.hosts])) / 2
