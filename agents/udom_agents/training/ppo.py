"""PPO, with or without masks. The tests hold its update to that of Stable-Baselines3."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from udom_agents.training.learner import Learner, between
from udom_agents.training.nets import Shape
from udom_agents.training.settings import PPOSettings, uses_masks
from udom_env.engine.jit import kernel
from udom_env.engine.records import Array

# The entropy bonus starts high, or an agent that still loses its fights learns to quit at once and
# never tries again. It fades with this power of the steps left, so most of a run is fine tuning.
_ENTROPY_FADE = 4
_RULED_OUT = -1e8  # finite, so that an illegal action adds 0 to the entropy and not NaN


class Samples(NamedTuple):
    """One row a step."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor  # of the action, when it was taken
    advantages: Tensor
    returns: Tensor


class PPO(Learner):
    settings: PPOSettings

    def shapes(self, widths: list[int], actions: int) -> dict[str, Shape]:
        return {"actor": Shape([*widths, actions], 0.01), "critic": Shape([*widths, 1], 1)}

    def learn(self, length: int, done: float, rate: float) -> dict[str, float]:
        settings = self.settings
        bonus = between(settings.final_entropy, settings.entropy, (1 - done) ** _ENTROPY_FADE)
        samples = self.gather(length)
        for _ in range(settings.epochs):
            order = self.tensor(self.generator.permutation(len(samples.actions)))
            for rows in torch.split(order, settings.batch_size):
                minibatch = Samples(*(part.index_select(0, rows) for part in samples))
                ratios, entropies, errors = self.update(minibatch, rate, bonus)
        return {  # of the last minibatch
            "entropy_loss": -entropies.mean().item(),
            "value_loss": errors.square().mean().item(),
            "approx_kl": (ratios - 1 - ratios.log()).mean().item(),
            "clip_fraction": ((ratios - 1).abs() > settings.clip_range).float().mean().item(),
        }

    def gather(self, length: int) -> Samples:
        """Play a rollout, and judge each step of it by generalised advantage estimation."""
        gamma, size = self.settings.gamma, (length, len(self.games))
        observations = np.empty((length, *self.observations.shape), np.float32)
        masks = np.empty((length, *self.games.masks.shape), np.int8)
        actions, goes_on = np.empty(size, np.int64), np.ones(size, np.float32)
        log_chances, values, rewards = np.empty((3, *size), np.float32)
        for step in range(length):
            observations[step], masks[step] = self.observations, self.games.masks
            values[step] = self._worth(observations[step])
            actions[step], log_chances[step] = self.draw(observations[step], masks[step])
            rewards[step], endings = self.play(actions[step])
            goes_on[step, endings.rows] = 0
            if endings.timed_out.any():  # the game would have gone on, so add what it was worth
                worth = self._worth(endings.observations[endings.timed_out])
                rewards[step, endings.rows[endings.timed_out]] += gamma * worth
        following = np.vstack([values[1:], self._worth(self.observations)])
        advantages = rewards + gamma * goes_on * following - values
        carried = gamma * self.settings.gae_lambda * goes_on
        for step in reversed(range(length - 1)):
            advantages[step] += carried[step] * advantages[step + 1]
        # Normalised once a rollout; a minibatch of one would give NaN.
        normalised = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        parts = observations, masks, actions, log_chances, normalised, advantages + values
        return Samples(*(self.tensor(part).flatten(0, 1) for part in parts))

    def draw(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """An action for each row, and the log of its chance."""
        chances = self._logits(self.tensor(observations), self.tensor(masks)).softmax(dim=0)
        draws = self.generator.random(len(masks), np.float32)
        actions, taken = np.zeros(len(masks), np.int64), np.ones(len(masks), np.float32)
        _pick(chances.cpu().numpy(), draws, actions, taken)
        return actions, np.log(taken)

    def update(self, samples: Samples, rate: float, bonus: float) -> tuple[Tensor, Tensor, Tensor]:
        """One step down the clipped loss. Returns each row's ratio, entropy and value error."""
        settings, share = self.settings, 1 / len(samples.actions)
        logits, taken = self._logits(samples.observations, samples.masks), samples.actions[None]
        log_chances, chances = logits.log_softmax(dim=0), logits.softmax(dim=0)
        entropies = -(chances * log_chances).sum(dim=0)
        ratios = (log_chances.gather(0, taken)[0] - samples.log_chances).exp_()
        # A step pulls no further once its ratio has left the range in the way that it pulls.
        within = (ratios - 1) * samples.advantages.sign() <= settings.clip_range
        pulls = ratios * samples.advantages * within * share
        slopes = log_chances.add_(entropies).mul_(bonus * share).add_(pulls).mul_(chances)
        self.nets["actor"].pull_back(slopes.scatter_add_(0, taken, -pulls[None]))
        errors = self.nets["critic"](samples.observations) - samples.returns
        self.nets["critic"].pull_back(errors * (2 * settings.value_weight * share))
        self.nets.descend(rate, settings.max_grad_norm)
        return ratios, entropies, errors

    def _logits(self, observations: Tensor, masks: Tensor) -> Tensor:
        logits = self.nets["actor"](observations)
        if uses_masks(self.settings.algorithm):
            logits.sub_(torch.empty_like(logits).copy_(masks.T).sub_(1), alpha=_RULED_OUT)
        return logits

    def _worth(self, observations: Array) -> Array:
        return self.nets["critic"](self.tensor(observations))[0].cpu().numpy()


@kernel
def _pick(chances: Array, draws: Array, actions: Array, taken: Array) -> None:
    """The last possible action that each draw reaches, so rounding cannot pick one of no chance."""
    for action in range(len(chances)):
        for game in range(len(draws)):
            chance = chances[action, game]
            reached = (draws[game] >= 0) & (chance > 0)
            actions[game] = action if reached else actions[game]
            taken[game] = chance if reached else taken[game]
            draws[game] -= chance
