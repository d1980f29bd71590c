"""Players that follow one of a game's scripted styles."""

import numpy as np

from udom_agents.players.playouts import follow_style
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.core.game import Script


def scripts_of(rules: Ruleset) -> dict[str, Script]:
    return dict(rules.game.scripts)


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
    for name, script in scripts_of(rules).items():
        if script.settings is None:
            agents[name] = ScriptedAgent(rules, script)
        else:
            for setting in script.settings(rules.spec):
                agents[f"{name}:{setting}"] = ScriptedAgent(rules, script, setting)
    return agents
