"""The questions that Meltingmoor's preview raises, put to one dungeon."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from udom_env.engine.design import Chart, Contrast, Panel, Position
from udom_env.engine.records import Array
from udom_env.games.delve.design import measures
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import ATTACK, ENTER, FLOW, FOCUS, FORCE, RETIRE, RETREAT, STAND

ActionValues = Callable[[Position], Array]

_MOST_LINES = 16  # rows or columns in a picture
_MOST_MONSTERS = 6
_MORALE_LEFT = "Retreat threshold (mean Morale on turning back)"


def charts(spec: DelveSpec) -> list[Chart]:
    onward = [ATTACK, FORCE, FOCUS, FLOW, STAND, *range(ENTER, ENTER + len(spec.rooms))]
    retreat = Chart(
        "retreat",
        "When should the party retreat?",
        "The best action on the first trip, along the route that an unhurt party would take.",
        across="Next room on the route",
        up="Morale",
        choices={"push on": onward, "retreat": [RETREAT, RETIRE]},
        panels=lambda values: _retreat_panels(spec, values),
        rule_of_thumb="threshold",
    )
    maneuver = Chart(
        "maneuver",
        "When does a maneuver beat an attack?",
        "The best action at starting Morale, in the nearest room where each monster can be met.",
        across="Toughness left",
        up="Power",
        choices={"attack": [ATTACK], "retreat": [RETREAT], "maneuver": [FORCE, FOCUS, FLOW]},
        panels=lambda _: _maneuver_panels(spec),
    )
    return [retreat] if "maneuver" in spec.forbid else [retreat, maneuver]


def _spaced(least: int, most: int) -> list[int]:
    return sorted({round(x) for x in np.linspace(least, most, _MOST_LINES)})


def _having_explored(spec: DelveSpec, rooms: Sequence[str]) -> dict[str, Any]:
    feats = sum(spec.rooms[name].feat for name in rooms)
    full = min(spec.party.morale + feats * spec.advancement.feat, spec.morale_cap)
    cleared = [name for name in rooms if spec.rooms[name].keyed]
    return {"explored": list(rooms), "cleared": cleared, "full_morale": full}


def _route(spec: DelveSpec, values: ActionValues) -> list[str]:
    """The rooms that best play enters in turn, if it is never hurt."""
    route: list[str] = []
    left = {name for name, room in spec.rooms.items() if room.keyed}
    while len(route) < _MOST_LINES and left:
        doors = values(_having_explored(spec, route))[ENTER:]
        if doors.max() == -np.inf:
            break
        route.append(spec.map.names[number := int(doors.argmax())])
        left.discard(route[-1])
        if number in spec.impassable:
            break
    return route


def _retreat_panels(spec: DelveSpec, values: ActionValues) -> list[Panel]:
    route, wanderers = _route(spec, values), spec.encounters.wanderers
    stages = [_having_explored(spec, route[:done]) for done in range(len(route))]
    morales = _spaced(1, stages[-1]["full_morale"])
    commonest = max(wanderers, key=wanderers.__getitem__, default=None)

    def inside(name: str) -> dict[str, Any] | None:
        room = spec.rooms[name]
        if room.obstacle and not room.monster:
            return {"phase": "at obstacle", "room": name}
        monster = room.monster or commonest
        return {"phase": "fighting", "room": name, "monster": monster} if monster else None

    def panel(title: str, settings: Sequence[Position | None]) -> Panel:
        grid = [
            [
                {**stage, **setting, "morale": morale}
                if setting is not None and morale <= stage["full_morale"]
                else None
                for stage, setting in zip(stages, settings, strict=True)
            ]
            for morale in morales
        ]
        return Panel(title, route, [str(morale) for morale in morales], grid)

    dangers = [inside(name) for name in route]
    title = "Inside, against its monster or obstacle" + (f", or {commonest}" if commonest else "")
    return [panel("At the door", [{}] * len(route))] + [panel(title, dangers)] * any(dangers)


def _maneuver_panels(spec: DelveSpec) -> list[Panel]:
    before, names = spec.map.ways_in(spec.impassable), spec.map.names
    homes: dict[str, int] = {}
    for number in before:
        own = spec.rooms[names[number]].monster
        for name in [own] if own else spec.wanderers:
            homes.setdefault(name, number)
    panels: list[Panel] = []
    by_size = sorted(homes, key=lambda name: -spec.monsters[name].toughness)
    for name in by_size[:_MOST_MONSTERS]:
        monster, way, room = spec.monsters[name], [], before[homes[name]]
        while room is not None:
            way.append(names[room])
            room = before[room]
        setting = _having_explored(spec, way) | {"morale": spec.party.morale, "phase": "fighting"}
        setting |= {"room": names[homes[name]], "monster": name}
        powers = _spaced(spec.maneuver.min_power, monster.power + spec.maneuver.max_rise)
        left = _spaced(1, monster.toughness)
        grid = [[setting | {"power": p, "toughness": t} for t in left] for p in powers]
        title = f"{name} (starts at Power {monster.power})"
        panels.append(Panel(title, [str(t) for t in left], [str(p) for p in powers], grid))
    return panels


def reset_contrast(spec: DelveSpec) -> Contrast:
    # Restocking needs resets, so it is off on both sides.
    fresh = {"exit.restock": False}
    return Contrast(
        "reset_rooms",
        "Does resetting rooms on exit press the party to push on?",
        {
            "Rooms reset": fresh | {"exit.reset_rooms": True},
            "Rooms stay explored": fresh | {"exit.reset_rooms": False},
        },
        measures.trips_home(spec),
        {
            _MORALE_LEFT: ("morale left", "trips home"),
            "Trips home to rest": ("trips home", None),
            "PCs dead": ("dead", None),
            "Pouches": ("pouches", None),
        },
        _reset_answer,
    )


def _reset_answer(reset: Mapping[str, Any], kept: Mapping[str, Any]) -> str:
    lower, higher = reset[_MORALE_LEFT], kept[_MORALE_LEFT]
    outcome = (
        f"With resets it loses {reset['PCs dead']:.2f} PCs a game and brings home "
        f"{reset['Pouches']:.1f} pouches; without, it loses {kept['PCs dead']:.2f} and brings home "
        f"{kept['Pouches']:.1f}."
    )
    if lower is None and higher is None:
        return "No. The party never goes home to rest, with resets or without."
    if lower is None or higher is None:
        verdict = "Yes. Only without" if lower is None else "No. Only with"
        return f"{verdict} resets does the party ever go home to rest. {outcome}"
    verdict = "Yes" if lower < higher - 1 else "A little" if lower < higher - 0.1 else "No"
    return (
        f"{verdict}. The party turns back with {lower:.1f} Morale left on average when rooms "
        f"reset, and with {higher:.1f} when they do not. {outcome}"
    )
