"""The questions that Meltingmoor's preview raises, put to one dungeon."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from udom_env.api import Array, Chart, Choice, Contrast, Guide, Panel, Position, Ranking, spaced
from udom_env.games.meltingmoor.delve.actions import ACTIONS, ATTACK, ENTER, RETIRE, RETREAT
from udom_env.games.meltingmoor.delve.design import measures
from udom_env.games.meltingmoor.delve.kit import PC
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import FIGHTING

ActionValues = Callable[[Position], Array]

_MOST_LINES = 16  # rows or columns in a picture
_MOST_MONSTERS = 6
_MORALE_LEFT = "Retreat threshold (mean Morale on turning back)"


def charts(spec: DelveSpec) -> list[Chart]:
    uses = list(ACTIONS.numbers(spec, "use {}"))
    house = list(ACTIONS.numbers(spec, "house"))
    onward = [it for it in range(ATTACK, len(ACTIONS.names(spec))) if it not in (*uses, *house)]
    tricks = {"use a trick": uses} if uses else {}
    if house:
        tricks["house action"] = house
    retreat = Chart(
        "retreat",
        "When should the party retreat?",
        "The best action on the first trip, along the route that an unhurt party would take.",
        across="Next room on the route",
        up="Morale",
        choices={"push on": onward, "retreat": [RETREAT, RETIRE]} | tricks,
        panels=lambda guide: _retreat_panels(spec, guide.action_values),
        rule_of_thumb="threshold",
    )
    maneuver = Chart(
        "maneuver",
        "When does a maneuver beat an attack?",
        "The best action, where and with the Morale that each monster is most often met.",
        across="Toughness left",
        up="Power",
        choices={"attack": [ATTACK], "retreat": [RETREAT], "maneuver": ACTIONS.numbers(spec, "{}")}
        | tricks,
        panels=lambda guide: _maneuver_panels(spec, guide),
    )
    return [retreat] if "maneuver" in spec.forbid else [retreat, maneuver]


def _having_explored(spec: DelveSpec, rooms: Sequence[str]) -> dict[str, Any]:
    """A goal can only have been passed by, or the game would be over."""
    cleared = [name for name in rooms if spec.rooms[name].keyed and not spec.rooms[name].goal]
    feats = sum(spec.rooms[name].feat for name in cleared)
    full = min(spec.starting_morale + feats * spec.advancement.feat, spec.morale_cap)
    return {"explored": list(rooms), "cleared": cleared, "full_morale": full}


def _route(spec: DelveSpec, values: ActionValues) -> dict[str, dict[str, Any]]:
    """The rooms that best play enters in turn if it is never hurt and never misses a check.

    Each comes with the position at its door.
    """
    route: dict[str, dict[str, Any]] = {}
    left, names = {name for name, room in spec.rooms.items() if room.keyed}, spec.map.names
    tasks = [("found", it) for it in spec.secrets] + [("breached", it) for it in spec.barriers]
    done: dict[str, list[str]] = {"found": [], "breached": []}
    first_task, sealed = ACTIONS.numbers(spec, "search {}").start, spec.sealed
    hopeless = [first_task + n for n, (_, it) in enumerate(tasks) if it.steps[0] in sealed]
    while len(route) < _MOST_LINES and left:
        position = _having_explored(spec, list(route)) | done
        worth = values(position).copy()
        worth[:ENTER] = worth[ACTIONS.numbers(spec, "breach {}").stop :] = worth[hopeless] = -np.inf
        if worth[action := int(worth.argmax())] == -np.inf:
            break
        if action >= first_task:
            key, doorway = tasks[action - first_task]
            done = done | {key: [*done[key], doorway.name]}
            continue
        route[names[action - ENTER]] = position
        left.discard(names[action - ENTER])
        if action - ENTER in spec.impassable | spec.goals:
            break
    return route


def _retreat_panels(spec: DelveSpec, values: ActionValues) -> list[Panel]:
    at_doors = _route(spec, values)
    route, stages = list(at_doors), list(at_doors.values())
    morales = spaced(1, stages[-1]["full_morale"], _MOST_LINES)

    def inside(name: str) -> dict[str, Any] | None:
        room, foes = spec.rooms[name], spec.foes_in(spec.rooms[name])
        if room.obstacle and not room.monster:
            return {"phase": "at obstacle", "room": name}
        monster = room.monster[0] if room.monster else max(foes, key=foes.__getitem__, default=None)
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
    tables = [spec.encounters_in(spec.rooms[name]).wanderers for name in route]
    commonest = dict.fromkeys(max(table, key=table.__getitem__) for table in tables if table)
    title = "Inside, against its monster or obstacle" + "".join(f", or {it}" for it in commonest)
    at_the_door = panel("At the door", [{}] * len(route))
    return [at_the_door, panel(title, dangers)] if any(dangers) else [at_the_door]


def _foes(states: Array) -> Array:
    scene = states["scene"]
    return np.where(scene["stage"] == FIGHTING, scene["monster"], -1)


def _maneuver_panels(spec: DelveSpec, guide: Guide) -> list[Panel]:
    met = {position["monster"]: position for position in guide.openings(_foes).values()}
    panels: list[Panel] = []
    by_size = sorted(met.keys() & spec.monsters, key=lambda it: (-spec.monsters[it].toughness, it))
    for name in by_size[:_MOST_MONSTERS]:
        monster, setting = spec.monsters[name], dict(met[name])
        powers = spaced(
            spec.maneuver.min_power, monster.power + spec.maneuver.max_rise, _MOST_LINES
        )
        left = spaced(1, monster.toughness, _MOST_LINES)
        grid = [[setting | {"power": p, "toughness": t} for t in left] for p in powers]
        place = f"in {setting['room']}" if setting["room"] else "between rooms"
        title = f"{name} (starts at Power {monster.power}) {place}, at Morale {setting['morale']}"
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


_NO_MUTATIONS: dict[str, list[str]] = {"party.mutations": []}


def rankings(spec: DelveSpec) -> list[Ranking]:
    if not (spec.party.mutations or spec.party.members):
        return []
    # Nameless PCs are alike, so one of them stands for the rest.
    pcs = spec.pcs[: len(spec.party.members) + 1]
    traits = [_traits(spec, pc, kind) for pc in pcs for kind in ("negative", "positive")]
    ranking = Ranking(
        "party_creation",
        "Is the starting mutation the choice that matters most?",
        "Each option is tried on one PC, in a party that has no other mutation and keeps its other "
        "traits. It adds the best return with it, less the best return with none in its place.",
        [_mutations(spec), *traits],
    )
    return [ranking]


def _mutations(spec: DelveSpec) -> Choice:
    """The first PC has it, whom a rout takes last unless it takes one by lot."""
    return Choice(
        "the mutation",
        _NO_MUTATIONS,
        {name: {"party.mutations": [name]} for name in spec.mutations},
        {name: trick.words for name, trick in spec.mutations.items()},
    )


def _traits(spec: DelveSpec, pc: PC, kind: str) -> Choice:
    key, traits = f"party.members.{pc.name}.{kind}", getattr(spec.kit.traits, kind)
    notes = {}
    for name, trait in traits.items():
        alone = pc._replace(negative=name, positive=None)
        pairs = spec.kit.clashing([alone, *(other for other in spec.pcs if other != pc)])
        rivals = dict.fromkeys(other.name for one, other in pairs if one == alone)
        shifts = [f"{it.title()} {by:+}" for it in APPROACHES if (by := getattr(trait, it))]
        notes[name] = ", ".join([*shifts, *(f"clashes with {rival}" for rival in rivals)])
    options = {name: _NO_MUTATIONS | {key: name} for name in traits}
    return Choice(f"{pc.name}'s {kind} trait", _NO_MUTATIONS | {key: None}, options, notes)
