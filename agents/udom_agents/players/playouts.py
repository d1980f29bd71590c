"""Whole games of a scripted style in one call. Each game gets a copy: see `specialise`."""

from udom_env.dice.roll import Cup, Dice
from udom_env.dice.tables import Face
from udom_env.engine.jit import kernel, specialise
from udom_env.engine.mechanics import OVER, Mechanics
from udom_env.engine.memory import (
    assume_no_overlap,
    blank,
    clear_rows,
    copy,
    dot,
    subtract,
)
from udom_env.engine.records import Array, Vec
from udom_env.engine.seat import TERMINATED, TRUNCATED

game: Mechanics = globals()["game"]  # put there by `specialise`
loops = specialise("udom_env.engine.loops", globals()["game"])
CUP, TALLY = Cup.dtype, game.Tally.dtype


@kernel
def play_out(
    levels: Array,
    faces: Vec[Face],
    styles: Array,
    states: Array,
    tallies: Array,
    seats: Array,
    status: Array,
    mask: Array,
    pays_each_step: bool,
    returns: Array,
) -> None:
    """Play each game of a batch to its end, as its steps would. `mask` is one row of scratch.

    Without `pays_each_step` a return is worked out once, from the game's totals.
    """
    assume_no_overlap()
    rules, style, dice = levels[0], styles[0], Dice(blank(CUP), faces)
    paid, events = blank(TALLY), blank(TALLY)
    for index in range(len(states)):
        state, tally, seat = states[index], tallies[index], seats[index]
        dice.cup.generator = seat.generator
        copy(paid, tally)
        earned, playing = 0.0, True
        while playing:
            clear_rows(mask, 0, len(mask))
            game.offer(rules, state, mask)
            action = game.advise(rules, state, style, mask)
            loops.play_action(rules, state, dice, tally, mask, action)
            seat.steps += 1
            playing = game.turn(state) != OVER and seat.steps < rules.max_steps
            if pays_each_step or not playing:
                subtract(events, tally, paid)
                earned += dot(events, rules.pay)
                copy(paid, tally)
        returns[index], seat.generator = earned, dice.cup.generator
        status[index] = TERMINATED if game.turn(state) == OVER else TRUNCATED
