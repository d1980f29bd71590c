"""Delve's scripted styles. They differ in nerve and in how they fight.

All follow one route, or under fog explore blind; see `blind.py`.
"""

import functools
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from udom_env.api import Array, Distribution, Script, bits_of, pools
from udom_env.games.meltingmoor.delve.card import Style
from udom_env.games.meltingmoor.delve.parts import Monster
from udom_env.games.meltingmoor.delve.route import (
    NOWHERE,
    Route,
    is_worth_clearing,
    is_worth_killing,
    plan_route,
)
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.limits import MAX_MONSTERS, MAX_POWER, MAX_TOUGHNESS

CAUTIOUS_RISK = Fraction(1, 20)
FEAR_OF_THE_UNSEEN = 2  # the Milton Dice that a style expects of a room under fog


def reckless(spec: DelveSpec, _: int) -> Array:
    style = _style(spec, lambda blow: 0, lambda blow: 0)
    style["maneuvers"] = style["passes_guard"] = style["shuns"] = False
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
    targets, nudge = card.targets[: card.target_count], nudge * max(spec.party.morale // 12, 1)
    kind = generator.choice(
        ["order", "raid", "roam", "face", "maneuver"], p=[0.3, 0.2, 0.1, 0.2, 0.2]
    )
    if spec.kit.tricks and generator.random() < 0.15:
        card.dice_for_a_trick = generator.integers(_worst_fight(spec) + 2)
    elif spec.fog and kind == "order":
        card.to_explore += nudge
    elif spec.fog and kind == "raid" and spec.monsters:
        card.to_meet[generator.integers(len(spec.monsters))] += nudge * generator.integers(1, 4)
    elif kind == "order" and len(targets):
        first, last = np.sort(generator.integers(len(targets), size=2))
        targets[first : last + 1] = np.roll(
            targets[first : last + 1], generator.integers(len(targets))
        )
    elif kind == "raid" and len(targets):
        card.to_raid[generator.choice(targets)] += nudge * generator.integers(1, 4)
    elif kind == "roam":
        card.to_roam += nudge
        card.to_wander += nudge
    elif kind == "face":
        card.to_face[generator.integers(_most_dice(spec) + 1)] += nudge
    elif spec.monsters:
        number = generator.integers(len(spec.monsters))
        monster = list(spec.monsters.values())[number]
        place = number * (MAX_POWER + 1) + generator.integers(monster.power + 2)
        card.maneuver_from[place % len(card.maneuver_from)] = (
            generator.integers(monster.toughness) + 2
        )
        card.maneuvers = True
    return varied


def _most_dice(spec: DelveSpec) -> int:
    """Under fog, by the monsters alone: the harm that unseen rooms can do is not known."""
    powers = (monster.power + spec.maneuver.max_rise for monster in spec.monsters.values())
    return max(powers, default=FEAR_OF_THE_UNSEEN) if spec.fog else spec.most_dice


def _style(
    spec: DelveSpec, to_face: Callable[[Distribution], int], to_enter: Callable[[Distribution], int]
) -> Array:
    """A style, from the least Morale with which it risks a blow in a room, and at a door."""
    styles = np.zeros(1, Style.dtype)
    most_dice = max(spec.most_dice, FEAR_OF_THE_UNSEEN * spec.fog)
    style, blows = styles.view(np.recarray)[0], list(pools(spec.milton_die, most_dice))
    style.to_face[: len(blows)] = [to_face(blow) for blow in blows]

    @functools.cache  # most rooms share their encounters
    def to_roam(*foes: tuple[str, Fraction]) -> int:
        powers = [(chance, spec.monsters[name].power) for name, chance in foes]
        # Where the party may flee before the first strike, it would flee from these at once.
        shunned = min((int(style.to_face[power]) for _, power in powers), default=0)
        return max(to_enter(_mixed([(chance, blows[power]) for chance, power in powers])), shunned)

    if spec.fog:
        style.to_wander = to_roam(*spec.encounters.wanderers.items())
        style.to_explore = max(to_enter(blows[FEAR_OF_THE_UNSEEN]), style.to_wander)
        style.to_meet[: len(spec.monsters)] = [
            max(to_enter(blows[it.power]), style.to_face[it.power]) for it in spec.monsters.values()
        ]
    for number, room in enumerate(spec.rooms.values()):
        first = style.to_roam[number] = to_roam(*spec.encounters_in(room).wanderers.items())
        if room.monster:
            first = to_enter(blows[spec.monsters[room.monster[0]].power])
            style.passes_guard[number] = not (spec.fog or is_worth_clearing(spec, room))
        style.to_raid[number] = max(
            first, style.to_face[room.obstacle.harm if room.obstacle else 0]
        )
        if room.trap:
            risk = 1 - spec.best_chance(room.trap), blows[room.trap.harm]
            style.to_spring[number] = to_enter(_mixed([risk]))
    style.shuns[: len(spec.monsters)] = [not is_worth_killing(spec, it) for it in spec.monsters]
    route = plan_route(spec)
    _set_route(spec, style, route)
    if spec.trips is None and min(spec.milton_die) and style.to_face.any():
        _shun_the_hopeless(spec, style, route)
    table = style.maneuver_from.reshape(MAX_MONSTERS, MAX_POWER + 1)
    for row, monster in zip(table, spec.monsters.values(), strict=False):
        powers = range(monster.power + spec.maneuver.max_rise + 1)
        row[: len(powers)] = [_maneuver_from(spec, monster, power) for power in powers]
    style.maneuvers = True
    style.dice_for_a_trick = _worst_fight(spec) // 2
    return styles


def _worst_fight(spec: DelveSpec) -> int:
    """In Milton Dice after the first blow, for a party that only attacks."""
    return max((it.power * (it.toughness - 1) for it in spec.monsters.values()), default=0)


def _mixed(risks: list[tuple[Fraction, Distribution]]) -> Distribution:
    """The loss from blows that each come with their chance, and never two together."""
    losses = {0: Fraction(1) - sum(chance for chance, _ in risks)}
    for chance, blow in risks:
        for loss, ways in blow.ways:
            losses[loss] = losses.get(loss, Fraction(0)) + chance * ways / blow.total
    return Distribution.weighted(losses)


def _set_route(spec: DelveSpec, style: Any, route: Route) -> None:
    style.target_count, style.targets[: len(route.targets)] = len(route.targets), route.targets
    ways, secrets = np.asarray(style.ways), [doorway.name for doorway in spec.secrets]
    for room, (before, number, _) in route.ways.items():
        if before != NOWHERE:
            ways[room] = ways[before]
        way = ways[room]
        way["rooms"] |= bits_of([room])
        way["length"], way["before"], way["doorway"] = way["length"] + 1, before, number
        if number != NOWHERE:
            name, _, _, door, _ = spec.doorways[number]
            way["keys"] |= bits_of(map(spec.keys.index, door.key))
            way["secrets"] |= bits_of([secrets.index(name)] if door.secret else [])


def _shun_the_hopeless(spec: DelveSpec, style: Any, route: Route) -> None:
    """Where every blow hurts, a party could set out and turn back for ever. Rule that out.

    It tries for a target only with enough full Morale to get there on the luckiest dice.
    """
    rooms, to_face, to_try = list(spec.rooms.values()), style.to_face.tolist(), style.to_try
    to_raid, to_roam, to_spring = (style[f"to_{it}"].tolist() for it in ("raid", "roam", "spring"))
    tables = [spec.encounters_in(room) for room in rooms]

    def to_beat(name: str, left: int) -> int:
        monster = spec.monsters[name]
        blow = min(spec.milton_die) * monster.power
        return max(left + blow, int(to_face[monster.power])) + blow * (monster.toughness - 1)

    def to_cross(number: int, left: int, stocked: bool) -> int:
        room, doorway = rooms[number], route.ways[number].doorway
        foes = list(tables[number].wanderers) if tables[number].chance == 1 else []
        if stocked:
            left = max(left, to_face[room.obstacle.harm] if room.obstacle else 0)
            foes = room.monster[:1] or foes
        barrier = spec.doorways[doorway].door.obstacle if doorway != NOWHERE else None
        return max(
            min((to_beat(name, left) for name in foes), default=left),
            int((to_raid if stocked else to_roam)[number]),
            int(to_spring[number]),
            int(to_face[barrier.harm]) if barrier else 0,
        )

    for target in route.targets:
        needed, for_earlier_targets = to_cross(target, 1, stocked=True), 0
        before = route.ways[target].before
        while before != NOWHERE:
            needed = to_cross(before, needed, stocked=not is_worth_clearing(spec, rooms[before]))
            for_earlier_targets = max(for_earlier_targets, int(to_try[before]))
            before = route.ways[before].before
        to_try[target] = min(max(needed, for_earlier_targets), spec.morale_cap + 1)


def _maneuver_from(spec: DelveSpec, monster: Monster, power: int) -> int:
    """The least Toughness at which one maneuver leaves fewer dice to face than attacking does."""
    limits, chance = spec.maneuver, spec.best_chance(monster)
    lower = max(power - limits.weaken, limits.min_power)
    higher = min(power + limits.backfire, monster.power + limits.max_rise)
    saved = power - (chance * lower + (1 - chance) * higher)
    # A maneuver adds one round: toughness * (power - saved) < (toughness - 1) * power.
    return min(int(power / saved), MAX_TOUGHNESS) + 1 if saved > 0 else MAX_TOUGHNESS + 1
