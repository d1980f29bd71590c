"""The compiled loops that play a batch of games. Each game gets a copy: see `specialise`."""

from typing import Any

from udom_env.dice.roll import Cup, Dice, pick
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel, rule
from udom_env.engine.mechanics import DICE, OVER, Mechanics
from udom_env.engine.memory import (
    add,
    blank,
    clear,
    clear_rows,
    copy,
    dot,
    prefetch,
    unsigned,
    word_count,
    words,
)
from udom_env.engine.records import Array, Vec
from udom_env.engine.seat import PLAYING, TERMINATED, TRUNCATED, Seat

game: Mechanics = globals()["game"]  # put there by `specialise`
CUP = Cup.dtype
BLOCK = 32  # games whose outputs are zeroed together, and are then still in the fastest cache
STATE_LINES = 2 if game.State.dtype.itemsize < 1_024 else 12  # of the cache, to fetch ahead


@kernel
def step_games(
    levels: Array,
    deals: Array,
    faces: Vec[Face],
    states: Array,
    tallies: Array,
    seats: Array,
    status: Array,
    masks: Array,
    actions: Array,
    new_masks: Array,
    observations: Array,
    rewards: Array,
    counts: Array,
) -> bool:
    """Step every game; one that had ended starts anew. `counts` gets a copy of the tallies.

    With an action outside the space it returns False and changes nothing. Observations are skipped
    where there are no rows for them.
    """
    wrong = False
    for index in range(len(actions)):
        wrong |= (actions[index] < 0) | (actions[index] >= masks.shape[1])
    if wrong:
        return False
    rules, dice = levels[0], Dice(blank(CUP), faces)
    for first in range(0, len(states), BLOCK):
        stop = min(first + BLOCK, len(states))
        clear_rows(counts, first, stop)  # until its step is over, a row counts that step alone
        clear_rows(new_masks, first, stop)
        if len(observations):
            clear_rows(observations, first, stop)
        for index in range(unsigned(first), unsigned(stop)):
            state, tally, seat, events = states[index], tallies[index], seats[index], counts[index]
            for line in range(3):  # the next block arrives while this one is played
                prefetch(observations, index + BLOCK, line)
            for line in range(2):
                prefetch(counts, index + BLOCK, line)
                prefetch(tallies, index + BLOCK, line)
            for line in range(STATE_LINES):
                prefetch(states, index + BLOCK, line)
            if status[index] != PLAYING:
                begin(rules, deals, state, tally, seat, dice.cup)
                status[index] = PLAYING
            else:
                if masks[index, unsigned(actions[index])]:
                    dice.cup.generator = seat.generator
                    play(rules, state, dice, events, actions[index])
                    seat.generator = dice.cup.generator
                else:
                    events.illegal_actions = 1
                seat.steps += 1
                late = TRUNCATED if seat.steps >= rules.max_steps else PLAYING
                status[index] = TERMINATED if game.turn(state) == OVER else late
            game.offer(rules, state, new_masks[index])
            if len(observations):
                game.observe(rules, state, observations[index])
        # Apart, since a row that was just counted in cannot yet be read as one vector.
        for index in range(unsigned(first), unsigned(stop)):
            tally, events = tallies[index], counts[index]
            rewards[index] = dot(events, rules.pay)
            add(events, tally)
            copy(tally, events)
    return True


@rule
def play(rules: Any, state: Any, dice: Dice, events: Any, action: int) -> None:
    """A legal action, and all that follows until the player moves again."""
    events.legal_actions += 1
    game.act(rules, state, dice, events, action)
    while game.turn(state) & DICE:
        game.proceed(rules, state, dice, events)


@rule
def begin(rules: Any, deals: Array, state: Any, tally: Any, seat: Seat, cup: Cup) -> None:
    clear(state)
    clear(tally)
    if len(deals):
        level = 0
        if len(deals) > 1:  # so that a lone level rolls the same dice as its file
            cup.generator = seat.generator
            level = pick(cup, len(deals))
            seat.generator = cup.generator
        for word in range(deals.shape[1]):
            words(state)[word_count(state) - deals.shape[1] + word] = deals[level, word]
    game.start(rules, state)
    seat.steps = 0


@kernel
def begin_games(
    levels: Array, deals: Array, states: Array, tallies: Array, seats: Array, rows: Array
) -> None:
    for index in rows:
        begin(levels[0], deals, states[index], tallies[index], seats[index], blank(CUP))


@kernel
def offer_actions(levels: Array, states: Array, masks: Array) -> None:
    for index in range(len(states)):
        game.offer(levels[0], states[index], masks[index])


@kernel
def observe_states(levels: Array, states: Array, observations: Array) -> None:
    for index in range(len(states)):
        game.observe(levels[0], states[index], observations[index])


@kernel
def derive_fields(levels: Array, states: Array) -> None:
    for index in range(len(states)):
        game.derive(levels[0], states[index])


@kernel
def read_turns(states: Array, turns: Array) -> None:
    for index in range(len(states)):
        turns[index] = game.turn(states[index])


@kernel
def follow_style(levels: Array, styles: Array, states: Array, masks: Array, actions: Array) -> None:
    for index in range(len(states)):
        actions[index] = game.advise(levels[0], states[index], styles[0], masks[index])


@kernel
def make_move(
    levels: Array, faces: Vec[Face], states: Array, tallies: Array, cups: Array, action: int
) -> int:
    """One move of a step, for narration. Returns whose turn it is then."""
    rules, state, dice = levels[0], states[0], Dice(cups[0], faces)
    if game.turn(state) & DICE:
        game.proceed(rules, state, dice, tallies[0])
    else:
        game.act(rules, state, dice, tallies[0], action)
    return game.turn(state)
