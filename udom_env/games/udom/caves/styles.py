"""Caves' scripted styles. Each suits itself to a file as a person would, by reading its odds."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from udom_env.api import Array, Script
from udom_env.dice.middie import Pool, damage
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.scripts import Card
from udom_env.games.udom.caves.state import CHECKS
from udom_env.games.udom.caves.world import WAYS, Room
from udom_env.games.udom.crossing.scripts import NEVER
from udom_env.games.udom.crossing.styles import be_careful, nudge
from udom_env.games.udom.duel.fight.scripts import FightStyle
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.gear import AVERAGE_POOL, Arms, Foe
from udom_env.games.udom.hero.system import Challenge

_MARGINS = (1, 3, 5)  # of health, to have left after a room
_BAD_LUCK = 2  # times the average that a fight may well cost


class Style(NamedTuple):
    challenge: Challenge  # what it picks a build and tools for
    favour: tuple[int, int, int, int, int] = (0, 0, 0, 0, 15)  # as on the card
    harvests: bool = False


def _card(style: Style, spec: CavesSpec, margin: int) -> Array:
    margin = min(margin, NEVER)
    cards, builds = np.zeros(1, Card.dtype), list(spec.stock.builds.values())
    card, hero = cards.view(np.recarray)[0], max(builds, key=partial(_talent, spec, style))
    health = spec.hp_of(hero) + spec.armor_of(hero).hp
    card.build, card.favour = builds.index(hero), style.favour
    for number, room in enumerate(spec.atlas.rooms.values()):
        fight = _loss_to(spec, hero, spec.foes[room.foe]) if room.foe else 0.0
        loss = _loss_in(spec, hero, room, fight)
        worst = room.harm.most if room.harm else 0
        card.needs[number] = _health(max(loss + margin, worst + 1)) if loss else 0
        card.to_fight[number] = _health(_BAD_LUCK * fight + margin)
    _dare_something(spec, hero, card)
    wanted = _shopping(spec, hero, style)
    card.wants[: len(spec.stock.wares)] = [ware in wanted for ware in spec.stock.wares]
    card.slack, card.rests_at, card.sets_out_with = 2, max(health // 4, 1), health * 2 // 3
    card.banks_at = min(max(spec.atlas.treasure // 8, 1), NEVER)
    card.learns, card.roams = True, style.harvests
    card.fight.reads_the_foe, card.fight.talks_when_shaken = True, style.challenge != "combat"
    card.fight.talks_first = style.challenge == "social"
    card.fight.waits_for_openings = style.challenge in ("combat", "stealth")
    card.fight.runs_below = health * (2 if style.challenge == "stealth" else 1) // 3
    be_careful(spec, card.habits, 0, style.harvests)
    card.habits.flee_hp = 0  # the way back may not be the way home
    return cards


def _dare_something(spec: CavesSpec, hero: Build, card: Any) -> None:
    """Where no treasure is safe to go for, an unhurt hero tries anyway."""
    atlas, rooms = spec.atlas, list(spec.atlas.rooms.values())
    full = [spec.hp_of(hero) + spec.armor_of(hero).hp * bool(room.foe) for room in rooms]
    paths = (path for cave in range(len(atlas.caves)) for path in atlas.paths_from(cave).values())
    hoards = (path for path in paths if rooms[path[-1]].treasure)
    if not any(all(card.needs[room] <= full[room] for room in path) for path in hoards):
        card.needs[: len(rooms)] = np.minimum(card.needs[: len(rooms)], full)


def _talent(spec: CavesSpec, style: Style, hero: Build) -> float:
    if style.challenge != "combat":
        return float(spec.chance(hero, style.challenge, AVERAGE_POOL))
    losses = sum(_loss_to(spec, hero, spec.foes[foe]) for foe in spec.atlas.foes)
    return -losses / (spec.hp_of(hero) + spec.armor_of(hero).hp)


def _health(amount: float) -> int:
    return math.ceil(min(amount, NEVER))


def _loss_in(spec: CavesSpec, hero: Build, room: Room, fight: float) -> float:
    """The health that the safest way through a room costs on average, given what its fight does."""
    pools, harm = spec.checks_in(room), float(room.harm.distribution().mean) if room.harm else 0.0
    losses = [fight] if room.foe and "fight" not in spec.forbid else []
    for (way, challenge), action in zip(WAYS.items(), CHECKS, strict=True):
        allowed = way in pools and action not in spec.forbid
        if allowed and (chance := float(spec.chance(hero, challenge, pools[way]))):
            failures = 1 - chance if room.foe else (1 - chance) / chance
            losses.append(failures * (harm + fight))
    return min(losses, default=NEVER if room.foe or pools else 0)


def _loss_to(spec: CavesSpec, hero: Build, foe: Foe) -> float:
    """In a plain exchange of blows."""
    own, theirs = spec.weapons[hero.weapon], spec.arms_of(foe)

    def harm(attack: Pool, arms: Arms, defense: Pool, guard: int, target: Build | Foe) -> float:
        margins = spec.middie.margins(attack, defense).mapped((arms.hit - guard).__add__)
        critical = None if spec.armor_of(target).hp else arms.critical
        return float(damage(margins, arms.damage, critical, spec.middie.ties, spec.criticals).mean)

    dealt = harm(spec.attack_pool(hero), own, foe.defense, theirs.guard, foe)
    taken = harm(foe.attack, theirs, spec.pool(hero, "combat"), own.guard, hero)
    blows = sum(move in ("attack", "smash") for move in foe.tactic) / len(foe.tactic)
    return (foe.hp + spec.armor_of(foe).hp) / dealt * taken * blows if dealt else NEVER


def _shopping(spec: CavesSpec, hero: Build, style: Style) -> list[str | None]:
    """Every tool, and the weapon and the armor that are best for what the style does."""
    stock, talent = spec.stock, partial(_talent, spec, style)
    fighting = partial(_talent, spec, Style("combat"))
    weapon = max(stock.weapons_of(hero), key=lambda it: fighting(hero.but(weapon=it)))
    clad = [hero.but(armor=it) for it in stock.armors_of(hero)]
    armor = max(clad, key=lambda it: (talent(it), spec.armor_of(it).hp)).armor
    return [weapon, armor, *stock.sold_tools]


def _script(summary: str, style: Style) -> Script:
    return Script(
        f"{summary}; keeps {{}} health in hand",
        partial(_card, style),
        settings=lambda _: _MARGINS,
        default=lambda _: _MARGINS[1],
    )


STYLES = {
    "fighter": _script(
        "fights every foe that it can safely beat", Style("combat", (0, 0, 0, 0, 100))
    ),
    "talker": _script("talks its way through", Style("social", (20, 0, 0, 0, 15))),
    "sneak": _script(
        "slips past foes, and runs from a fight once hurt", Style("stealth", (0, 20, 0, 0, 15))
    ),
    "harvester": _script(
        "takes the likeliest way through, and walks the routes for goo",
        Style("hardship", harvests=True),
    ),
}


def vary(spec: CavesSpec, style: Array, generator: np.random.Generator) -> Array:
    """A copy of a style with one small change, for a search over styles."""
    varied = style.copy()
    card, rooms, wares = varied.view(np.recarray)[0], len(spec.atlas.rooms), len(spec.stock.wares)

    def shift(record: Any, key: Any, *steps: int) -> None:
        record[key] = np.clip(int(record[key]) + generator.choice([-1, 1]) * pick(steps), 0, NEVER)

    def flip(record: Any, key: Any) -> None:
        record[key] = not record[key]

    def pick(options: Any) -> Any:
        return options[generator.integers(len(options))]

    def swap_ware() -> None:
        """Two weapons or two armors would be bought by turns until the purse was empty."""
        ware = pick(spec.stock.wares)
        for rivals in (spec.stock.sold_weapons, spec.stock.sold_armors):
            for rival in set(rivals) - {ware} if ware in rivals else ():
                card.wants[spec.stock.wares.index(rival)] = False
        flip(card.wants, spec.stock.wares.index(ware))

    changes: list[Callable[[], None]] = [
        lambda: shift(card.favour, pick(range(len(card.favour))), 15, 40, 100),
        lambda: shift(card.practice, pick(range(len(card.practice))), 3, 5, 7),
        lambda: shift(card, pick(["slack", "rests_at", "sets_out_with"]), 1, 2, 4),
        lambda: shift(card, "banks_at", 5, 15, 40),
        lambda: flip(card, pick(["learns", "roams"])),
        lambda: flip(card.fight, pick((FightStyle.dtype.names or ())[1:])),
        lambda: shift(card.fight, "runs_below", 2, 5, 12),
        lambda: nudge(spec, card.habits, generator),
    ]
    by_room = [card.needs, card.needs, card.to_fight]
    if rooms:
        changes += [lambda: shift(pick(by_room), pick(range(rooms)), 2, 5, 20)] * 4
    if wares:
        changes.append(swap_ware)
    pick(changes)()
    return varied
