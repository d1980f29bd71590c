"""Players that follow one of a game's scripted styles."""

import numpy as np

from udom_env import Ruleset, View
from udom_env.engine.game import Script
from udom_env.engine.records import Array


def scripts_of(rules: Ruleset) -> dict[str, Script]:
    return dict(rules.game.module("styles").STYLES)


class ScriptedAgent:
    def __init__(self, rules: Ruleset, script: Script, setting: int | None = None) -> None:
        self.setting = script.default(rules.spec) if setting is None else setting
        self.summary = script.summary.format(self.setting)
        self.style = script.build(rules.spec, self.setting)
        self._rules = rules

    def act(self, view: View) -> Array:
        actions, rules = np.zeros(len(view), np.int64), self._rules
        rules.loops.follow_style(rules.tables.rules, self.style, view.states, view.masks, actions)
        return actions
