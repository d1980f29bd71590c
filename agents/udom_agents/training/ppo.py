"""PPO (Schulman et al., 2017), with or without action masks and a recurrent network.

The tests hold its rollouts and updates to those of Stable-Baselines3.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from udom_agents.training.algorithms import uses_masks
from udom_agents.training.learner import Learner, interpolate
from udom_agents.training.settings import PPOSettings
from udom_env.compile.jit import kernel
from udom_env.compile.records import Array

_MASKED_LOGIT = -1e8  # finite, so that a masked action adds 0 to the entropy and not NaN


class Rollout(NamedTuple):
    """Each is indexed by step, and then by environment."""

    inputs: Tensor
    masks: Tensor
    memory: Tensor  # before the step; it has no columns unless the network is recurrent
    not_done: Tensor  # 0 if the step ended its episode
    actions: Tensor
    log_probs: Tensor
    advantages: Tensor
    returns: Tensor


class PPO(Learner):
    settings: PPOSettings

    def learn(self, rollout_steps: int, progress: float) -> dict[str, float]:
        rollout = self.collect_rollout(rollout_steps)
        self.network.train()
        for _ in range(self.settings.epochs):
            for minibatch in self.minibatches(rollout):
                figures = self.update(minibatch, progress)
        return {name: figure.item() for name, figure in figures.items()}  # of the last minibatch

    @torch.no_grad()
    def collect_rollout(self, steps: int) -> Rollout:
        envs, gamma = self.envs, self.settings.gamma
        inputs, masks, memories = (
            np.empty((steps, *part.shape), np.float32)
            for part in (envs.inputs, envs.batch.masks, envs.memory)
        )
        actions: Array = np.empty((steps, len(envs)), np.int64)
        log_probs, rewards, not_done = np.ones((3, steps, len(envs)), np.float32)
        values = np.empty((steps + 1, len(envs)), np.float32)
        self.network.eval()
        for t in range(steps):
            inputs[t], masks[t], memories[t] = envs.inputs, envs.masks, envs.memory
            logits, value, memory = self.forward(self.tensor(inputs[t]), self.tensor(memories[t]))
            actions[t], log_probs[t] = self.sample(self.apply_masks(logits, self.tensor(masks[t])))
            values[t], envs.memory[:] = value.cpu().numpy(), memory.cpu().numpy()
            step = envs.step(actions[t])
            rewards[t], not_done[t, step.ended] = step.rewards, 0
            if len(step.timed_out):  # the episode would have gone on, so bootstrap
                final = self.tensor(step.final_inputs), memory[step.timed_out]
                rewards[t, step.timed_out] += gamma * self.forward(*final)[1].cpu().numpy()
        last = self.tensor(envs.inputs), self.tensor(envs.memory)
        values[steps] = self.forward(*last)[1].cpu().numpy()

        # Generalised advantage estimation (Schulman et al., 2016).
        advantages = rewards + gamma * not_done * values[1:] - values[:-1]
        for t in reversed(range(steps - 1)):
            advantages[t] += gamma * self.settings.gae_lambda * not_done[t] * advantages[t + 1]
        returns = advantages + values[:-1]
        # Normalised once a rollout; a minibatch of one would give NaN.
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        parts = [inputs, masks, memories, not_done, actions, log_probs, advantages, returns]
        return Rollout(*map(self.tensor, parts))

    def minibatches(self, rollout: Rollout) -> Iterator[Rollout]:
        """Of whole sequences for a recurrent network, and otherwise of single steps."""
        if not rollout.memory.numel():
            rollout = Rollout(*(part.flatten(0, 1)[None] for part in rollout))
        steps, sequences = rollout.actions.shape
        order = self.tensor(self.rng.permutation(sequences))
        for chosen in torch.split(order, max(self.settings.batch_size // steps, 1)):
            yield Rollout(*(part.index_select(1, chosen) for part in rollout))

    def update(self, batch: Rollout, progress: float) -> dict[str, Tensor]:
        """One step of gradient descent on equation 9 of the paper."""
        settings = self.settings
        clip, advantages = settings.clip_range, batch.advantages.flatten()
        logits, values = self.unroll(batch)
        logits = self.apply_masks(logits, batch.masks.flatten(0, 1))
        log_probs = logits.log_softmax(dim=0)
        log_ratio = log_probs.gather(0, batch.actions.view(1, -1))[0] - batch.log_probs.flatten()
        ratio = log_ratio.exp()

        clipped = ratio.clamp(1 - clip, 1 + clip)
        policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
        value_loss = functional.mse_loss(values, batch.returns.flatten())
        entropy = -(logits.softmax(dim=0) * log_probs).sum(dim=0).mean()
        loss = policy_loss + settings.value_weight * value_loss
        loss -= entropy_weight(settings, progress) * entropy
        self.descend(loss)

        with torch.no_grad():
            return {
                "entropy_loss": -entropy,
                "value_loss": value_loss,
                "approx_kl": (ratio - 1 - log_ratio).mean(),
                "clip_fraction": (ratio != clipped).float().mean(),
            }

    def forward(self, inputs: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, values and the next memory, for one step."""
        if memory.shape[1]:
            logits, values, memory = self.network(inputs, memory)
        else:
            logits, values = self.network(inputs)
        return logits, values.flatten(), memory

    def unroll(self, batch: Rollout) -> tuple[Tensor, Tensor]:
        """Logits and values of every step, with backpropagation through time within an episode."""
        logits, values, memory = [], [], batch.memory[0]
        for t, inputs in enumerate(batch.inputs):
            if t:
                memory = torch.where(batch.not_done[t - 1, :, None] > 0, memory, batch.memory[t])
            step_logits, step_values, memory = self.forward(inputs, memory)
            logits.append(step_logits)
            values.append(step_values)
        return torch.cat(logits), torch.cat(values)

    def apply_masks(self, logits: Tensor, masks: Tensor) -> Tensor:
        """With one row an action: softmax over a few actions is far quicker down a column."""
        if uses_masks(self.settings.algorithm):
            logits = logits + (1 - masks) * _MASKED_LOGIT
        return logits.T.contiguous()

    def sample(self, logits: Tensor) -> tuple[Array, Array]:
        """An action for each column, and its log-probability."""
        probs = logits.softmax(dim=0).cpu().numpy()
        draws = self.rng.random(logits.shape[1], np.float32)
        actions, chosen_probs = np.zeros(len(draws), np.int64), np.ones_like(draws)
        _sample(probs, draws, actions, chosen_probs)
        return actions, np.log(chosen_probs)


def entropy_weight(settings: PPOSettings, progress: float) -> float:
    """High at first, or an agent that still loses its fights learns to quit and stops trying."""
    left = (1 - progress) ** settings.entropy_decay
    return interpolate(settings.final_entropy, settings.entropy, left)


@kernel
def _sample(probs: Array, draws: Array, actions: Array, chosen_probs: Array) -> None:
    """Inverse transform sampling, several times quicker than `torch.multinomial`.

    It takes the last possible action that a draw reaches, so rounding cannot pick a masked one.
    """
    for action in range(len(probs)):
        for env in range(len(draws)):
            prob = probs[action, env]
            reached = (draws[env] >= 0) & (prob > 0)
            actions[env] = action if reached else actions[env]
            chosen_probs[env] = prob if reached else chosen_probs[env]
            draws[env] -= prob
