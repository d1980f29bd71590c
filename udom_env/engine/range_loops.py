"""The loops of `udom_env.engine.loops`, for games that each have their own variant of the rules.

Each game gets a copy: see `specialise`. The first arguments are a `RangeTables`, where all of it
is needed, and `variants` has the row of those tables that each game drew.
"""

from typing import Any

from udom_env.dice.roll import Cup, pick
from udom_env.engine.jit import kernel, rule, specialise
from udom_env.engine.mechanics import Mechanics
from udom_env.engine.memory import blank, clear_rows, copy_rows, unsigned
from udom_env.engine.records import Array
from udom_env.engine.seat import PLAYING, Seat
from udom_env.engine.shares import SHARE, hand_in, take_share, wait_briefly

game: Mechanics = globals()["game"]  # put there by `specialise`
loops = specialise("udom_env.engine.loops", globals()["game"])
CUP = Cup.dtype


@kernel
def step_games(
    levels: Array,
    deals: Array,
    deal_spans: Array,
    faces: Array,
    face_spans: Array,
    rescaling: Array,
    shown: Array,
    variants: Array,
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
    """As `loops.step_games`, whose passes are here made over one game at a time."""
    wrong = False
    for index in range(len(actions)):
        wrong |= unsigned(actions[index]) >= unsigned(masks.shape[1])
    if wrong:
        return -1
    share = take_share(progress)
    while share < len(states):
        end = min(share + SHARE, len(states))
        for index in range(share, end):
            if status[index] != PLAYING:
                variants[index] = _draw(seats[index], len(levels))
            variant, stop = variants[index], index + 1
            rules = levels[variant]
            dealt = deals[deal_spans[variant, 0] : deal_spans[variant, 1]]
            rolled = faces[face_spans[variant, 0] : face_spans[variant, 1]]
            loops.move(
                rules,
                dealt,
                rolled,
                states,
                tallies,
                seats,
                status,
                masks,
                actions,
                counts,
                index,
                stop,
            )
            loops.settle(rules, states, tallies, seats, status, rewards, counts, index, stop, 0)
        clear_rows(masks, share, end)
        for index in range(share, end):
            game.offer(levels[variants[index]], states[index], masks[index])
        if len(observations):
            clear_rows(observations, share, end)
            for index in range(share, end):
                _observe(
                    levels, rescaling, shown, variants[index], states[index], observations[index]
                )
        if len(mask_copies):
            copy_rows(mask_copies, masks, share, end)
        if len(flags):
            loops.flag_endings(status, flags, share, end)
        hand_in(progress, end - share)
        share = take_share(progress)
    return wait_briefly(progress, goal)


@kernel
def begin_games(
    levels: Array,
    deals: Array,
    deal_spans: Array,
    variants: Array,
    states: Array,
    tallies: Array,
    seats: Array,
    rows: Array,
) -> None:
    for index in rows:
        variant = variants[index] = _draw(seats[index], len(levels))
        dealt = deals[deal_spans[variant, 0] : deal_spans[variant, 1]]
        loops.begin(levels[variant], dealt, states[index], tallies[index], seats[index], blank(CUP))


@kernel
def offer_actions(levels: Array, variants: Array, states: Array, masks: Array) -> None:
    for index in range(len(states)):
        game.offer(levels[variants[index]], states[index], masks[index])


@kernel
def observe_states(
    levels: Array,
    rescaling: Array,
    shown: Array,
    variants: Array,
    states: Array,
    observations: Array,
) -> None:
    for index in range(len(states)):
        _observe(levels, rescaling, shown, variants[index], states[index], observations[index])


@rule
def _draw(seat: Seat, count: int) -> int:
    if count == 1:  # so that a lone variant rolls the same dice as its own rules
        return 0
    cup = blank(CUP)
    cup.generator = seat.generator
    variant = pick(cup, count)
    seat.generator = cup.generator
    return variant


@rule
def _observe(
    levels: Array, rescaling: Array, shown: Array, variant: int, state: Any, row: Array
) -> None:
    factors, values = rescaling[variant], shown[variant]
    game.observe(levels[variant], state, row)
    for column in range(len(factors)):
        row[column] *= factors[column]
    for column in range(len(values)):
        row[unsigned(len(factors) + column)] = values[column]
