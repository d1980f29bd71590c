"""Other projects' environments, each with random actions on one core.

They pin other versions of NumPy and Gymnasium, so each runs in a process of its own, under any
interpreter that has it: see the two `requirements-*.txt` files here. That process runs this file,
and plays one round for each line that it reads.
"""

import contextlib
import importlib.metadata
import importlib.util
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from rounds import check_busy, single_round

ENVS = 4_096
# Random actions often walk into a wall, or are otherwise refused.
LEAST_SHARE_OF_CHANGES = 0.1


def batch_round(step, actions, endings_in):
    """For games that restart by themselves. `step` returns what a Gymnasium step returns."""
    previous, changes, endings = step(actions[0])[0].copy(), 0, 0
    for batch in actions:
        outputs = step(batch)
        changes += np.count_nonzero((outputs[0] != previous).reshape(ENVS, -1).any(axis=1))
        endings += endings_in(outputs)
        previous = outputs[0].copy()
    check_busy(actions.size, changes, endings, ENVS, LEAST_SHARE_OF_CHANGES)

    def timed():
        began = time.perf_counter()
        for batch in actions:
            step(batch)
        return actions.size / (time.perf_counter() - began)

    return timed


def random_actions(choices, steps):
    return np.random.default_rng(0).integers(choices, size=(steps, ENVS), dtype=np.int32)


def triple_triad():
    from pufferlib.ocean.tripletriad.tripletriad import TripleTriad

    env = TripleTriad(num_envs=ENVS, report_interval=128)
    env.reset(seed=0)

    def new_games(outputs):
        """It sets no flag when a game runs out of time, but an empty board shows a new one."""
        nonlocal was_empty
        is_empty = ~outputs[0][:, :9].any(axis=1)
        count, was_empty = np.count_nonzero(is_empty & ~was_empty), is_empty
        return count

    was_empty = np.ones(ENVS, np.bool_)
    return batch_round(env.step, random_actions(env.single_action_space.n, 128), new_games)


def taxi():
    import envpool

    env = envpool.make_gymnasium("Taxi-v3", num_envs=ENVS, num_threads=1, seed=0)
    env.reset()
    actions = random_actions(env.action_space.n, 205)  # a game is cut off at 200 steps
    return batch_round(env.step, actions, lambda it: np.count_nonzero(it[2] | it[3]))


def nethack():
    import gymnasium as gym
    import nle  # noqa: F401  (registers the ids)

    env = gym.make("NetHackScore-v0")
    return single_round(env, 6_000, lambda it: it["tty_chars"], LEAST_SHARE_OF_CHANGES)


def minigrid():
    import gymnasium as gym
    import minigrid  # noqa: F401  (registers the ids)

    env = gym.make("MiniGrid-Empty-8x8-v0")
    return single_round(env, 1_500, lambda it: it["image"], LEAST_SHARE_OF_CHANGES)


PEERS = {
    "pufferlib": (f"PufferLib's Triple Triad, {ENVS:,} envs", triple_triad),
    "envpool": (f"EnvPool's Taxi, {ENVS:,} envs, one worker", taxi),
    "nle": ("NetHack, one env", nethack),
    "minigrid": ("MiniGrid's Empty-8x8, one env", minigrid),
}


@contextlib.contextmanager
def peer_round(package, interpreters):
    """The peer's version and round, from the first interpreter that has it; or None."""
    for interpreter in interpreters:
        command = [Path(interpreter).absolute(), Path(__file__).resolve(), package]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        # PufferLib writes into the working folder.
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(command, cwd=folder, **pipes) as process,
        ):

            def timed(process=process):
                print(file=process.stdin, flush=True)
                return float(process.stdout.readline())

            if version := process.stdout.readline().strip():
                yield version, timed
                return
            if process.wait():
                raise RuntimeError(f"{package} failed under {interpreter}")
    yield None


def serve(package):
    if importlib.util.find_spec(package) is None:
        return
    with contextlib.redirect_stdout(sys.stderr):
        timed = PEERS[package][1]()
    print(importlib.metadata.version(package), flush=True)
    for _ in sys.stdin:
        print(timed(), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
