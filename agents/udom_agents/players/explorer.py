"""A skilled party that has not read the GM's key."""

import numpy as np

from udom_agents.errors import AgentError
from udom_agents.players.basic import Agent, pick_evenly
from udom_env import Ruleset, View
from udom_env.compile.records import Array


class Explorer:
    """Fights and turns back as its guide does, but where the guide picks a door, picks blind."""

    has_memory = True

    def __init__(self, rules: Ruleset, guide: Agent, seed: int) -> None:
        if rules.hidden:
            raise AgentError(
                f"{rules.name} is under fog, where the scripts and the planner explore blind; "
                "the explorer is for dungeons without it"
            )
        if rules.design.blind_choices is None:
            raise AgentError(f"nothing in {rules.name} is hidden from an explorer")
        self._blind_choices, self._guide = rules.design.blind_choices, guide
        self._generator = np.random.default_rng(seed)
        self._memory = np.zeros((0, len(rules.places)), np.bool_)

    def act(self, view: View) -> Array:
        if (missing := view.games.max() + 1 - len(self._memory)) > 0:
            self._memory = np.pad(self._memory, ((0, missing), (0, 0)))
        memory = self._memory[view.games] & ~view.episode_starts[:, None]
        alike = self._blind_choices(view.states, view.masks, memory)
        self._memory[view.games] = memory
        actions = np.array(self._guide.act(view))
        rows = np.flatnonzero(alike[np.arange(len(view)), actions])
        actions[rows] = pick_evenly(alike[rows], self._generator)
        return actions
