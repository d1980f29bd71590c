"""What the design lab should ask of a campaign."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.api import (
    DEAD_OPTION,
    MAX_REWARD,
    Array,
    Chart,
    Contrast,
    Design,
    Limit,
    Measure,
    Panel,
    Position,
    Restriction,
    Retreat,
    Risk,
    Statistic,
    Transitions,
    dead_option,
    first_times,
)
from udom_env.games.udom.caves import trials
from udom_env.games.udom.caves.rules import WAY_NAMES
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import CHECKS, ENDURE, FIGHT, RUN_PAST, SNEAK, TALK
from udom_env.games.udom.caves.world import WAYS, Tactic
from udom_env.games.udom.hero.schema import forbidding

LIMITS = {
    "fail_farming": Limit(
        ">", 0.05, "Cost of forbidding it", "forbidding pointless checks costs over {}", True
    ),
    "dead_option": DEAD_OPTION,
}
_TACTICS: dict[Tactic, str] = {
    "talk": "talking a way through",
    "sneak": "sneaking through",
    "run past": "running past",
    "endure": "enduring hardship",
    "fight": "picking a fight",
    "train": "buying ranks",
    "buy": "buying gear",
    "harvest": "harvesting goo",
}


def restrictions(spec: CavesSpec) -> list[Restriction]:
    rooms = spec.atlas.rooms.values()
    posed = {way for room in rooms for way in spec.checks_in(room)}
    comes_up = {action: way in posed for action, way in zip(CHECKS, WAYS, strict=True)} | {
        "fight": bool(spec.atlas.foes),
        "train": bool(spec.learning.max_points and (posed or spec.atlas.foes or spec.routes)),
        "buy": bool(spec.home.sells),
        "harvest": bool(spec.routes and spec.slate and spec.journey.tins),
    }
    tactics = [it for it in _TACTICS if comes_up[it] and it not in spec.forbid]
    return [
        _fail_farming(spec),
        *(dead_option(it, _TACTICS[it], forbidding(spec, it)) for it in tactics),
    ]


def _fail_farming(spec: CavesSpec) -> Restriction:
    """Passing a pointless check gains nothing, so all that it is worth comes from failing it."""
    rooms = spec.atlas.rooms.values()
    safe = sum(room.is_safe << number for number, room in enumerate(rooms))
    hoards = sum((room.treasure > 0) << number for number, room in enumerate(rooms))

    def checks(transitions: Transitions) -> Array:
        idle = (safe & (transitions.before.looted | ~hoards)) >> transitions.before.room & 1
        made: Array = idle * transitions.events.checks
        return made[:, None]

    def failures(transitions: Transitions) -> Array:
        failed: Array = checks(transitions) * transitions.events.skill_points[:, None]
        return failed

    return Restriction(
        "fail_farming",
        "Failing on purpose",
        "pointless checks",
        "pointless checks",
        forbidding(spec, "practice"),
        "cost",
        "Failing pays: the hero makes checks that lead nowhere, or worse ones than are on offer, "
        "for the skill points. Forbidding that costs {figure}.",
        shown_by=Measure(("pointless failures",), failures),
        attempts=Measure(("pointless checks",), checks),
    )


_MOST_ROWS = 16


def ways_through(spec: CavesSpec) -> list[Chart]:
    atlas = spec.atlas
    caves = {name: atlas.caves[cave] for name, cave in zip(atlas.rooms, atlas.cave_of, strict=True)}
    rooms = [name for name, it in atlas.rooms.items() if it.foe or spec.checks_in(it)][:_MOST_ROWS]

    def facing(room: str, hero: str) -> Position:
        return {"phase": "facing", "hero": {"build": hero}, "cave": caves[room], "room": room}

    grid = [[facing(room, hero) for hero in spec.heroes] for room in rooms]
    chart = Chart(
        "ways",
        "Which way through each room?",
        "The best way for a new, unhurt hero who faces the room with all the time still left.",
        across="Hero",
        up="Room",
        choices={WAY_NAMES[action]: [action] for action in range(FIGHT + 1)},
        panels=lambda _: [Panel("Each room", spec.heroes, rooms, grid)],
    )
    return [chart] if rooms else []


def resets(measure: Measure) -> Contrast:
    def answer(reset: Mapping[str, Any], kept: Mapping[str, Any]) -> str:
        return (
            f"When rooms reset, the hero brings home {reset['Treasure']:.1f} and dies in "
            f"{reset['Deaths']:.1%} of games. When they stay explored, it is "
            f"{kept['Treasure']:.1f} and {kept['Deaths']:.1%}."
        )

    return Contrast(
        "reset_rooms",
        "What does it cost that rooms reset?",
        {
            "Rooms reset": {"exit.reset_rooms": True},
            "Rooms stay explored": {"exit.reset_rooms": False},
        },
        measure,
        {"Treasure": ("treasure", None), "Deaths": ("deaths", None), "Rooms": ("rooms", None)},
        answer,
    )


_COUNTED = (
    Statistic("treasure", "Treasure brought home", headline=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("lost", "Treasure lost"),
    Statistic("rooms", "Rooms got through"),
    Statistic("journeys", "Journeys"),
    Statistic("sold", "Tins sold"),
    Statistic("skill_points", "Skill points"),
    Statistic("fights", "Fights"),
)
_TAKEN = {
    TALK: Statistic("talks", "Tries at talk"),
    SNEAK: Statistic("sneaks", "Tries at stealth"),
    RUN_PAST: Statistic("runs", "Tries at running past"),
    ENDURE: Statistic("endurings", "Tries at enduring"),
}
STATISTICS = (*_COUNTED, *_TAKEN.values())


def _count(transitions: Transitions) -> Array:
    tries = [(transitions.action == action) * transitions.events.checks for action in _TAKEN]
    return np.column_stack([*(transitions.events[it.key] for it in _COUNTED), *tries])


MEASURE = Measure(tuple(it.key for it in STATISTICS), _count)


def design(spec: CavesSpec) -> Design:
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=LIMITS | trials.LIMITS,
        restrictions=restrictions(spec),
        charts=ways_through(spec),
        contrasts=[resets(MEASURE)],
        risk=Risk("reward.death", -MAX_REWARD, haul="treasure", chance="deaths", count="deaths"),
        visits=_visits(spec),
        progressions=trials.ranks(spec),
        matchups=trials.builds(spec),
        retreat=Retreat("backs out", ("withdraw", "run", "turn back")),
    )


def _visits(spec: CavesSpec) -> Measure:
    rooms, caves = np.arange(len(spec.atlas.rooms)), np.arange(len(spec.caves))

    def reached(transitions: Transitions) -> Array:
        through = transitions.after.explored[:, None] >> rooms & 1 == 1
        return np.hstack([through, transitions.after.cave[:, None] == caves])

    # A room may have the name of a cave.
    names = (*spec.atlas.rooms, *(f"{it} " if it in spec.atlas.rooms else it for it in spec.caves))
    return first_times(names, reached)
