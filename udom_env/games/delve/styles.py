"""Delve's scripted styles. All follow one route, and differ in nerve and in how they fight."""

import heapq
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from udom_env.dice.exact import Distribution, pools
from udom_env.engine.game import Script
from udom_env.engine.records import Array
from udom_env.games.delve.advice import NOWHERE, Style
from udom_env.games.delve.limits import MAX_MONSTERS, MAX_POWER, MAX_TOUGHNESS
from udom_env.games.delve.parts import Monster, Room
from udom_env.games.delve.schema import DelveSpec

CAUTIOUS_RISK = Fraction(1, 20)
_COST_OF_A_DOOR = 0.01  # in Milton Dice, so that of two safe ways the shorter wins


def reckless(spec: DelveSpec, _: int) -> Array:
    style = _style(spec, lambda blow: 0, lambda blow: 0)
    style["maneuvers"] = False
    return style


def cautious(spec: DelveSpec, _: int) -> Array:
    def needed(blow: Distribution) -> int:
        """The least Morale that this blow routs no more often than the accepted risk."""
        tail, total = 0, blow.total
        for loss, ways in reversed(blow.ways):
            tail += ways
            if tail > CAUTIOUS_RISK * total:
                return loss + 1
        return 0

    return _style(spec, needed, needed)


def threshold(spec: DelveSpec, morale: int) -> Array:
    morale = min(morale, spec.morale_cap + 1)
    return _style(spec, lambda blow: morale if blow.mean else 0, lambda blow: morale)


def _thresholds(spec: DelveSpec) -> list[int]:
    """Every low threshold, and fewer of the high ones, where a point matters less."""
    steps = (round(1.15**step) for step in range(50))
    return sorted({morale for morale in (*range(1, 13), *steps) if morale <= spec.party.morale})


STYLES = {
    "reckless": Script("always attacks and never flees", reckless),
    "cautious": Script("retreats when the next blow has over a 5% chance to rout it", cautious),
    "threshold": Script(
        "retreats below {} Morale",
        threshold,
        settings=_thresholds,
        default=lambda spec: max(1, round(spec.party.morale / 3)),
    ),
}


def vary(spec: DelveSpec, style: Array, generator: np.random.Generator) -> Array:
    """A copy of a style with one small change, for a search over styles."""
    varied = style.copy()
    card, nudge = varied.view(np.recarray)[0], generator.choice([-1, 1])
    goals, nudge = card.goals[: card.goal_count], nudge * max(spec.party.morale // 12, 1)
    kind = generator.choice(
        ["order", "raid", "roam", "face", "maneuver"], p=[0.3, 0.2, 0.1, 0.2, 0.2]
    )
    if kind == "order" and len(goals):
        first, last = np.sort(generator.integers(len(goals), size=2))
        goals[first : last + 1] = np.roll(goals[first : last + 1], generator.integers(len(goals)))
    elif kind == "raid" and len(goals):
        card.to_raid[generator.choice(goals)] += nudge * generator.integers(1, 4)
    elif kind == "roam":
        card.to_roam += nudge
    elif kind == "face":
        card.to_face[generator.integers(spec.most_dice + 1)] += nudge
    elif spec.monsters:
        number = generator.integers(len(spec.monsters))
        monster = list(spec.monsters.values())[number]
        place = number * (MAX_POWER + 1) + generator.integers(monster.power + 2)
        card.maneuver_from[place % len(card.maneuver_from)] = (
            generator.integers(monster.toughness) + 2
        )
        card.maneuvers = True
    return varied


def _style(
    spec: DelveSpec, to_face: Callable[[Distribution], int], to_enter: Callable[[Distribution], int]
) -> Array:
    """A style, from the least Morale with which it risks a blow in a room, and at a door."""
    styles = np.zeros(1, Style.dtype)
    style, blows = styles.view(np.recarray)[0], list(pools(spec.milton_die, spec.most_dice))
    style.to_face[: len(blows)] = [to_face(blow) for blow in blows]
    # Where the party may flee before the first strike, it would flee from these at once.
    shunned = [style.to_face[spec.monsters[name].power] for name in spec.encounters.wanderers]
    ambush = {0: 1 - spec.encounters.chance}
    for name, chance in spec.encounters.wanderers.items():
        for loss, ways in (blow := blows[spec.monsters[name].power]).ways:
            ambush[loss] = ambush.get(loss, Fraction(0)) + chance * ways / blow.total
    style.to_roam = max(to_enter(Distribution.weighted(ambush)), min(shunned, default=0))
    for number, room in enumerate(spec.rooms.values()):
        first = (
            to_enter(blows[spec.monsters[room.monster].power]) if room.monster else style.to_roam
        )
        style.to_raid[number] = max(
            first, style.to_face[room.obstacle.harm if room.obstacle else 0]
        )
    goals, style.way_in[: len(spec.rooms)] = _route(spec)
    style.goal_count, style.goals[: len(goals)] = len(goals), goals
    if spec.trips is None and min(spec.milton_die) and style.to_face.any():
        _shun_the_hopeless(spec, style)
    table = style.maneuver_from.reshape(MAX_MONSTERS, MAX_POWER + 1)
    for row, monster in zip(table, spec.monsters.values(), strict=False):
        powers = range(monster.power + spec.maneuver.max_rise + 1)
        row[: len(powers)] = [_maneuver_from(spec, monster, power) for power in powers]
    style.maneuvers = True
    return styles


def _shun_the_hopeless(spec: DelveSpec, style: Any) -> None:
    """Where every blow hurts, a party could set out and turn back for ever. Rule that out.

    It tries for a goal only with enough full Morale to get there on the luckiest dice.
    """
    rooms = list(spec.rooms.values())
    sure_foes = list(spec.encounters.wanderers) if spec.encounters.chance == 1 else []

    def to_beat(name: str, left: int) -> int:
        monster = spec.monsters[name]
        blow = min(spec.milton_die) * monster.power
        return max(left + blow, int(style.to_face[monster.power])) + blow * (monster.toughness - 1)

    def to_cross(foes: list[str], left: int, at_door: int) -> int:
        return max(min((to_beat(name, left) for name in foes), default=left), int(at_door))

    for goal in style.goals[: style.goal_count]:
        room, before = rooms[goal], style.way_in[goal]
        left = max(int(style.to_face[room.obstacle.harm]) if room.obstacle else 0, 1)
        needed = to_cross([room.monster] if room.monster else sure_foes, left, style.to_raid[goal])
        for_earlier_goals = 0
        while before != NOWHERE:
            needed = to_cross(sure_foes, needed, style.to_roam)
            for_earlier_goals = max(for_earlier_goals, int(style.to_try[before]))
            before = style.way_in[before]
        style.to_try[goal] = min(max(needed, for_earlier_goals), spec.morale_cap + 1)


def _maneuver_from(spec: DelveSpec, monster: Monster, power: int) -> int:
    """The least Toughness at which one maneuver leaves fewer dice to face than attacking does."""
    limits, chance = spec.maneuver, max(spec.pass_chances(monster))
    lower = max(power - limits.weaken, limits.min_power)
    higher = min(power + limits.backfire, monster.power + limits.max_rise)
    saved = power - (chance * lower + (1 - chance) * higher)
    # A maneuver adds one round: toughness * (power - saved) < (toughness - 1) * power.
    return min(int(power / saved), MAX_TOUGHNESS) + 1 if saved > 0 else MAX_TOUGHNESS + 1


def _route(spec: DelveSpec) -> tuple[list[int], list[int]]:
    """The goals, each time the one that pays most for the dice on the way, and the ways in."""
    rooms = list(spec.rooms.values())
    dangers = [_danger(spec, room) for room in rooms]
    way_in = _safest_ways(spec, dangers)

    def way_to(room: int, walked: set[int]) -> list[int]:
        way = []
        while room != NOWHERE and room not in walked:
            way.append(room)
            room = way_in[room]
        return way

    def bargain(way: list[int]) -> float:
        return sum(rooms[room].treasure for room in way) / sum(dangers[room] for room in way)

    goals: list[int] = []
    walked: set[int] = set()
    while ways := [way_to(n, walked) for n in way_in if rooms[n].keyed and n not in walked]:
        best = max(ways, key=bargain)
        goals += [room for room in reversed(best) if rooms[room].keyed]
        walked.update(best)
    return goals, [way_in.get(room, NOWHERE) for room in range(len(rooms))]


def _safest_ways(spec: DelveSpec, dangers: list[float]) -> dict[int, int]:
    way_in: dict[int, int] = {}
    queue = sorted((dangers[room], room, NOWHERE) for room in spec.map.entrances)
    impassable = spec.impassable
    while queue:
        danger, room, before = heapq.heappop(queue)
        if room not in way_in and room not in impassable:
            way_in[room] = before
            for other in spec.map.doors[room]:
                heapq.heappush(queue, (danger + dangers[other], other, room))
    return way_in


def _danger(spec: DelveSpec, room: Room) -> float:
    """The Milton Dice that a party which only attacks expects to face in a room."""
    foes = {room.monster: Fraction(1)} if room.monster else spec.encounters.wanderers
    dice = sum(
        float(chance) * spec.monsters[name].power * spec.monsters[name].toughness
        for name, chance in foes.items()
    )
    if room.obstacle and (chance := max(spec.pass_chances(room.obstacle))):
        dice += float(room.obstacle.harm * (1 - chance) / chance)
    return dice + _COST_OF_A_DOOR
