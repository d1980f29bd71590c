"""Masked PPO in one file, in the style of CleanRL. A suite enters it with one line:

    - learner: cleanrl_ppo.py:learn

It imports nothing from udom-env. The task gives it environments, a seed and a budget.
"""

from dataclasses import dataclass

import numpy as np
import torch
from gymnasium.wrappers.vector import NormalizeReward
from torch import nn
from torch.distributions import Categorical


@dataclass
class Args:
    learning_rate: float = 3e-3
    num_envs: int = 512
    num_steps: int = 16
    gamma: float = 1.0
    gae_lambda: float = 0.8
    num_minibatches: int = 8
    update_epochs: int = 1
    clip_coef: float = 0.2
    ent_coef: float = 0.2
    vf_coef: float = 0.5
    max_grad_norm: float = 0.5


def network(inputs, outputs, last_gain):
    layers = [nn.Linear(inputs, 64), nn.Linear(64, 64), nn.Linear(64, outputs)]
    for layer, gain in zip(layers, (2**0.5, 2**0.5, last_gain), strict=True):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])


class Agent(nn.Module):
    def __init__(self, inputs, actions):
        super().__init__()
        self.actor, self.critic = network(inputs, actions, 0.01), network(inputs, 1, 1.0)

    def choices(self, observations, masks):
        logits = self.actor(observations).masked_fill(~masks, -1e8)
        return Categorical(logits=logits, validate_args=False)

    def value(self, observations):
        return self.critic(observations).squeeze(-1)


def learn(task):
    args = Args(**task.config)
    envs = NormalizeReward(task.make_vec(args.num_envs), gamma=args.gamma)
    agent = Agent(envs.single_observation_space.shape[0], envs.single_action_space.n)
    optimizer = torch.optim.Adam(agent.to(task.device).parameters(), eps=1e-5)

    def tensor(array, dtype=torch.float32):
        return torch.as_tensor(array, dtype=dtype, device=task.device)

    def greedy(observations, masks):
        return agent.choices(tensor(observations), tensor(masks, torch.bool)).logits.argmax(dim=1)

    # Once is enough: the function sees the weights as they change.
    task.report(greedy, save=lambda path: torch.save(agent.state_dict(), path.with_suffix(".pt")))

    observations, info = envs.reset(seed=task.seed)
    ended = np.zeros(args.num_envs, bool)
    while task.steps < task.budget:
        left = 1 - task.steps / task.budget
        optimizer.param_groups[0]["lr"] = left * args.learning_rate

        # Play. After an ending, the next step only starts a new game, and is not learnt from.
        steps = []
        with torch.no_grad():
            for _ in range(args.num_steps):
                seen, masks = tensor(observations), tensor(info["action_mask"], torch.bool)
                choices, is_move = agent.choices(seen, masks), tensor(~ended, torch.bool)
                actions = choices.sample()
                observations, rewards, terminated, truncated, info = envs.step(
                    actions.cpu().numpy()
                )
                ended = terminated | truncated
                outcome = tensor(rewards), tensor(~terminated)
                steps.append((seen, masks, actions, choices.log_prob(actions), is_move, *outcome))
            seen, masks, actions, log_probs, is_move, rewards, goes_on = map(
                torch.stack, zip(*steps, strict=True)
            )
            values = agent.value(torch.cat([seen, tensor(observations)[None]]))

        # Generalised advantage estimation. A game that was only cut short keeps its last value.
        advantages = (rewards + args.gamma * goes_on * values[1:] - values[:-1]) * is_move
        for t in reversed(range(args.num_steps - 1)):
            advantages[t] += args.gamma * args.gae_lambda * is_move[t] * advantages[t + 1]
        returns = advantages + values[:-1]
        batch = [it[is_move] for it in (seen, masks, actions, log_probs, advantages, returns)]

        # Learn.
        for _ in range(args.update_epochs):
            for rows in torch.randperm(len(batch[0])).chunk(args.num_minibatches):
                seen, masks, actions, log_probs, advantages, returns = (it[rows] for it in batch)
                choices = agent.choices(seen, masks)
                ratio = (choices.log_prob(actions) - log_probs).exp()
                clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
                advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
                loss = -torch.min(ratio * advantages, clipped * advantages).mean()
                loss += args.vf_coef * (agent.value(seen) - returns).square().mean()
                loss -= left * args.ent_coef * choices.entropy().mean()
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(agent.parameters(), args.max_grad_norm)
                optimizer.step()
