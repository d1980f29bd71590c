"""The shipped journey."""

import numpy as np

from udom_agents.lab.play import Effort, SolvedPlay
from udom_env.core.design import Measure
from udom_env.solver import solve


def test_best_play_on_the_fen_road_takes_every_action():
    best = SolvedPlay(solve("fen-road"), Effort(episodes=2_000))
    names = best.rules.action_names
    taken = Measure(names, lambda transitions: transitions.action[:, None] == np.arange(len(names)))
    assert min(figure.value for figure in best.sample.expect(taken).values()) > 0.04
