"""What a party knows of a dungeon whose key it has not read."""

from collections.abc import Callable

import numpy as np

from udom_env.api import Array, flags_of
from udom_env.games.meltingmoor.delve.actions import ACTIONS, ENTER
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import CHOOSING


def blind_doors(spec: DelveSpec) -> Callable[[Array, Array, Array], Array]:
    """Any door is as good as another, except one into rooms that the party remembers emptying.

    So is a door to search for or to breach. The party knows its goal only once it has been
    in that room, and from then on does not end the game by mistake.
    """
    count, leads_to = len(spec.rooms), _leads_to(spec)
    keyed = np.array([room.keyed for room in spec.rooms.values()])
    is_goal = np.isin(np.arange(count), list(spec.goals))
    tasks = ACTIONS.numbers(spec, "search {}")  # and the breaches, which follow
    sides = np.array([it.steps[0] for it in (*spec.secrets, *spec.barriers)], int).reshape(-1, 2)

    def alike(states: Array, masks: Array, seen: Array) -> Array:
        seen |= flags_of(states["explored"], count)
        is_choosing = states["scene"]["stage"] == CHOOSING
        seen |= is_goal & ~is_choosing[:, None] & (states["room"][:, None] == np.arange(count))
        rows = np.flatnonzero(is_choosing)
        ahead = ~flags_of(states["explored"][rows], count)
        promising = ahead & (~seen[rows] | (keyed & ~flags_of(states["cleared"][rows], count)))
        leading, known = leads_to(states, rows), -1
        while known < (known := int(promising.sum())):
            promising |= ahead & leading(promising)
        choices = np.zeros(masks.shape, np.bool_)
        choices[rows, tasks.start : tasks.start + len(sides)] = promising[:, sides].any(axis=2)
        promising &= ~(is_goal & seen[rows])
        choices[rows, ENTER : ENTER + count] = promising
        return choices & masks.astype(np.bool_)

    return alike


def _leads_to(spec: DelveSpec) -> Callable[[Array, Array], Callable[[Array], Array]]:
    """For some games: from flags on rooms, to the rooms whose doors could lead into them.

    A door does not if the party lacks its keys, or has searched for it in vain on this trip.
    """
    plan, count, sealed = spec.map, len(spec.rooms), spec.sealed
    ordinary = np.zeros((count, count), np.float32)
    for room, others in enumerate(plan.doors):
        ordinary[room, [other for other in others if (room, other) not in plan.locks]] = 1
    steps = [step for step, lock in plan.locks.items() if lock.opens and step not in sealed]
    starts, ends = np.array(steps, int).reshape(-1, 2).T
    start_of = np.eye(count, dtype=np.float32)[starts]
    hindrances = np.array(
        [[key in plan.locks[step].keys for step in steps] for key in spec.keys]
        + [[step in secret.steps for step in steps] for secret in spec.secrets],
        np.float32,
    ).reshape(len(spec.keys) + len(spec.secrets), len(steps))

    def for_games(states: Array, rows: Array) -> Callable[[Array], Array]:
        if not steps:
            return lambda rooms: rooms @ ordinary > 0
        lacking = ~flags_of(states["keys"][rows], len(spec.keys))
        missed = flags_of(states["missed"][rows], len(spec.secrets))
        passable = np.hstack([lacking, missed]) @ hindrances == 0
        return lambda rooms: rooms @ ordinary + (rooms[:, ends] & passable) @ start_of > 0

    return for_games
