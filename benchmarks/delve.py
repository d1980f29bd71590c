"""udom/Delve-v0 against CartPole and the machine's limits, and against other projects.

Each ratio is the median over alternating rounds: see rounds.py. Run it on an idle machine.
"""

import argparse
import contextlib
import functools
import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

import gymnasium as gym
import numpy as np
from env_speed import agent_round, cartpole_round, random_round
from peers import PEERS, peer_round
from rounds import Speeds, single_round
from scaling import bytes_a_game

from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.players.basic import pick_evenly
from udom_env.runtime.batch import game_seeds

ENV_ID, SCRIPT = "udom/Delve-v0", "cautious"
ENVS, FEW, THREADED = 4_096, 256, 16_384
# It changes no roll, but compiles the rules for traps, locks and secret doors.
WITH_DOORS = {"rooms.gate.encounters.chance": "1/3"}
FIRST_STEP = f"""
import time, gymnasium as gym, udom_env
envs = gym.make_vec("{ENV_ID}", {ENVS})
envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(axis=1))
print(time.time())
"""


def show(measure, figure, unit, detail=""):
    print(f"{measure:56}{figure:9,.2f} {unit:6}{detail}", flush=True)


def compare(measure, speeds, name, other):
    detail = f"{speeds.of(name):,.0f} against {speeds.of(other):,.0f} a second"
    show(measure, speeds.ratio(name, other), "x", detail)


def script_round(rules):
    agent, seeds = make_agent(SCRIPT, rules), game_seeds(0, 30_000)
    if np.ptp(simulate(rules, agent, seeds).returns) == 0:
        raise RuntimeError("idle: every game earns the same")

    def timed():
        began = time.perf_counter()
        games = simulate(rules, agent, seeds)
        return games.steps.sum() / (time.perf_counter() - began)

    return timed


def copy_round(*arrays):
    """Rows a second, when nothing is done but to copy these."""
    pairs = [(array.copy(), array.copy()) for array in arrays]

    def timed():
        began = time.perf_counter()
        for _ in range(300):
            for target, source in pairs:
                np.copyto(target, source)
        return 300 * len(arrays[0]) / (time.perf_counter() - began)

    return timed


def one_core(count):
    env = gym.make_vec(ENV_ID, ENVS)
    observations, *_, info = env.step(env.reset(seed=0)[1]["action_mask"].argmax(axis=1))
    output_bytes = observations.nbytes + ENVS * (8 + 2) + sum(it.nbytes for it in info.values())
    rounds = {
        "CartPole": cartpole_round(ENVS),
        "random": random_round(env),
        "reusing": random_round(gym.make_vec(ENV_ID, ENVS, copy=False)),
        "doors": random_round(gym.make_vec(ENV_ID, ENVS, overrides=WITH_DOORS)),
        "scripted": agent_round(env, SCRIPT),
        "compiled": script_round(env.rules),
        "many": random_round(gym.make_vec(ENV_ID, 10 * ENVS), 50),
        "copy": copy_round(observations),
        "copy all": copy_round(np.ones((ENVS, output_bytes // ENVS), np.int8)),
    }
    speeds = Speeds(rounds, count)
    compare(f"{ENVS:,} envs / native vector CartPole", speeds, "random", "CartPole")
    compare(f"  with the actions of `{SCRIPT}`, not random ones", speeds, "scripted", "CartPole")
    compare("  with copy=False", speeds, "reusing", "CartPole")
    compare("the same dungeon under the rules for doors / without", speeds, "doors", "random")
    compare(f"{ENVS:,} envs / copying the observations, the ceiling", speeds, "random", "copy")
    compare(
        f"  / copying all {output_bytes // ENVS} bytes of outputs", speeds, "random", "copy all"
    )
    compare(f"`{SCRIPT}` in compiled code / {ENVS:,} envs", speeds, "compiled", "random")
    compare(f"cost of a step at {10 * ENVS:,} envs / at {ENVS:,}", speeds, "random", "many")


def small_batches(count):
    rounds = {
        "CartPole": cartpole_round(FEW),
        "ours": random_round(gym.make_vec(ENV_ID, FEW)),
        "one CartPole": single_round(gym.make("CartPole-v1"), 3_000),
        "one": single_round(gym.make(ENV_ID), 3_000),
    }
    speeds = Speeds(rounds, count)
    compare(f"{FEW} envs / native vector CartPole", speeds, "ours", "CartPole")
    compare("one env / single CartPole, with resets", speeds, "one", "one CartPole")


def digest_of(env):
    digest, generator = hashlib.sha256(), np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(30):
        *arrays, info = env.step(pick_evenly(info["action_mask"], generator))
        for array in (*arrays, *info.values()):
            digest.update(array.tobytes())
    return digest.digest()


@functools.cache
def own_round():
    return random_round(gym.make_vec(ENV_ID, THREADED), 100)


def play_own_round():
    return own_round()()


def two_threads(count):
    envs = {threads: gym.make_vec(ENV_ID, THREADED, num_threads=threads) for threads in (1, 2)}
    if digest_of(envs[1]) != digest_of(envs[2]):
        raise RuntimeError("two threads give other results than one")
    rounds = {threads: random_round(env, 100) for threads, env in envs.items()}
    with ProcessPoolExecutor(1) as first, ProcessPoolExecutor(1) as second:

        def apart():
            jobs = [pool.submit(play_own_round) for pool in (first, second)]
            return sum(job.result() for job in jobs)

        apart()  # each records its actions
        speeds = Speeds(rounds | {"apart": apart}, count)
    compare(f"two threads / one, {THREADED:,} envs, same results", speeds, 2, 1)
    compare("  / two processes that share nothing, the ceiling", speeds, 2, "apart")
    envs[2].close()


def memory(_):
    show(f"memory for each of {ENVS:,} envs", bytes_a_game(ENVS), "bytes")


def start_up(_):
    def seconds(cache):
        """With Python's own start, but not its exit."""
        began, environment = time.time(), os.environ | {"UDOM_CACHE_DIR": cache}
        stepped = subprocess.check_output([sys.executable, "-c", FIRST_STEP], env=environment)
        return float(stepped) - began

    with tempfile.TemporaryDirectory() as cache:
        cold = seconds(cache)
        warm = statistics.median(seconds(cache) for _ in range(7))
    show("new process to first step, warm cache", warm, "s")
    show("new process to first step, cold cache", cold, "s")


def against_peers(interpreters, count):
    rounds = {
        "batch": random_round(gym.make_vec(ENV_ID, ENVS)),
        "one": single_round(gym.make(ENV_ID), 10_000),
    }
    with contextlib.ExitStack() as processes:
        found = {name: processes.enter_context(peer_round(name, interpreters)) for name in PEERS}
        rounds |= {name: peer[1] for name, peer in found.items() if peer}
        speeds = Speeds(rounds, count)
    for name, peer in found.items():
        title = PEERS[name][0]
        if peer is None:
            print(f"{title}: skipped, as {name} is not installed (see peers.py)")
        else:
            ours = "one" if title.endswith("one env") else "batch"
            compare(f"ours / {title} ({peer[0]})", speeds, ours, name)


PARTS = {part.__name__: part for part in (one_core, small_batches, two_threads, memory, start_up)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "peers"], default=[*PARTS, "peers"])
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--peers", nargs="+", default=[sys.executable], metavar="PYTHON")
    options = parser.parse_args()
    print(f"{ENV_ID}, random legal actions, medians of {options.rounds} alternating rounds")
    for name in options.only:
        if name == "peers":
            against_peers(options.peers, options.rounds)
        else:
            PARTS[name](options.rounds)


if __name__ == "__main__":
    main()
