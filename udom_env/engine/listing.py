"""The compiled loop that lists outcomes. Each game gets a copy: see `specialise`."""

from typing import Any

from udom_env.dice.roll import Cup, Dice, next_tape, rewind
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel
from udom_env.engine.masked import count_legal
from udom_env.engine.mechanics import DICE, NO_ACTION, PLAYER, Mechanics
from udom_env.engine.memory import blank, clear, copy, dot, same
from udom_env.engine.outcome import Outcome
from udom_env.engine.records import Array, Vec

game: Mechanics = globals()["game"]  # put there by `specialise`
CUP = Cup.dtype
TALLY = game.Tally.dtype


@kernel
def list_outcomes(
    levels: Array,
    faces: Vec[Face],
    states: Array,
    policy: Array,
    first: int,
    mask: Any,
    outcomes: Vec[Outcome],
    afters: Array,
    tallies: Array,
) -> tuple[int, int]:
    """List the moves of `states[first:]` until the buffers are full.

    With no rows in `policy`, each legal action is listed. Otherwise each that has a chance there
    is, and its outcomes' chances are multiplied by that. The chance of the masked actions is then
    shared evenly among the legal ones, in a second pass. Returns the next state to list and the
    number of outcomes written.
    """
    rules, dice, events = levels[0], Dice(blank(CUP), faces), blank(TALLY)
    count = 0
    for source in range(first, len(states)):
        state, count_before = states[source], count
        turn = game.turn(state)
        choices, stand_in = len(mask) if turn & PLAYER else 0, 0.0
        if choices:
            for action in range(choices):
                mask[action] = 0
            game.offer(rules, state, mask)
            if len(policy):
                for action in range(choices):
                    stand_in += policy[source, action] * (mask[action] == 0)
                stand_in /= count_legal(mask)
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
                rewind(dice.cup)
                if action == NO_ACTION:
                    game.proceed(rules, after, dice, events)
                else:
                    events.legal_actions, events.illegal_actions = 1, stands_in
                    game.act(rules, after, dice, events, action)
                chance, more = weight * dice.cup.chance, next_tape(dice.cup)
                # Results come in order, so equal outcomes (every rout, say) are neighbours.
                last = count - 1
                repeated = last >= first_of_action and same(after, afters[last])
                if repeated and same(events, tallies[last]):
                    outcomes[last].chance += chance
                    continue
                outcome = outcomes[count]
                outcome.chance, outcome.reward = chance, dot(events, rules.pay)
                outcome.source, outcome.action, outcome.turn = source, action, game.turn(after)
                copy(tallies[count], events)
                count += 1
    return len(states), count
