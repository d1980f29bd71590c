"""Edits that might mend a fault, gentlest first. The lab skips any that is invalid."""

import math
from typing import Any

from udom_env.api import Change, counted
from udom_env.games.meltingmoor.delve.schema import DelveSpec


def against_renewal(spec: DelveSpec) -> list[Change]:
    changes = []
    if spec.exit.restock:
        changes.append(Change("stop restocking cleared rooms", {"exit.restock": False}))
    if purses := [name for name in spec.wanderers if spec.monsters[name].pouches]:
        overrides = {f"monsters.{name}.pouches": 0 for name in purses}
        changes.append(Change("take the pouches off wandering monsters", overrides))
    if spec.retreat.to == "corridor":
        changes.append(_FLEE_OUTSIDE)
    deeds = {"kill": "kills", "room": "exploring", "trip": "new trips", "step": "steps"}
    for key, deed in deeds.items():
        if getattr(spec.reward, key) > 0:
            changes.append(Change(f"stop paying for {deed}", {f"reward.{key}": 0}))
    if len(changes) > 1:
        everything = {key: value for change in changes for key, value in change.overrides.items()}
        changes.append(Change(", and ".join(change.summary for change in changes), everything))
    return changes + _fewer_trips(spec)


_FLEE_OUTSIDE = Change("make every retreat leave the dungeon", {"retreat.to": "outside"})


def dearer_retreat(spec: DelveSpec) -> list[Change]:
    changes = [_FLEE_OUTSIDE] * (spec.retreat.to == "corridor")
    if spec.retreat.before_strike:
        summary = "let monsters strike before the party can retreat"
        changes.append(Change(summary, {"retreat.before_strike": False}))
    return changes


def _fewer_trips(spec: DelveSpec) -> list[Change]:
    counts = [trips for trips in (3, 2, 1) if spec.trips is None or trips < spec.trips]
    return [Change(f"limit the party to {_trips(trips)}", {"trips": trips}) for trips in counts]


def _more_trips(spec: DelveSpec) -> list[Change]:
    counts = [spec.trips + 1] if spec.trips else []
    return [Change(f"allow {_trips(trips)}", {"trips": trips}) for trips in counts]


def _trips(count: int) -> str:
    return "one trip" if count == 1 else f"{count} trips"


def _morale(spec: DelveSpec, *factors: float) -> list[Change]:
    now = spec.party.morale
    amounts = dict.fromkeys(max(round(now * factor), 1) for factor in factors)
    return [
        Change(f"start the party at {morale} Morale", {"party.morale": morale})
        for morale in amounts
        if morale != now
    ]


def _all_monsters(spec: DelveSpec, stat: str, more: int) -> list[Change]:
    monsters = spec.monsters.items()
    overrides = {f"monsters.{name}.{stat}": getattr(it, stat) + more for name, it in monsters}
    return [Change(f"give every monster {more} more {stat.title()}", overrides)] * bool(overrides)


def harsher(spec: DelveSpec) -> list[Change]:
    return [
        *_fewer_trips(spec)[:1],
        *_morale(spec, 3 / 4, 1 / 2),
        *_all_monsters(spec, "power", 1),
        *_all_monsters(spec, "toughness", 2),
        *_fewer_trips(spec)[1:],
        *_morale(spec, 1 / 3, 1 / 5, 1 / 10),
    ]


def kinder(spec: DelveSpec) -> list[Change]:
    costs = [key for key in ("step", "room", "kill") if getattr(spec.reward, key) < 0]
    free = [Change(f"stop charging for each {key}", {f"reward.{key}": 0}) for key in costs]
    if spec.reward.pouch <= 0:
        free.append(Change("pay for pouches", {"reward.pouch": 1}))
    if spec.goals:
        pay = 2 * max(spec.reward.goal, abs(spec.reward.death), 1)
        free.append(Change(f"pay {pay:g} for the goal", {"reward.goal": pay}))
    richer = [
        Change(
            f"multiply all treasure by {factor}",
            {
                f"rooms.{name}.treasure": max(spec.usual_pouches_in(it), 1) * factor
                for name, it in rooms
            },
        )
        for rooms in [[(name, room) for name, room in spec.rooms.items() if room.keyed]]
        for factor in (2, 5)
    ]
    return [*free, *_morale(spec, 1.5, 2), *richer, *_morale(spec, 4, 10)]


def more_choices(spec: DelveSpec) -> list[Change]:
    return [
        Change(f"allow the party to {tactic}", {"forbid": sorted(set(spec.forbid) - {tactic})})
        for tactic in spec.forbid
    ]


def power_floor(spec: DelveSpec) -> Change:
    meek = {f"monsters.{name}.power": 1 for name, it in spec.monsters.items() if not it.power}
    summary = "keep Power from falling below 1" + ", and start no monster at 0" * bool(meek)
    return Change(summary, {"maneuver.min_power": 1} | meek)


def livelier(spec: DelveSpec, tactic: str) -> list[Change]:
    """Edits that could give a tactic a use."""
    if tactic == "leave":
        sooner = _more_trips(spec) if spec.trips == 1 else []
        return sooner + dearer_retreat(spec) + harsher(spec)[:4]
    if tactic == "flee":
        grave = min(2 * spec.reward.death, -5 * abs(spec.reward.pouch))
        return [
            Change(f"make a death cost {-grave:g}", {"reward.death": grave}),
            *harsher(spec)[:5],
        ]
    limits = spec.maneuver
    changes = [
        Change("let Power fall to 0", {"maneuver.min_power": 0}) if limits.min_power else None,
        Change(
            f"let a maneuver take {limits.weaken + 1} Power", {"maneuver.weaken": limits.weaken + 1}
        ),
        *(
            Change(f"lower the check's target to {target}", {"check.target": target})
            for target in (min(spec.check.target - 2, 8), min(spec.check.target - 4, 5))
        ),
    ]
    return [*filter(None, changes), *_all_monsters(spec, "toughness", 3), *_morale(spec, 1 / 2)]


def _ordinary_doors(spec: DelveSpec, name: str) -> dict[str, list[Any]]:
    """Overrides for the rooms that describe a special door to this one, or from it."""
    return {
        f"rooms.{own}.doors": [
            door.to if name in (own, door.to) else door.model_dump(mode="json")
            for door in room.doors
        ]
        for own, room in spec.rooms.items()
        if any(door.is_special and name in (own, door.to) for door in room.doors)
    }


def more_tempting(spec: DelveSpec, name: str) -> list[Change]:
    room, key = spec.rooms[name], f"rooms.{name}"
    hoard = max(map(spec.usual_pouches_in, spec.rooms.values()))
    held = spec.usual_pouches_in(room)
    amounts = sorted({2 * held + 1, max(hoard, 4 * held + 2)})
    changes = [
        Change(f"put {counted(n, 'pouch')} in {name}", {f"{key}.treasure": n}) for n in amounts
    ]
    for foe in dict.fromkeys(room.monster):
        monster, least = spec.monsters[foe], max(spec.maneuver.min_power, 1)
        for share in (2, 100):
            power = min(max(math.ceil(monster.power / share), least), monster.power)
            toughness = math.ceil(monster.toughness / share)
            stats = {"power": power, "toughness": toughness}
            summary = f"cut {foe} to Power {power} and Toughness {toughness}"
            changes.append(Change(summary, {f"monsters.{foe}.{k}": v for k, v in stats.items()}))
    if room.obstacle:
        summary = f"make the obstacle in {name} a plain check with harm 1"
        changes.append(Change(summary, {f"{key}.obstacle": {"harm": 1}}))
    if room.trap:
        changes.append(Change(f"take the trap out of {name}", {f"{key}.trap": None}))
    if opened := _ordinary_doors(spec, name):
        changes.append(Change(f"make every door of {name} an ordinary one", opened))
    if not room.entrance:
        changes.append(Change(f"give {name} an entrance of its own", {f"{key}.entrance": True}))
    return changes + _more_trips(spec) + _morale(spec, 2)
