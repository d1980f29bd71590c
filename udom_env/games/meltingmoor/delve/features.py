"""Delve's observation: the whole state, but for what fog hides."""

from collections.abc import Callable

import numpy as np

from udom_env.api import Each, Features, Group, MultiHot, OneHot, Scalar, either, rule, shown
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.size import most_carried
from udom_env.games.meltingmoor.delve.state import (
    CHOOSING,
    DOORS,
    ENDED,
    EXTENDED,
    HOUSE,
    MUTANTS,
    PHASES,
    Params,
    State,
)
from udom_env.games.meltingmoor.limits import MAX_FOES, MAX_POWER, MAX_TOUGHNESS


def _unless_foggy(known: str, under_fog: int) -> Callable[[DelveSpec], int]:
    """Under fog, a scale or a bound must say nothing of the dungeon."""
    return lambda spec: under_fog if spec.fog else getattr(spec, known)


@rule
def _full_morale(params: Params, state: State) -> int:
    if MUTANTS:
        return state.full_morale - state.scene.drained
    return state.full_morale


@rule
def _is_playing(params: Params, state: State) -> bool:
    return state.scene.stage != ENDED


@rule
def _phase(params: Params, state: State) -> int:
    return either(_is_playing(params, state), state.scene.stage, CHOOSING)  # never a branch


@rule
def _is_in_a_room(params: Params, state: State) -> bool:
    if HOUSE and state.roaming:
        return False
    return _is_playing(params, state) & (state.scene.stage != CHOOSING)


# These name no monster and no room.
PARTY_FEATURES = (
    OneHot("{}", PHASES, _phase, _is_playing),
    shown(State, "scene.morale"),
    Scalar("full morale", _full_morale, "morale_cap"),
    shown(State, "trips_left"),
    Scalar("alive", lambda params, state: np.int32(params.party_size - state.dead), "party.size"),
    Scalar(
        "power",
        "scene.power",
        _unless_foggy("highest_power", 4),
        _unless_foggy("highest_power", MAX_POWER),
    ),
    Scalar(
        "toughness",
        "scene.toughness",
        _unless_foggy("highest_toughness", 8),
        _unless_foggy("highest_toughness", MAX_TOUGHNESS),
    ),
    Scalar(
        "carried",
        lambda params, state: state.carried + state.scene.spoils,
        _unless_foggy("treasure", 16),
        lambda spec: 2**51 if spec.fog else max(most_carried(spec), spec.treasure),
    ),
)
SNEAKING_FEATURES = shown(State, "scene.unseen"), Scalar("guarded", "scene.guarded")

_DOORS = (
    shown(State, "found"),
    shown(State, "missed"),
    OneHot("breaching: {}", "barrier_names", lambda params, state: state.breaching - 1),
    shown(State, "breached"),
)
_TRAPS = (
    shown(State, "seen"),
    # Under fog a seen room's trap is sprung, and a feature for each would say where they are.
    MultiHot("sprung: {}", lambda spec: () if spec.fog else spec.trapped, "sprung"),
)
_MUTANTS = (
    Each(
        lambda spec: (pc.name for pc in spec.pcs),
        [Scalar("alive: {}", lambda params, state, pc: state.scene.party.members[pc].alive)],
    ),
    Each(
        "kit.tricks",
        [
            Scalar(
                "uses: {}",
                "scene.party.uses",
                lambda spec, name: spec.kit.most_uses[name],
            )
        ],
    ),
    Group([shown(State, "scene.blunted")], present=lambda spec: spec.kit.can("blunt")),
    Group([shown(State, "tunnel")], present=lambda spec: spec.kit.can("tunnel")),
    Group([shown(State, "scene.guarded")], present=lambda it: it.has_guards and not it.can_sneak),
)
HOUSE_FEATURES = Group(
    [
        Each(
            "house_rules.counters",
            [
                Scalar(
                    "counter: {}",
                    "scene.counters",
                    lambda spec, name: spec.house_rules.counters[name].max,
                )
            ],
        ),
        Group(
            [Scalar("blunted", "scene.blunted", _unless_foggy("highest_power", 4), MAX_POWER)],
            present=lambda spec: "blunt" in spec.house_rules.effects and not spec.kit.can("blunt"),
        ),
        Group([Scalar("in no room", "roaming")], present="roams"),
        Group(
            [
                Scalar(
                    "monsters waiting",
                    lambda params, it: params.lineups[it.scene.lineup].left,
                    4,
                    MAX_FOES,
                )
            ],
            present="waiting_count",
        ),
    ],
    only=HOUSE,
)

FEATURES = Features(
    *PARTY_FEATURES,
    OneHot(
        "monster: {}", "monsters", "scene.monster", lambda params, state: state.scene.toughness > 0
    ),
    OneHot("in: {}", "rooms", "room", _is_in_a_room),
    shown(State, "explored"),
    shown(State, "cleared"),
    Group(SNEAKING_FEATURES, present="can_sneak", only=EXTENDED),
    Group(_DOORS, only=DOORS),
    Group(_TRAPS, only=EXTENDED),
    Group(_MUTANTS, only=MUTANTS),
    HOUSE_FEATURES,
)
