"""Ranks and builds put to trial in games that solve quickly."""

from collections import Counter
from typing import Any

from udom_env.api import Matchup, Progression, Yardstick
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import CHECKS
from udom_env.games.udom.caves.world import WAYS, Room
from udom_env.games.udom.duel import trials as duels
from udom_env.games.udom.hero.schema import UdomSpec

LIMITS = duels.LIMITS | {
    "dominant_choice": duels.LIMITS["dominant_choice"]._replace(
        figure="Rooms that it is best in", meaning="one build is best in {} of rooms"
    )
}


def ranks(spec: CavesSpec) -> list[Progression]:
    """Each skill in the hands of the hero who is best at it, against what it meets most often."""
    rooms, builds = spec.atlas.rooms.values(), spec.stock.builds.values()
    progressions, within_reach = [], duels.RANKS[: spec.learning.max_rank + 1]
    for (way, skill), action in zip(WAYS.items(), CHECKS, strict=True):
        if action in spec.forbid:
            continue
        pools = Counter(pool for room in rooms if (pool := spec.checks_in(room).get(way)))
        for against, _ in pools.most_common(1):
            hero = max(builds, key=lambda it: spec.chance(it, skill, against))
            progressions.append(duels.skill_ranks(spec, hero, skill, against, within_reach))
    fencers = {spec.skill_for(hero, "combat"): hero for hero in reversed(builds)}
    for foe, _ in Counter(room.foe for room in rooms if room.foe).most_common(1):
        for hero in reversed(fencers.values()):
            progressions += duels.style_ranks(spec, hero, foe, within_reach)
    return progressions


def builds(spec: CavesSpec) -> list[Matchup]:
    posing = {name: it for name, it in spec.atlas.rooms.items() if it.foe or spec.checks_in(it)}
    richest = sorted(posing, key=lambda name: -posing[name].treasure)[: duels.MOST_COMPARED]
    if len(spec.heroes) < 2 or len(richest) < 2:
        return []
    shared = spec.model_dump(
        mode="json", include={*UdomSpec.model_fields, "forbid", "first_strike"}
    )
    trials = {
        hero: {name: _one_room(shared, hero, name, posing[name]) for name in richest}
        for hero in spec.heroes
    }
    trial = "Each build enters each room once, unhurt. Getting through pays 1, and dying costs 1."
    yardstick = Yardstick(trial=trial)
    kind, title = "dominant_choice", "Dominant choice"
    return [Matchup(kind, title, "build", trials, yardstick, rival="room")]


def _one_room(shared: dict[str, Any], hero: str, name: str, room: Room) -> dict[str, Any]:
    """With no time for a second check, and no learning."""
    alone = room.model_dump(mode="json") | {"entrance": True, "doors": [], "treasure": 1}
    return shared | {
        "builds": {hero: shared["builds"][hero] | {"points": {}}},
        "heroes": [hero],
        "catalogue": False,
        "weather": {"none": {}},
        "days": 1,
        "time": {"day": 1},
        "learning": {"max_points": 0},
        "reward": {"death": -1},
        "caves": {"the cave": {"rooms": {name: alone}}},
    }
