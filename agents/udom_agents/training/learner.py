"""What every learning algorithm has: games to play, nets to improve, and a state to save."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
import torch

from udom_agents.training.episodes import Episodes
from udom_agents.training.games import Endings, advance, start_games
from udom_agents.training.goal import Goal
from udom_agents.training.nets import Nets, Shape
from udom_agents.training.settings import Settings
from udom_env.engine.range_batch import RangeBatch
from udom_env.engine.records import Array


class Learner(ABC):
    """The net called `actor` rates the actions. It is all that a trained agent needs."""

    def __init__(self, goal: Goal, settings: Settings, device: torch.device, seed: int) -> None:
        self.settings, self.device = settings, device
        self.steps = 0
        self.generator = np.random.default_rng(seed)
        self.games = start_games(goal.paying, settings.envs, self.generator)
        self.observations = self.games.observe()
        self.episodes = Episodes(settings.envs, goal)
        widths = [self.observations.shape[1], *settings.layers]
        shapes = self.shapes(widths, actions=self.games.masks.shape[1])
        self.nets = Nets(shapes, settings.activation, device, seed)

    @abstractmethod
    def shapes(self, widths: list[int], actions: int) -> dict[str, Shape]:
        """The nets, given the widths of the inputs and of the hidden layers."""

    @abstractmethod
    def learn(self, length: int, done: float, rate: float) -> dict[str, float]:
        """Play `length` steps of each game and learn. `done` is the share of the run so far."""

    @torch.inference_mode()
    def improve(self) -> dict[str, float]:
        """Play one rollout and learn from it. Returns the figures for the curves."""
        settings = self.settings
        done = self.steps / settings.steps
        rate = between(settings.learning_rate, settings.final_learning_rate, done)
        # The last rollout is cut short, so that a run overshoots by less than one step a game.
        left = math.ceil((settings.steps - self.steps) / settings.envs)
        figures = self.learn(min(settings.rollout_steps, left), done, rate)
        return {f"train/{name}": value for name, value in figures.items()} | {
            "train/learning_rate": rate
        }

    def play(self, actions: Array) -> tuple[Array, Endings]:
        """One step of every game. The rewards are in the unit that is learnt."""
        variants = self.games.variants.copy() if isinstance(self.games, RangeBatch) else None
        self.observations, rewards, endings = advance(self.games, actions)
        self.episodes.record(rewards, endings, variants)
        self.steps += len(actions)
        return rewards / self.episodes.reward_unit, endings

    def tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    def snapshot(self) -> dict[str, Array]:
        """A copy of all that training needs in order to go on."""
        tensors = {name: live.cpu().numpy().copy() for name, live in self.nets.state().items()}
        return tensors | {"returns": np.array([self.episodes.mean_square, self.episodes.samples])}

    def restore(self, tensors: Mapping[str, Array], steps: int) -> None:
        """Go on from a snapshot. Raises ValueError if it is of other nets than these."""
        shapes = {name: tensor.shape for name, tensor in self.snapshot().items()}
        for name in {**shapes, **tensors}:
            if name not in tensors or tensors[name].shape != shapes.get(name):
                raise ValueError(f"{name} is missing or has another shape")
        for name, live in self.nets.state().items():
            live.copy_(torch.tensor(tensors[name]))
        mean_square, samples = tensors["returns"].tolist()
        self.episodes.mean_square, self.episodes.samples = mean_square, int(samples)
        self.steps = steps


def between(first: float, last: float, done: float) -> float:
    return first + (last - first) * done
