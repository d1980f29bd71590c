"""sb3-contrib's masked policy, without its distribution objects, which cost more than the net."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}

_RULED_OUT = -1e8  # finite, so that an illegal action adds 0 to the entropy and not NaN


class LeanPolicy(MaskableActorCriticPolicy):
    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances = self._log_chances(obs, action_masks)
        if deterministic:
            actions = log_chances.argmax(dim=1)
        else:
            # One draw a row, above 0 and at most the total, so it never lands on a chance of 0.
            so_far = log_chances.softmax(dim=1).cumsum(dim=1)
            draws = (1 - torch.rand_like(so_far[:, -1:])) * so_far[:, -1:]
            actions = (so_far < draws).sum(dim=1)
        return actions, self._values(obs), _pick(log_chances, actions)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances = self._log_chances(obs, action_masks)
        entropy = -(log_chances.softmax(dim=1) * log_chances).sum(dim=1)
        return self._values(obs), _pick(log_chances, actions), entropy

    def stored_parameters(self) -> dict[str, nn.Parameter]:
        """Each parameter by its name in a checkpoint, which does not follow SB3's own names."""
        nets = {
            "actor": [*self.mlp_extractor.policy_net, self.action_net],
            "critic": [*self.mlp_extractor.value_net, self.value_net],
        }
        return {
            f"{net}.{depth}.{kind}": parameter
            for net, modules in nets.items()
            for depth, layer in enumerate(m for m in modules if isinstance(m, nn.Linear))
            for kind, parameter in layer.named_parameters()
        }

    def _log_chances(self, observations: Tensor, masks: Any) -> Tensor:
        logits: Tensor = self.action_net(self.mlp_extractor.policy_net(observations))
        if masks is not None:
            legal = torch.as_tensor(masks, dtype=logits.dtype, device=logits.device)
            logits = logits + (1 - legal) * _RULED_OUT
        return logits.log_softmax(dim=1)

    def _values(self, observations: Tensor) -> Tensor:
        values: Tensor = self.value_net(self.mlp_extractor.value_net(observations))
        return values


def _pick(log_chances: Tensor, actions: Tensor) -> Tensor:
    return log_chances.gather(1, actions[:, None])[:, 0]
