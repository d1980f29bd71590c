"""Things to count in games of Delve. Each holds for whole steps and for their single moves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.api import Array, Measure, Transitions, first_times, flags_of
from udom_env.games.meltingmoor.delve.actions import ENTER
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import CHOOSING

WANDERERS = "random encounters"


def _statistics(transitions: Transitions) -> Array:
    events = transitions.events
    first_death = events.deaths * (transitions.before.dead == 0)
    steps = events.legal_actions
    return np.column_stack([events.pouches, first_death, events.deaths, events.retreats, steps])


def _statistics_of(totals: Mapping[str, Array]) -> Array:
    deaths, steps = totals["deaths"], totals["legal_actions"]
    return np.column_stack([totals["pouches"], deaths > 0, deaths, totals["retreats"], steps])


STATISTICS = Measure(
    ("pouches", "deaths", "dead", "retreats", "steps"), _statistics, of_totals=_statistics_of
)


def _newly(spec: DelveSpec, transitions: Transitions, field: str) -> Array:
    return flags_of(transitions.after[field] & ~transitions.before[field], len(spec.rooms))


def _is_random_fight(spec: DelveSpec, state: Any) -> Array:
    has_own = np.array([bool(room.monster) for room in spec.rooms.values()])
    cleared = flags_of(state.cleared, len(spec.rooms))[np.arange(len(state)), state.room]
    random: Array = (state.scene.toughness > 0) & (cleared | ~has_own[state.room])
    return random | (state.roaming > 0) if spec.roams else random


def rooms_cleared(spec: DelveSpec) -> Measure:
    """Whether each keyed room is cleared in a game."""
    keyed = [number for number, room in enumerate(spec.rooms.values()) if room.keyed]
    names = tuple(spec.map.names[number] for number in keyed)
    times = Measure(names, lambda transitions: _newly(spec, transitions, "cleared")[:, keyed])
    return first_times(names, times.count) if spec.exit.restock else times


def rooms_reached(spec: DelveSpec) -> Measure:
    """Whether the party comes through each room in a game."""
    return first_times(spec.map.names, lambda transitions: _newly(spec, transitions, "explored"))


def payouts(spec: DelveSpec) -> Measure:
    """How often each source of reward pays. Whether one renews is for play to show."""
    reward, rooms = spec.reward, list(spec.rooms.items())
    bounty = {name: it.pouches * reward.pouch + reward.kill for name, it in spec.monsters.items()}
    pays_to_kill = np.array([*(pay > 0 for pay in bounty.values()), False])
    hoards = [
        n for n, (_, room) in enumerate(rooms) if spec.most_pouches_in(room) * reward.pouch > 0
    ]
    lairs = [n for n, (_, room) in enumerate(rooms) if any(bounty[it] > 0 for it in room.monster)]
    foes = np.array([len(rooms[n][1].monster) for n in lairs])
    halls = list(range(len(rooms))) if reward.room > 0 else []
    others = {
        "starting a trip": ("new_trips", reward.trip),
        "house rules": ("windfalls", reward.pouch * ("pouches" in spec.house_rules.effects)),
        "taking a step": ("legal_actions", reward.step),
    }
    counters = {name: counted for name, (counted, pay) in others.items() if pay > 0}

    def count(transitions: Transitions) -> Array:
        before = transitions.before
        paid_kill = (transitions.events.kills > 0) & pays_to_kill[before.scene.monster]
        random = _is_random_fight(spec, before)
        return np.column_stack(
            [
                paid_kill & random,
                _newly(spec, transitions, "cleared")[:, hoards],
                (paid_kill & ~random)[:, None] * (before.room[:, None] == np.array(lairs)) / foes,
                _newly(spec, transitions, "explored")[:, halls],
                *(transitions.events[counted] for counted in counters.values()),
            ]
        )

    names = (
        WANDERERS,
        *(f"the treasure in {rooms[n][0]}" for n in hoards),
        *(f"killing {' and '.join(rooms[n][1].monster)} in {rooms[n][0]}" for n in lairs),
        *(f"exploring {rooms[n][0]}" for n in halls),
        *counters,
    )
    return Measure(names, count)


def rerolls(spec: DelveSpec) -> Measure:
    """Entries to a room whose random encounter the party has fled on the same trip."""

    def count(transitions: Transitions) -> Array:
        fled_from, before = transitions.notes, transitions.before
        enters = (transitions.action >= ENTER) & (transitions.action < ENTER + len(spec.rooms))
        rows = np.flatnonzero((before.scene.stage == CHOOSING) & enters)
        again = np.zeros(len(before), np.bool_)
        again[rows] = fled_from[rows, transitions.action[rows] - ENTER]
        fled_from[rows, transitions.action[rows] - ENTER] = False
        flees = (transitions.events.flights > 0) & _is_random_fight(spec, before)
        rows = np.flatnonzero(flees & (before.roaming == 0) if spec.roams else flees)
        fled_from[rows, before.room[rows]] = True
        fled_from[transitions.events.new_trips > 0] = False
        return again[:, None]

    return Measure((WANDERERS,), count, notes=len(spec.rooms))


def harmless_kills(spec: DelveSpec) -> Measure:
    """Kills of a foe that maneuvers have brought down to Power 0."""
    was_armed = np.array([*(monster.power > 0 for monster in spec.monsters.values()), False])

    def count(transitions: Transitions) -> Array:
        scene = transitions.before.scene
        kills: Array = (
            (transitions.events.kills > 0) & (scene.power == 0) & was_armed[scene.monster]
        )
        return kills[:, None]

    return Measure(("harmless kills",), count)


def _tries_for_power_0(transitions: Transitions) -> Array:
    before, after = transitions.before.scene, transitions.after.scene
    is_last_point = (before.power == 1) & (transitions.events.maneuvers > 0)
    tries: Array = is_last_point | (before.power > 0) & (after.power == 0) & (after.toughness > 0)
    return tries[:, None]


TRIES_FOR_POWER_0 = Measure(("tries for Power 0",), _tries_for_power_0)


def flights_from_wanderers(spec: DelveSpec) -> Measure:
    def count(transitions: Transitions) -> Array:
        flees: Array = (transitions.events.flights > 0) & _is_random_fight(spec, transitions.before)
        return flees[:, None]

    return Measure(("flights from random encounters",), count)


def flights_after_pay(spec: DelveSpec) -> Measure:
    """Retreats from a room straight after a kill there has paid."""

    def count(transitions: Transitions) -> Array:
        events = transitions.events
        flees: Array = transitions.notes & (events.flights > 0)[:, None]
        pay = events.pouches * spec.reward.pouch + spec.reward.kill
        transitions.notes[:, 0] = (events.kills > 0) & (pay > 0)
        return flees

    return Measure(("flights after a paid kill",), count, notes=1)


def trips_home(spec: DelveSpec) -> Measure:
    """Retreats that end a trip with another still to come, and the Morale left at them."""

    def count(transitions: Transitions) -> Array:
        events, before = transitions.events, transitions.before
        ends_trip = events.retreats - events.flights * (spec.retreat.to == "corridor")
        early = ends_trip * ((before.trips_left > 0) | (spec.trips is None))
        return np.column_stack([_statistics(transitions), early, early * before.scene.morale])

    return Measure((*STATISTICS.names, "trips home", "morale left"), count)
