"""Every outcome of some states' moves, with its exact chance."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from udom_env.compile.intrinsics import blank, clear, copy, dot, same
from udom_env.compile.jit import kernel
from udom_env.compile.records import F64, I16, I32, Array, Record, Vec
from udom_env.core.game import DICE, NO_ACTION, PLAYER
from udom_env.core.mechanics import game, legal_action_mask
from udom_env.core.ruleset import Ruleset
from udom_env.dice.roll import Dice, RngState, next_tape, rewind
from udom_env.dice.tables import Face
from udom_env.errors import TooLargeError
from udom_env.runtime.env_runtime import count_legal

MAX_OUTCOMES = 16_384  # of one state
_EVERY_ACTION = np.zeros((0, 0))


class Outcome(Record):
    chance: F64
    reward: F64
    source: I32  # the row of the state that it follows from
    action: I16  # or NO_ACTION
    turn: I16  # in the state that it leads to


class Listed(NamedTuple):
    """Rows that belong together. They are overwritten by the next buffer."""

    outcomes: Array
    afters: Array
    counter_records: Array


def enumerate_outcomes(
    rules: Ruleset, states: Array, policy: Array | None = None
) -> Iterator[Listed]:
    """Of every legal action, or of each action in proportion to its chance under `policy`."""
    fill, dtypes = rules.compiled(_fill), (Outcome.dtype, states.dtype, rules.mechanics.Counters)
    buffers = [np.empty(MAX_OUTCOMES, dtype) for dtype in dtypes]
    mask, tables = np.zeros(len(rules.action_names), np.int8), rules.tables
    policy = _EVERY_ACTION if policy is None else policy
    first = 0
    while first < len(states):
        done, count = fill(tables.rules, tables.faces, states, policy, first, mask, *buffers)
        if done == first:
            raise TooLargeError(f"one move of {rules.name} has over {MAX_OUTCOMES:,} outcomes")
        first = done
        yield Listed(*(buffer[:count] for buffer in buffers))


@kernel
def _fill(
    all_rules: Array,
    faces: Vec[Face],
    states: Array,
    policy: Array,
    first: int,
    mask: Any,
    outcomes: Vec[Outcome],
    afters: Array,
    counter_records: Array,
) -> tuple[int, int]:
    """List the moves of `states[first:]` until the buffers are full.

    With no rows in `policy`, each legal action is listed. Otherwise each that has a chance there
    is, and its outcomes' chances are multiplied by that. The chance of the masked actions is then
    shared evenly among the legal ones, in a second pass. Returns the next state to list and the
    number of outcomes written.
    """
    rules, dice, events = all_rules[0], Dice(blank(RngState), faces, True), blank(game.Counters)
    params, count = rules.params, 0
    for source in range(first, len(states)):
        state, count_before = states[source], count
        turn = game.turn(params, state)
        choices, stand_in = len(mask) if turn & PLAYER else 0, 0.0
        if choices:
            for action in range(choices):
                mask[action] = 0
            legal_action_mask(params, state, mask)
            legal = count_legal(mask)
            if len(policy):
                for action in range(choices):
                    stand_in += policy[source, action] * (mask[action] == 0)
                stand_in /= legal
        for move in range(NO_ACTION if turn & DICE else 0, choices * (2 if stand_in else 1)):
            stands_in = move >= choices
            action, weight = move - choices * stands_in, 1.0
            if action != NO_ACTION:
                weight = 1.0 if mask[action] else 0.0
                if len(policy):
                    weight *= stand_in if stands_in else policy[source, action]
            first_of_action, more = count, weight > 0
            while more:
                if count == len(outcomes):
                    return source, count_before
                after = afters[count]
                copy(after, state)
                clear(events)
                rewind(dice.rng)
                if action == NO_ACTION:
                    game.chance_step(params, after, dice, events)
                else:
                    events.legal_actions, events.illegal_actions = 1, stands_in
                    game.act(params, after, dice, events, action)
                chance, more = weight * dice.rng.chance, next_tape(dice.rng)
                # Results come in order, so equal outcomes (every rout, say) are neighbours.
                last = count - 1
                repeated = last >= first_of_action and same(after, afters[last])
                if repeated and same(events, counter_records[last]):
                    outcomes[last].chance += chance
                    continue
                outcome = outcomes[count]
                outcome.chance, outcome.reward = chance, dot(events, rules.reward_weights)
                outcome.source, outcome.action, outcome.turn = (
                    source,
                    action,
                    game.turn(params, after),
                )
                copy(counter_records[count], events)
                count += 1
    return len(states), count
