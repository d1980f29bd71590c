"""Players that follow one of a game's scripted styles."""

from typing import Any

import numpy as np

from udom_env import Ruleset, View
from udom_env.compile.intrinsics import add, assume_no_overlap, blank, clear, clear_rows, dot
from udom_env.compile.jit import kernel
from udom_env.compile.records import Array, Vec
from udom_env.core.game import OVER, Script
from udom_env.core.mechanics import game, legal_action_mask
from udom_env.dice.roll import Dice, RngState
from udom_env.dice.tables import Face
from udom_env.runtime.env_runtime import TERMINATED, TRUNCATED
from udom_env.runtime.loops import play_action


class ScriptedAgent:
    def __init__(self, rules: Ruleset, script: Script, setting: int | None = None) -> None:
        self.setting = script.default(rules.spec) if setting is None else setting
        self.summary = script.summary.format(self.setting)
        self.style = script.build(rules.spec, self.setting)
        self.rules = rules

    def act(self, view: View) -> Array:
        return follow(self.rules, self.style, view)


def follow(rules: Ruleset, style: Array, view: View) -> Array:
    actions = np.zeros(len(view), np.int64)
    rules.compiled(follow_style)(rules.tables.rules, style, view.states, view.masks, actions)
    return actions


def every_script(rules: Ruleset) -> dict[str, ScriptedAgent]:
    """Each style at each setting worth trying, by the name that `--agent` takes."""
    agents = {}
    for name, script in rules.game.scripts.items():
        if script.settings is None:
            agents[name] = ScriptedAgent(rules, script)
        else:
            for setting in script.settings(rules.spec):
                agents[f"{name}:{setting}"] = ScriptedAgent(rules, script, setting)
    return agents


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
    rules, style, dice = all_rules[0], styles[0], Dice(blank(RngState), faces, False)
    events = blank(game.Counters)
    for index in range(len(states)):
        state, counters, runtime = states[index], counter_records[index], runtimes[index]
        dice.rng.generator = runtime.generator
        earned, playing = 0.0, True
        while playing:
            clear_rows(mask, 0, len(mask))
            legal_action_mask(rules.params, state, mask)
            action = game.scripted_action(rules.params, state, style, mask)
            play_action(rules.params, state, dice, events, mask, action)
            runtime.steps += 1
            playing = game.turn(rules.params, state) != OVER and runtime.steps < rules.max_steps
            if pays_each_step or not playing:
                earned += dot(events, rules.reward_weights)
                add(counters, events)
                clear(events)
        returns[index], runtime.generator = earned, dice.rng.generator
        status[index] = TERMINATED if game.turn(rules.params, state) == OVER else TRUNCATED
