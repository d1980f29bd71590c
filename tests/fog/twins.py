"""Playing two games that should look alike, for as long as nothing tells them apart."""

import numpy as np

from tests.support.play import legal_action, plain
from udom_env.envs.rendering import rendered
from udom_env.render.moment import moment_of
from udom_env.render.text_maps import TextMaps


def shown(env, output, pictures):
    """All that a player gets: the call's output, the narration, the terminal's map, the frame."""
    *arrays, info = output  # the level's number is for the experimenter, and is not the player's
    sights = [plain([arrays, info | {"level": None}]), env.render()]
    if pictures:
        moment = moment_of(env._batch, env._last_step())
        page = TextMaps(moment.known, growing=True).page(100, moment.board)
        sights += [
            moment,
            list(page),
            rendered("rgb_array", env._batch, env._last_step()).tobytes(),
        ]
    return sights


def play_alike(envs, outputs, is_blind, seed, pictures_every=10):
    """Checks each step after which `is_blind(env)` still holds. Returns how many there were."""
    rng, steps = np.random.default_rng(seed), 0
    while is_blind(envs[0]):
        first, second = (
            shown(env, output, steps % pictures_every == pictures_every // 2)
            for env, output in zip(envs, outputs, strict=True)
        )
        assert first == second
        if any(outputs[0][2:4]):
            break
        action, steps = legal_action(envs[0].action_masks(), rng), steps + 1
        outputs = [env.step(action) for env in envs]
    return steps
