"""The compiled loop that lists outcomes. Each game gets a copy: see `specialise`."""

from typing import Any

from udom_env.dice.roll import Cup, Dice, next_tape, rewind
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel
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

    With no rows in `policy`, each legal action is listed. Otherwise each action that has a chance
    there is, and its outcomes' chances are multiplied by that. Returns the next state to list and
    the number of outcomes written.
    """
    rules, dice, events = levels[0], Dice(blank(CUP), faces), blank(TALLY)
    count = 0
    for source in range(first, len(states)):
        state, count_before = states[source], count
        turn = game.turn(state)
        if turn & PLAYER:
            for action in range(len(mask)):
                mask[action] = 0
            game.offer(rules, state, mask)
        for action in range(NO_ACTION if turn & DICE else 0, len(mask) if turn & PLAYER else 0):
            weight = 1.0
            if action != NO_ACTION:
                weight = policy[source, action] if len(policy) else mask[action]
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
                elif mask[action]:
                    events.legal_actions = 1
                    game.act(rules, after, dice, events, action)
                else:
                    events.illegal_actions = 1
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
