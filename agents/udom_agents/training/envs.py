"""The environments as a learner meets them: inputs encoded, rewards scaled, episodes restarted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from udom_agents.players.basic import pick_evenly
from udom_agents.players.encoding import Thermometer
from udom_agents.training.objective import Objective
from udom_agents.training.restarts import StateArchive
from udom_agents.training.task import Meter
from udom_env.compile.records import Array, as_words
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED

_ARCHIVE_CHANCE = 1 / 8  # that a step's states are offered to the archive


class Step(NamedTuple):
    rewards: Array  # in the unit that is learnt
    ended: Array  # the rows whose episodes ended; they have already started anew
    timed_out: Array  # those of `ended` that were cut short, by `max_steps` or after a restart
    final_inputs: Array  # for each of `timed_out`, what the network would have seen next


class TrainingEnvs:
    """`inputs` and `masks` are what the network sees now.

    `memory` is where a recurrent network keeps its state. A new episode clears it, and a restart
    brings back what it held in that position.
    """

    def __init__(
        self,
        objective: Objective,
        count: int,
        encoder: Thermometer,
        memory_size: int,
        rng: np.random.Generator,
    ) -> None:
        self.restart_chance = 0.0  # for each new episode
        self.cut_chance = 0.0  # for each step of one that was restarted
        self.shield: Callable[[Array], Array] | None = None  # from states to narrower masks
        self.meter: Meter | None = None  # in a suite, which counts unseen moves too
        self.batch = Batch(objective.paying, count)
        self.batch.seed(rng.integers(2**63, size=count))
        self.batch.reset()
        self.memory = np.zeros((count, memory_size), np.float32)
        self.log = EpisodeLog(objective)
        self.reward_scale = RewardScale()
        self._encode, self._rng = encoder, rng
        self._observations = self.batch.observe()
        self.inputs = encoder(self._observations)
        self._returns = np.zeros(count)
        self._restarted = np.zeros(count, np.bool_)
        parts = [as_words(self.batch.states), self.batch.variants, self._returns, self.memory]
        scales, steps = objective.paying.feature_scales, self.batch.runtimes["steps"]
        self._archive = StateArchive(scales, steps, parts, rng)

    def __len__(self) -> int:
        return len(self.batch)

    @property
    def masks(self) -> Array:
        return self.shield(self.batch.states) if self.shield else self.batch.masks

    def step(self, actions: Array) -> Step:
        if self.meter:
            self.meter.spend(len(self))
        self._observations, rewards = self.batch.step(actions)
        self._returns += rewards
        self.reward_scale.update(self._returns)
        over, cut = np.flatnonzero(self.batch.status != PLAYING), self._rows_to_cut()
        self.log.record(self.batch, over[~self._restarted[over]])
        ended = np.concatenate([over, cut])
        timed_out = np.concatenate([over[self.batch.status[over] == TRUNCATED], cut])
        final_inputs = self._encode(self._observations[timed_out])
        if len(ended):
            self._start_anew(ended)
        if self.restart_chance and self._rng.random() < _ARCHIVE_CHANCE:
            self._archive.add(self._observations)
        self.inputs = self._encode(self._observations)
        scaled = (rewards / self.reward_scale.unit).astype(np.float32)
        return Step(scaled, ended, timed_out, final_inputs)

    def _rows_to_cut(self) -> Array:
        """A restart soon leads back to well-trodden states, so it is not played to the end."""
        rows = np.flatnonzero(self._restarted & (self.batch.status == PLAYING))
        return rows[self._rng.random(len(rows)) < self.cut_chance]

    def _start_anew(self, rows: Array) -> None:
        self.batch.reset(rows)
        self._returns[rows], self.memory[rows], self._restarted[rows] = 0, 0, False
        if self._archive:
            restored = rows[self._rng.random(len(rows)) < self.restart_chance]
            moved = rows[self._rng.random(len(rows)) < self.restart_chance]
            self._archive.restore(restored)
            self.batch.refresh_masks()
            self._move_at_random(moved)
            self._restarted[restored] = self._restarted[moved] = True
        self._observations[rows] = self.batch.observe(rows)

    def _move_at_random(self, rows: Array) -> None:
        """Exploring starts: what follows a choice is practised even once the policy has dropped it.

        The learner does not see this move, so its own steps are still drawn from its policy.
        """
        if not len(rows):
            return
        if self.meter:
            self.meter.spend(len(rows))
        ahead = self.batch.select(rows)
        rewards = ahead.step(pick_evenly(ahead.masks, self._rng), observe=False)[1]
        playing = ahead.status == PLAYING  # a move that ends the episode is taken back
        rows = rows[playing]
        as_words(self.batch.states)[rows] = as_words(ahead.states)[playing]
        as_words(self.batch.runtimes)[rows] = as_words(ahead.runtimes)[playing]
        self.batch.masks[rows] = ahead.masks[playing]
        self._returns[rows] += rewards[playing]


class RewardScale:
    """The root mean square of the running returns, so that one set of settings suits any pay."""

    def __init__(self) -> None:
        self.mean_square, self.samples = 0.0, 0

    @property
    def unit(self) -> float:
        return float(self.mean_square**0.5) or 1.0

    def update(self, returns: Array) -> None:
        self.samples += 1
        square = float(returns @ returns) / len(returns)
        self.mean_square += (square - self.mean_square) / self.samples


class EpisodeLog:
    """Totals of the training episodes that have ended, for the curves."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._episodes = self._steps = self._truncated = 0
        self._counts = objective.no_counts()

    def record(self, batch: Batch, rows: Array) -> None:
        """These games have ended, and have not yet been reset."""
        self._episodes += len(rows)
        self._steps += int(batch.runtimes["steps"][rows].sum())
        self._truncated += int((batch.status[rows] == TRUNCATED).sum())
        np.add.at(self._counts, batch.variants[rows], batch.counters[rows])

    def take_means(self) -> dict[str, float]:
        """Means over the episodes that ended since the last call; none if no episode did."""
        if not self._episodes:
            return {}
        means = self._objective.figures(self._counts / self._episodes)
        means["length"] = self._steps / self._episodes
        means["truncated"] = self._truncated / self._episodes
        self._episodes = self._steps = self._truncated = 0
        self._counts[:] = 0
        return means
