"""What every algorithm has: environments, a network, its optimiser, and a state to save."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from udom_agents.errors import RunError
from udom_agents.players.checkpoints import Checkpoint, Graph, Header
from udom_agents.players.encoding import Thermometer
from udom_agents.players.graph import export_graph
from udom_agents.training.algorithms import uses_masks
from udom_agents.training.envs import TrainingEnvs
from udom_agents.training.networks import NetworkFactory, build_network, memory_size
from udom_agents.training.objective import Objective
from udom_agents.training.settings import PPOSettings, Settings
from udom_env import RuleRange
from udom_env.compile.records import Array

_ADAM_EPSILON = 1e-5
# Shares of the run, and of the setting. The end is for the states that true episodes reach.
_RESTART_SCHEDULE = (0.5, 1), (1, 0.1)


class Learner(ABC):
    """A subclass gives `learn`. It draws from torch's global generator, which the caller seeds.

    With `PPOSettings`, `network` gives logits and values. With others it gives action values.
    """

    settings_type: ClassVar[type[Settings]] = PPOSettings  # a subclass of it can add keys
    masked: ClassVar[bool] = True  # whether its agent chooses only among the legal actions

    def __init__(
        self,
        objective: Objective,
        settings: Settings,
        device: torch.device,
        seed: int,
        factory: NetworkFactory | None = None,
    ) -> None:
        self.objective, self.settings, self.device = objective, settings, device
        self.steps = 0
        self.rng = np.random.default_rng(seed)
        self.encoder = Thermometer(objective.paying.feature_scales, settings.thermometer)
        self.graph: Graph | None = None  # for a network that NumPy cannot play
        self._constants: dict[str, Array] = {}
        self.network, self.optimizer, self.envs = self.build(factory)

    def build(
        self, factory: NetworkFactory | None
    ) -> tuple[nn.Module, torch.optim.Optimizer, TrainingEnvs]:
        """The network, its optimiser and the environments."""
        inputs, actions = self.encoder.size, len(self.objective.paying.action_names)
        network = build_network(self.settings, inputs, actions, factory)
        memory = memory_size(network)
        if self.settings.network != "mlp":
            self.graph, self._constants = export_graph(network, inputs, memory)
        network.to(self.device)
        optimizer = torch.optim.Adam(network.parameters(), eps=_ADAM_EPSILON, fused=True)
        return network, optimizer, self.make_envs(memory)

    def make_envs(self, memory: int = 0) -> TrainingEnvs:
        envs = TrainingEnvs(self.objective, self.settings.envs, self.encoder, memory, self.rng)
        envs.cut_chance = 1 / self.settings.restart_steps
        return envs

    @abstractmethod
    def learn(self, rollout_steps: int, progress: float) -> dict[str, float]:
        """Step each environment that many times, and learn. `progress` runs from 0 to 1."""

    def train_iteration(self) -> dict[str, float]:
        """One rollout and its updates. Returns the figures for the curves."""
        settings = self.settings
        progress = self.steps / settings.steps
        rate = interpolate(settings.learning_rate, settings.final_learning_rate, progress)
        self.optimizer.param_groups[0]["lr"] = rate
        fading = float(np.interp(progress, *_RESTART_SCHEDULE))
        self.envs.restart_chance = settings.restarts * fading
        rollout_steps = self.rollout_steps()
        figures = self.learn(rollout_steps, progress) | {"learning_rate": rate}
        self.steps += rollout_steps * settings.envs
        return {f"train/{name}": value for name, value in figures.items()}

    def rollout_steps(self) -> int:
        """The last rollout is cut short, so that a run overshoots by less than a step of each."""
        left = math.ceil((self.settings.steps - self.steps) / self.settings.envs)
        return min(self.settings.rollout_steps, left)

    def descend(self, loss: Tensor) -> None:
        self.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        parameters = self.optimizer.param_groups[0]["params"]
        nn.utils.clip_grad_norm_(parameters, self.settings.max_grad_norm, foreach=True)
        self.optimizer.step()

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def weights(self) -> dict[str, Tensor]:
        """The live parameters and buffers, by their names in a checkpoint."""
        return self.network.state_dict(prefix="network." if self.graph else "", keep_vars=True)

    def checkpoint(self) -> Checkpoint:
        """A copy of all that a trained agent needs. Its score is left for the caller."""
        if not all(weight.isfinite().all() for weight in self.network.parameters()):
            raise RunError(f"training diverged by step {self.steps:,}; try a lower learning_rate")
        settings, rules, played = self.settings, self.objective.rules, self.objective.paying
        header = Header(
            algorithm=settings.algorithm,
            masked=uses_masks(settings.algorithm),
            steps=self.steps,
            score=0,
            activation=settings.activation,
            features=dict(zip(played.feature_names, played.feature_scales.tolist(), strict=True)),
            actions=list(played.action_names),
            rules_name=rules.name,
            rules=rules.to_dict(),
            shown=list(played.shown) if isinstance(played, RuleRange) else [],
            thermometer=settings.thermometer,
            graph=self.graph,
        )
        weights = self.weights()
        if not self.graph:  # play needs no critic
            weights = {name: weights[name] for name in weights if name.startswith("actor.")}
        return Checkpoint(header, _copies(weights) | self._constants)

    def snapshot(self) -> dict[str, Array]:
        """A copy of all that training needs in order to go on."""
        weights, scale = self.weights(), self.envs.reward_scale
        moments = {
            f"adam.{name}.{key}": moment
            for name, weight in weights.items()
            for key, moment in self.optimizer.state.get(weight, {}).items()
        }
        returns = np.array([scale.mean_square, scale.samples])
        return _copies(weights | moments) | self._constants | {"returns": returns}

    def saved_model(self) -> bytes | None:
        """A file in the format of the library that learns, if one does."""
        return None

    def restore(self, tensors: Mapping[str, Array], steps: int) -> None:
        """Go on from a snapshot. Raises ValueError if it is of another network than this."""
        shapes = {name: tensor.shape for name, tensor in self.snapshot().items()}
        weights = self.weights()
        trained = [name for name in weights if f"adam.{name}.step" in tensors]
        for name in trained:
            moment = f"adam.{name}.exp_avg"
            shapes |= {f"adam.{name}.step": (), moment: shapes[name], f"{moment}_sq": shapes[name]}
        for name in {**shapes, **tensors}:
            if name not in tensors or tensors[name].shape != shapes.get(name):
                raise ValueError(f"{name} is missing or has another shape")
        for name, weight in weights.items():
            weight.data.copy_(torch.tensor(tensors[name]))
        for name in trained:
            self.optimizer.state[weights[name]] = {
                key: torch.tensor(tensors[f"adam.{name}.{key}"])
                for key in ("step", "exp_avg", "exp_avg_sq")
            }
        self.optimizer.load_state_dict(self.optimizer.state_dict())  # moves each to its device
        scale, (mean_square, samples) = self.envs.reward_scale, tensors["returns"].tolist()
        scale.mean_square, scale.samples, self.steps = mean_square, int(samples), steps


def interpolate(first: float, last: float, progress: float) -> float:
    return first + (last - first) * progress


def _copies(tensors: Mapping[str, Tensor]) -> dict[str, Array]:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}
