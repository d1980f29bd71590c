"""Double DQN with a replay buffer. It is never told which actions are legal."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from udom_agents.training.goal import Goal
from udom_agents.training.learner import Learner, between
from udom_agents.training.nets import Nets, Shape
from udom_agents.training.settings import DQNSettings
from udom_env.engine.records import Array


class Transitions(NamedTuple):
    """One row a step."""

    observations: Tensor
    actions: Tensor
    rewards: Tensor
    following: Tensor  # the observation after it, before any new game
    goes_on: Tensor  # 0 if the game ended, other than by a time-out


class Replay:
    """The latest transitions."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._added = capacity, 0
        self._parts: list[Tensor] = []

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, transitions: Transitions) -> None:
        if not self._parts:
            self._parts = [new.new_empty(self._capacity, *new.shape[1:]) for new in transitions]
        first = self._added % self._capacity  # the capacity is a multiple of what is added
        for part, new in zip(self._parts, transitions, strict=True):
            part[first : first + len(new)] = new
        self._added += len(transitions.actions)

    def select(self, rows: Tensor) -> Transitions:
        return Transitions(*(part.index_select(0, rows) for part in self._parts))


class DQN(Learner):
    settings: DQNSettings

    def __init__(self, goal: Goal, settings: DQNSettings, device: torch.device, seed: int) -> None:
        super().__init__(goal, settings, device, seed)
        kept = min(settings.buffer_size, settings.steps)
        self.replay = Replay(math.ceil(kept / settings.envs) * settings.envs)
        widths = [self.observations.shape[1], *settings.layers]
        shapes = self.shapes(widths, actions=self.games.masks.shape[1])
        self.target = Nets(shapes, settings.activation, device, seed)

    def shapes(self, widths: list[int], actions: int) -> dict[str, Shape]:
        return {"actor": Shape([*widths, actions], 0.1)}

    def restore(self, tensors: Mapping[str, Array], steps: int) -> None:
        super().restore(tensors, steps)
        self.target.weights.copy_(self.nets.weights)

    def learn(self, length: int, done: float, rate: float) -> dict[str, float]:
        settings = self.settings
        explored = min(done / settings.exploration_share, 1) if settings.exploration_share else 1
        exploration = between(settings.exploration, settings.final_exploration, explored)
        for _ in range(length):
            self.replay.add(self.explore(exploration))
        replayed = settings.replay_ratio * length * settings.envs
        for _ in range(math.ceil(replayed / settings.batch_size)):
            rows = self.generator.integers(len(self.replay), size=settings.batch_size)
            errors = self.update(self.replay.select(self.tensor(rows)), rate)
        return {"value_loss": errors.square().mean().item(), "exploration": exploration}

    def explore(self, exploration: float) -> Transitions:
        """One step of every game, in which this share of the actions are drawn blindly."""
        observations = self.tensor(self.observations)
        actions = _best(self.nets["actor"](observations)).cpu().numpy()
        blind = self.generator.random(len(actions)) < exploration
        actions[blind] = self.generator.integers(self.games.masks.shape[1], size=blind.sum())
        rewards, endings = self.play(actions)
        following, goes_on = self.observations.copy(), np.ones(len(actions), np.float32)
        following[endings.rows], goes_on[endings.rows] = endings.observations, endings.timed_out
        parts = actions, rewards.astype(np.float32), following, goes_on
        return Transitions(observations, *map(self.tensor, parts))

    def update(self, steps: Transitions, rate: float) -> Tensor:
        """One step down the mean squared error. Returns each row's error.

        Not Huber's loss, which would play down a rare death and so learn a rash value.
        """
        settings, net, taken = self.settings, self.nets["actor"], steps.actions[None]
        choices = _best(net(steps.following))[None]
        worth = self.target["actor"](steps.following).gather(0, choices)
        values = net(steps.observations)
        errors = values.gather(0, taken) - (steps.rewards + settings.gamma * steps.goes_on * worth)
        net.pull_back(values.zero_().scatter_(0, taken, errors * (2 / len(steps.actions))))
        self.nets.descend(rate, settings.max_grad_norm)
        self.target.weights.lerp_(self.nets.weights, settings.target_rate)
        return errors


def _best(values: Tensor) -> Tensor:
    return values.max(dim=0).indices  # several times quicker than argmax down a column
