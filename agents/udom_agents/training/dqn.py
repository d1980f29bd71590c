"""Double DQN (van Hasselt et al., 2016). It is never told which actions are legal."""

import copy
import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from udom_agents.training.learner import Learner, interpolate
from udom_agents.training.settings import DQNSettings


class Transitions(NamedTuple):
    """One row a step."""

    inputs: Tensor
    actions: Tensor
    rewards: Tensor
    next_inputs: Tensor
    not_done: Tensor  # 0 if the episode ended, other than by a time-out


class ReplayBuffer:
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
    settings_type, masked = DQNSettings, False

    @cached_property
    def buffer(self) -> ReplayBuffer:
        kept = min(self.settings.buffer_size, self.settings.steps)
        return ReplayBuffer(math.ceil(kept / len(self.envs)) * len(self.envs))

    @cached_property
    def target(self) -> nn.Module:
        """A copy of the network as it is at the first update, so after any `restore`."""
        return copy.deepcopy(self.network).eval().requires_grad_(False)

    def learn(self, rollout_steps: int, progress: float) -> dict[str, float]:
        settings = self.settings
        share = settings.exploration_share
        explored = min(progress / share, 1) if share else 1
        epsilon = interpolate(settings.exploration, settings.final_exploration, explored)
        self.network.eval()
        for _ in range(rollout_steps):
            self.buffer.add(self.explore(epsilon))
        self.network.train()
        replayed = settings.replay_ratio * rollout_steps * settings.envs
        for _ in range(math.ceil(replayed / settings.batch_size)):
            rows = self.rng.integers(len(self.buffer), size=settings.batch_size)
            loss = self.update(self.buffer.select(self.tensor(rows)))
        return {"value_loss": loss.item(), "exploration": epsilon}

    @torch.no_grad()
    def explore(self, epsilon: float) -> Transitions:
        """One epsilon-greedy step of every environment."""
        inputs = self.tensor(self.envs.inputs)
        actions = self.network(inputs).cpu().numpy().argmax(axis=1)
        blind = self.rng.random(len(actions)) < epsilon
        actions[blind] = self.rng.integers(self.envs.masks.shape[1], size=blind.sum())
        step = self.envs.step(actions)
        next_inputs, not_done = self.envs.inputs.copy(), np.ones(len(actions), np.float32)
        not_done[step.ended] = 0
        next_inputs[step.timed_out], not_done[step.timed_out] = step.final_inputs, 1
        return Transitions(
            inputs, *map(self.tensor, (actions, step.rewards, next_inputs, not_done))
        )

    def update(self, batch: Transitions) -> Tensor:
        """One step of gradient descent. Returns the loss."""
        with torch.no_grad():
            best = self.network(batch.next_inputs).max(dim=1, keepdim=True).indices
            next_values = self.target(batch.next_inputs).gather(1, best)[:, 0]
            targets = batch.rewards + self.settings.gamma * batch.not_done * next_values
        values = self.network(batch.inputs).gather(1, batch.actions[:, None])[:, 0]
        # Not Huber's loss, which would play down a rare death and so learn a rash value.
        loss = functional.mse_loss(values, targets)
        self.descend(loss)
        for slow, quick in zip(self.target.parameters(), self.network.parameters(), strict=True):
            slow.lerp_(quick.detach(), self.settings.target_rate)
        for kept, live in zip(self.target.buffers(), self.network.buffers(), strict=True):
            kept.copy_(live)
        return loss
