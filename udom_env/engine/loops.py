"""The compiled loops that play a batch of games. Each game gets a copy: see `specialise`."""

from typing import Any

from udom_env.dice.roll import Cup, Dice
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel, rule
from udom_env.engine.mechanics import DICE, OVER, Mechanics
from udom_env.engine.memory import add, blank, clear
from udom_env.engine.records import Array, Vec
from udom_env.engine.seat import PLAYING, TERMINATED, TRUNCATED, Seat

game: Mechanics = globals()["game"]  # put there by `specialise`
CUP = Cup.dtype
TALLY = game.Tally.dtype


@rule
def begin(rules: Any, state: Any, tally: Any, seat: Seat) -> None:
    clear(state)
    clear(tally)
    game.start(rules, state)
    seat.steps = 0
    seat.status = PLAYING


@rule
def play(
    rules: Any, faces: Vec[Face], state: Any, tally: Any, seat: Seat, action: int, legal: bool
) -> float:
    events = blank(TALLY)
    if legal:
        dice = Dice(blank(CUP), faces)
        dice.cup.generator = seat.generator
        events.legal_actions = 1
        game.act(rules, state, dice, events, action)
        while game.turn(state) & DICE:
            game.proceed(rules, state, dice, events)
        seat.generator = dice.cup.generator
    else:
        events.illegal_actions = 1
    add(tally, events)
    seat.steps += 1
    if game.turn(state) == OVER:
        seat.status = TERMINATED
    elif seat.steps >= rules.max_steps:
        seat.status = TRUNCATED
    return game.score(rules, events)


@kernel
def step_games(
    levels: Array,
    faces: Vec[Face],
    states: Array,
    tallies: Array,
    seats: Array,
    masks: Array,
    actions: Array,
    new_masks: Array,
    observations: Array,
    rewards: Array,
) -> bool:
    """Step every game; one that had ended starts anew. The outputs come zeroed.

    With an action outside the space it returns False and changes nothing. Observations are skipped
    where there are no rows for them.
    """
    wrong = False
    for index in range(len(actions)):
        wrong |= (actions[index] < 0) | (actions[index] >= masks.shape[1])
    if wrong:
        return False
    rules = levels[0]
    for index in range(len(states)):
        state, tally, seat, action = states[index], tallies[index], seats[index], actions[index]
        if seat.status == PLAYING:
            legal = masks[index, action] != 0
            rewards[index] = play(rules, faces, state, tally, seat, action, legal)
        else:
            begin(rules, state, tally, seat)
        game.offer(rules, state, new_masks[index])
        if len(observations):
            game.observe(rules, state, observations[index])
    return True


@kernel
def begin_games(levels: Array, states: Array, tallies: Array, seats: Array, rows: Array) -> None:
    for index in rows:
        begin(levels[0], states[index], tallies[index], seats[index])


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
