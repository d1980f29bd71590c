"""What must hold in every state of any game, whatever its file."""

import json
import random

import numpy as np

from udom_agents.players.scripted import every_script
from udom_env import load_rules
from udom_env.envs.single import GameEnv
from udom_env.runtime.narration import show_step, situation
from udom_env.solver.keys import Packer


def check_any_game(file, seed, steps=40):
    env = GameEnv(rules=file)
    rules, rng, batch = env.rules, random.Random(seed), env._batch
    assert load_rules(rules.to_dict()) == rules
    scripts, packer = every_script(rules).values(), Packer(rules)
    observation, info = env.reset(seed=seed)
    for _ in range(steps):
        assert env.observation_space.contains(observation)
        before = batch.states.tobytes()
        env.set_state(json.loads(json.dumps(env.get_state())))
        assert batch.states.tobytes() == before
        assert packer.unpack(packer.pack(batch.states)).tobytes() == before
        assert situation(batch).endswith(".")
        board = rules.board(batch.states.view(np.recarray)[0])
        assert all(0 <= gauge.value <= gauge.full for gauge in board.gauges)
        if batch.status[0]:
            observation, info = env.reset()
        advice = [int(script.act(batch.view())[0]) for script in scripts]
        assert info["action_mask"][advice].all()
        action = int(rng.choice([*advice, *info["action_mask"].nonzero()[0]]))
        assert show_step(batch, action)
        observation, _, _, _, info = env.step(action)
