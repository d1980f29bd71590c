"""An agent's games as a Minari dataset. Nothing here uses the network."""

import dataclasses
import functools
import logging
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium as gym
import minari
import numpy as np
from gymnasium.envs.registration import EnvSpec
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import NAMESPACE_METADATA_FILENAME

from udom_agents.evaluation.simulate import simulate
from udom_agents.players import make_agent
from udom_agents.players.basic import Agent
from udom_env import Ruleset, TooLargeError, UdomError, load_rules
from udom_env.compile.records import Array
from udom_env.envs.spaces import action_space, observation_space
from udom_env.files.writing import write_whole
from udom_env.runtime.batch import Batch, game_seeds
from udom_env.runtime.env_runtime import PLAYING, TERMINATED, TRUNCATED
from udom_env.solver import Solution, solve

FORMAT = 1
REFERENCE_GAMES = 10_000
_STEPS_AT_ONCE = 200_000
# Minari's own pattern leaves out the version, and then fails without one.
_ID = re.compile(r"(?:[-\w]{2,}/)*[-\w]+-v(?:0|[1-9][0-9]*)")


class Written(NamedTuple):
    folder: Path
    steps: int
    mean_return: float
    random: float
    optimum: float | None


def usual_id(rules: Ruleset, agent: str) -> str:
    setting, player = (re.sub(r"[^-\w]+", "-", it) for it in (rules.name, Path(agent).name))
    return f"udom/{setting:_<2}/{player or 'agent'}-v0"


def write_dataset(
    rules: Ruleset,
    agent: str,
    root: Path,
    dataset_id: str,
    *,
    episodes: int,
    seed: int,
    max_states: int,
) -> Written:
    """The games are those that `evaluate` plays. The dataset appears whole, or not at all."""
    folder = _new_folder(root, dataset_id)
    solver = functools.cache(lambda: solve(rules, max_states=max_states))
    player, seeds = make_agent(agent, rules, seed, solver=solver), game_seeds(seed, episodes)
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=root) as hidden:
        actions, returns = _play(rules, player, seeds)
        steps, mean = sum(map(len, actions)), float(returns.mean())
        written = Written(folder, steps, mean, _random_score(rules), _optimum(rules, solver))
        draft = Path(hidden, "dataset").absolute()  # Minari fails on a relative path
        draft.mkdir()
        storage = MinariStorage.new(
            draft / "data", observation_space(rules), action_space(rules), _env_spec(rules)
        )
        storage.update_metadata(_metadata(rules, agent, dataset_id, seed, written))
        storage.update_episodes(_episodes(rules, seeds, actions))
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)  # fails if another dataset has been put there meanwhile
    for namespace in Path(dataset_id).parents[:-1]:
        if not (marker := root / namespace / NAMESPACE_METADATA_FILENAME).exists():
            write_whole(marker, b"{}")
    return written


def _new_folder(root: Path, dataset_id: str) -> Path:
    if not _ID.fullmatch(dataset_id):
        raise UdomError(
            f"{dataset_id!r} is not a dataset's id, which is like udom/icehouse/expert-v0"
        )
    if "data" in Path(dataset_id).parent.parts:
        raise UdomError(f"{dataset_id!r}: Minari cannot list a namespace called 'data'; see --id")
    if (folder := root / dataset_id).exists():
        raise UdomError(f"{folder} already exists; choose another --id, or delete it")
    return folder


def _play(rules: Ruleset, agent: Agent, seeds: Array) -> tuple[list[Array], Array]:
    """Each game's actions, and its return."""
    taken: list[Array] = []
    played = simulate(
        rules,
        agent,
        seeds,
        lambda games, transitions: taken.append(np.c_[games, transitions.chosen]),
    )
    games, actions = np.concatenate(taken).astype(np.int64).T
    in_order = actions[np.argsort(games, kind="stable")]
    return np.split(in_order, played.steps.cumsum()[:-1]), played.returns


def _episodes(rules: Ruleset, seeds: Array, actions: list[Array]) -> Iterator[EpisodeBuffer]:
    """Plays the games again, some at a time, so that few observations are in memory at once."""
    count = max(_STEPS_AT_ONCE // max(map(len, actions)), 1)
    for first in range(0, len(seeds), count):
        part = slice(first, first + count)
        yield from _replayed(rules, seeds[part].tolist(), actions[part])


def _replayed(rules: Ruleset, seeds: list[int], actions: list[Array]) -> Iterator[EpisodeBuffer]:
    table = np.zeros((len(seeds), max(map(len, actions))), np.int64)
    for row, taken in zip(table, actions, strict=True):
        row[: len(taken)] = taken
    batch = Batch(rules, len(seeds))
    batch.seed(seeds)
    batch.reset()
    # A game that has ended plays on in the batch, and that part is cut off below.
    steps = [(batch.view().observations, np.zeros(len(seeds)), batch.masks, batch.status.copy())]
    steps += [(*batch.step(column), batch.masks, batch.status.copy()) for column in table.T]
    by_game = (np.stack(column, axis=1) for column in zip(*steps, strict=True))
    for seed, taken, *columns in zip(seeds, actions, *by_game, strict=True):
        observations, rewards, masks, status = (column[: len(taken) + 1] for column in columns)
        assert status[-1] != PLAYING
        yield EpisodeBuffer(
            seed=seed,
            observations=observations,
            actions=taken,
            rewards=rewards[1:],
            terminations=status[1:] == TERMINATED,
            truncations=status[1:] == TRUNCATED,
            infos={"action_mask": masks},
        )


def _env_spec(rules: Ruleset) -> EnvSpec:
    """It holds every rule, so that it needs no file and outlives a change of defaults."""
    ids = rules.entry.environments
    same = (it for it in ids if load_rules(f"{rules.game.name}:{ids[it]}") == rules)
    spec = gym.spec(next(same, next(iter(ids))))
    return dataclasses.replace(spec, kwargs={"rules": rules.to_dict()})


def _random_score(rules: Ruleset) -> float:
    """Always the same games, so that all datasets of these rules are scaled alike."""
    games = simulate(rules, make_agent("random", rules), game_seeds(0, REFERENCE_GAMES))
    return float(games.returns.mean())


def _optimum(rules: Ruleset, solver: Callable[[], Solution]) -> float | None:
    try:
        if rules.hidden:
            cause = "fog leaves the optimum unknown"
        elif solver().loop:
            cause = "the optimum is unbounded"
        elif solver().likely_truncated:
            cause = "max_steps cuts best play short"
        else:
            return solver().optimum
    except TooLargeError as error:
        cause = str(error)
    logging.getLogger(__name__).warning(f"no ref_max_score: {cause}")
    return None


def _metadata(
    rules: Ruleset, agent: str, dataset_id: str, seed: int, written: Written
) -> dict[str, Any]:
    return {
        "dataset_id": dataset_id,
        "minari_version": minari.__version__,
        "algorithm_name": agent,
        "description": f"{agent} playing {rules.name} ({rules.game.name}), from seed {seed}. "
        "Its environment comes from the package udom-env.",
        "udom_format": FORMAT,
        "action_names": rules.action_names,
        "feature_names": rules.feature_names,
        "ref_min_score": written.random,
        "num_episodes_average_score": REFERENCE_GAMES,
    } | ({} if written.optimum is None else {"ref_max_score": written.optimum})
