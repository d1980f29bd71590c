"""Timing environments fairly. It needs only NumPy, so that a peer's own interpreter can use it.

Each environment first plays, to record its actions and to check that it is not idle. The timed
rounds replay those from the same seed, so that only the environment is timed. A round is a function
that returns steps a second.
"""

import statistics
import time

import numpy as np


def check_busy(steps, changes, endings, games, least_share=0.5):
    """Raise unless so many of the steps changed the observation, and so many games ended."""
    if changes < least_share * steps or endings < games:
        raise RuntimeError(f"idle: {changes:,} changes and {endings:,} endings in {steps:,} steps")


def vector_round(env, choose, steps=300):
    """For a Gymnasium vector environment. `choose` gets the last info and returns actions."""
    observations, info = env.reset(seed=0)
    actions, changes, endings, size = [], 0, 0, len(observations)
    for _ in range(steps):
        actions.append(choose(info))
        previous = observations.copy()
        observations, _, terminated, truncated, info = env.step(actions[-1])
        changes += np.count_nonzero((observations != previous).any(axis=1))
        endings += np.count_nonzero(terminated | truncated)
        if np.any(info.get("illegal_actions", 0)):
            raise RuntimeError("an action was illegal")
    check_busy(steps * size, changes, endings, size)

    def timed():
        env.reset(seed=0)
        began = time.perf_counter()
        for batch in actions:
            env.step(batch)
        return steps * size / (time.perf_counter() - began)

    return timed


def single_round(env, steps, sight=lambda observation: observation, least_share=0.5):
    """For one Gymnasium environment with random legal actions. Its resets are timed too."""
    env.action_space.seed(0)
    observation, info = env.reset(seed=0)
    actions, changes, endings = [], 0, 0
    for _ in range(steps):
        actions.append(int(env.action_space.sample(info.get("action_mask"))))
        previous = sight(observation).copy()
        observation, _, terminated, truncated, info = env.step(actions[-1])
        changes += not np.array_equal(sight(observation), previous)
        if terminated or truncated:
            observation, info = env.reset()
            endings += 1
    check_busy(steps, changes, endings, 1, least_share)

    def timed():
        env.reset(seed=0)
        began = time.perf_counter()
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps / (time.perf_counter() - began)

    return timed


class Speeds:
    """Of some named rounds, each run `count` times in turn, so that noise falls on all alike."""

    def __init__(self, rounds, count):
        self._speeds = [{name: timed() for name, timed in rounds.items()} for _ in range(count)]

    def of(self, name):
        return statistics.median(speeds[name] for speeds in self._speeds)

    def ratio(self, name, other):
        return statistics.median(speeds[name] / speeds[other] for speeds in self._speeds)
