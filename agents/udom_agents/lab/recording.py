"""One game of an agent's, kept as a replay."""

import numpy as np

from udom_agents.players import Agent, AgentError
from udom_env import Ruleset
from udom_env.replay import Replay
from udom_env.runtime.env_runtime import PLAYING


def record(rules: Ruleset, agent: Agent, seed: int, most_steps: int, caption: str = "") -> Replay:
    batch, actions = Replay(rules, seed).start(), list[int]()
    while batch.status[0] == PLAYING and len(actions) < most_steps:
        answer = agent.act(batch.view())
        try:
            batch.step(answer, observe=False)
        except ValueError as error:
            raise AgentError(f"the agent does not fit the rules: {error}") from None
        actions += np.asarray(answer).tolist()
    return Replay(rules, seed, actions, caption=caption)
