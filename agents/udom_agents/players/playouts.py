"""Scripted styles in compiled code: one action, or whole games in one call."""

from typing import Any

from udom_env.compile.intrinsics import assume_no_overlap, blank, clear_rows, copy, dot, subtract
from udom_env.compile.jit import kernel
from udom_env.compile.records import Array, Vec
from udom_env.core.game import OVER
from udom_env.core.mechanics import game, legal_action_mask
from udom_env.dice.roll import Dice, RngState
from udom_env.dice.tables import Face
from udom_env.runtime.env_runtime import TERMINATED, TRUNCATED
from udom_env.runtime.loops import play_action


@kernel
def follow_style(all_rules: Array, styles: Array, states: Array, masks: Array, out: Array) -> None:
    for index in range(len(states)):
        out[index] = game.scripted_action(
            all_rules[0].params, states[index], styles[0], masks[index]
        )


@kernel
def play_out(
    all_rules: Array,
    faces: Vec[Face],
    styles: Array,
    states: Array,
    counter_records: Array,
    runtimes: Array,
    status: Array,
    mask: Any,
    pays_each_step: bool,
    returns: Array,
) -> None:
    """Play each game of a batch to its end, as its steps would. `mask` is one row of scratch.

    Without `pays_each_step` a return is worked out once, from the game's totals.
    """
    assume_no_overlap()
    rules, style, dice = all_rules[0], styles[0], Dice(blank(RngState), faces)
    paid, events = blank(game.Counters), blank(game.Counters)
    for index in range(len(states)):
        state, counters, runtime = states[index], counter_records[index], runtimes[index]
        dice.rng.generator = runtime.generator
        copy(paid, counters)
        earned, playing = 0.0, True
        while playing:
            clear_rows(mask, 0, len(mask))
            legal_action_mask(rules.params, state, mask)
            action = game.scripted_action(rules.params, state, style, mask)
            play_action(rules.params, state, dice, counters, mask, action)
            runtime.steps += 1
            playing = game.turn(rules.params, state) != OVER and runtime.steps < rules.max_steps
            if pays_each_step or not playing:
                subtract(events, counters, paid)
                earned += dot(events, rules.reward_weights)
                copy(paid, counters)
        returns[index], runtime.generator = earned, dice.rng.generator
        status[index] = TERMINATED if game.turn(rules.params, state) == OVER else TRUNCATED
