"""The compiled loops that play a batch of games. Each game gets a copy: see `specialise`."""

from typing import Any

from udom_env.dice.roll import Cup, Dice, pick
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel, rule
from udom_env.engine.masked import draw_legal
from udom_env.engine.mechanics import DICE, OVER, Mechanics
from udom_env.engine.memory import (
    as_record,
    assume_no_overlap,
    blank,
    clear,
    clear_rows,
    copy,
    copy_rows,
    dot,
    prefetch,
    subtract,
    unsigned,
    word_count,
    words,
)
from udom_env.engine.records import Array, Vec
from udom_env.engine.seat import PLAYING, TERMINATED, TRUNCATED, Seat
from udom_env.engine.shares import SHARE, hand_in, take_share, wait_briefly
from udom_env.engine.sorting import BLOCK, Moves, alike, sort_out, take_first

game: Mechanics = globals()["game"]  # put there by `specialise`
CUP, MOVES, TALLY = Cup.dtype, Moves.dtype, game.Tally.dtype
# Cache lines to fetch ahead. Of a middling state a step reads little.
TALLY_LINES = -(-TALLY.itemsize // 64)
STATE_LINES = 3 if game.State.dtype.itemsize < 1_024 else 12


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
    observations: Array,
    rewards: Array,
    counts: Array,
    mask_copies: Array,
    flags: Array,
    progress: Array,
    goal: int,
) -> int:
    """Step every game; one that had ended starts anew. Threads can join in: see `shares`.

    `counts` gets a copy of the tallies. `flags` gets terminated and truncated as its last two rows,
    and True in the rest. It, `mask_copies` and `observations` are skipped where they have no rows.
    Returns how many games are done, or -1, having changed nothing, for an action outside the space.
    """
    wrong = False
    for index in range(len(actions)):
        wrong |= unsigned(actions[index]) >= unsigned(masks.shape[1])
    if wrong:
        return -1
    rules = levels[0]
    share = take_share(progress)
    while share < len(states):
        end, following = min(share + SHARE, len(states)), share
        for first in range(share, end, BLOCK):
            stop = min(first + BLOCK, end)
            move(
                rules,
                deals,
                faces,
                states,
                tallies,
                seats,
                status,
                masks,
                actions,
                counts,
                first,
                stop,
            )
            following = stop if stop < end else take_share(progress)
            ahead = following - first  # the next block arrives during the passes over this one
            settle(rules, states, tallies, seats, status, rewards, counts, first, stop, ahead)
            clear_rows(masks, first, stop)
            _offer(rules, states, masks, first, stop, ahead)
            if len(observations):
                for row in range(first, stop, 8):  # a longer memset takes a slower path
                    clear_rows(observations, row, min(row + 8, stop))
                _observe(rules, states, observations, first, stop, ahead)
        if len(mask_copies):
            copy_rows(mask_copies, masks, share, end)
        if len(flags):
            flag_endings(status, flags, share, end)
        hand_in(progress, end - share)
        share = following
    return wait_briefly(progress, goal)


@rule
def move(
    rules: Any,
    deals: Array,
    faces: Vec[Face],
    states: Array,
    tallies: Array,
    seats: Array,
    status: Array,
    masks: Array,
    actions: Array,
    counts: Array,
    first: int,
    stop: int,
) -> None:
    """Each game's action, and all that follows until its player moves again.

    `counts` gets the tallies as they stood before.
    """
    assume_no_overlap()
    dice, moves = Dice(blank(CUP), faces), blank(MOVES)
    ended, playing = sort_out(moves, status, actions, first, stop)
    while ended:
        index, ended = take_first(ended, first)
        begin(rules, deals, states[index], tallies[index], seats[index], dice.cup)
        clear(as_record(counts[index], TALLY))
    while playing:
        group = alike(moves, playing)
        playing ^= group
        while group:
            index, group = take_first(group, first)
            state, tally, seat = states[index], tallies[index], seats[index]
            copy(as_record(counts[index], TALLY), tally)
            dice.cup.generator = seat.generator
            play_action(rules, state, dice, tally, masks[index], actions[index])
            seat.generator = dice.cup.generator


@rule
def play_action(rules: Any, state: Any, dice: Dice, tally: Any, mask: Array, action: int) -> None:
    if not mask[unsigned(action)]:
        tally.illegal_actions += 1
        action = draw_legal(dice.cup, mask)
    tally.legal_actions += 1
    game.act(rules, state, dice, tally, action)
    while game.turn(state) & DICE:
        game.proceed(rules, state, dice, tally)


@rule
def settle(
    rules: Any,
    states: Array,
    tallies: Array,
    seats: Array,
    status: Array,
    rewards: Array,
    counts: Array,
    first: int,
    stop: int,
    ahead: int,
) -> None:
    """Pay for what the tallies have gained on `counts`, and see which games have ended.

    Apart from `move`, since a tally that was just counted in cannot yet be read as one vector.
    """
    assume_no_overlap()
    events = blank(TALLY)
    for index in range(unsigned(first), unsigned(stop)):
        tally, seat, counted = tallies[index], seats[index], as_record(counts[index], TALLY)
        for line in range(TALLY_LINES):
            prefetch(counts, index + ahead, line)
            prefetch(tallies, index + ahead, line)
        subtract(events, tally, counted)
        rewards[index] = dot(events, rules.pay)
        copy(counted, tally)
        seat.steps += status[index] == PLAYING
        late = TRUNCATED if seat.steps >= rules.max_steps else PLAYING
        status[index] = TERMINATED if game.turn(states[index]) == OVER else late


@rule
def _offer(rules: Any, states: Array, masks: Array, first: int, stop: int, ahead: int) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        for line in range(STATE_LINES):
            prefetch(states, index + ahead, line)
        game.offer(rules, states[index], masks[index])


@rule
def _observe(
    rules: Any, states: Array, observations: Array, first: int, stop: int, ahead: int
) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        for line in range(3):
            prefetch(observations, index + ahead, line)
        game.observe(rules, states[index], observations[index])


@rule
def flag_endings(status: Array, flags: Array, first: int, stop: int) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        flags[-2, index] = status[index] == TERMINATED
        flags[-1, index] = status[index] == TRUNCATED
    for row in range(len(flags) - 2):
        for index in range(unsigned(first), unsigned(stop)):
            flags[unsigned(row), index] = True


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
