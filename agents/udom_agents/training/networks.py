"""The networks that come with the package, and the check of a user's own.

A network is built as `Network(inputs, actions)`, and its `forward` takes a batch of inputs:

- For PPO, `forward(inputs)` gives `(logits, values)`.
- One with a `memory_size` is recurrent: `forward(inputs, memory)` gives `(logits, values, memory)`.
- For DQN, `forward(inputs)` gives the action values.
"""

import inspect
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn

from udom_agents.errors import RunError
from udom_agents.training.settings import PPOSettings, Settings
from udom_agents.user_code import load_reference

NetworkFactory: TypeAlias = Callable[[int, int], nn.Module]

_ACTIVATIONS = {"relu": torch.relu_, "tanh": torch.tanh}
_POLICY_GAIN = 0.01  # so that the first policy is nearly uniform


class MLP(nn.ModuleList):
    """Dense layers of these widths, with orthogonal initialisation."""

    def __init__(self, widths: Sequence[int], activation: str, output_gain: float) -> None:
        layers = [nn.Linear(*sizes) for sizes in itertools.pairwise(widths)]
        super().__init__(layers)
        self.activate = _ACTIVATIONS[activation]
        for depth, layer in enumerate(layers, start=1):
            nn.init.orthogonal_(layer.weight, output_gain if depth == len(self) else math.sqrt(2))
            nn.init.zeros_(layer.bias)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs, and the last hidden layer."""
        *hidden, last = self
        for layer in hidden:
            inputs = self.activate(layer(inputs))
        return last(inputs), inputs


class ActorCritic(nn.Module):
    def __init__(self, inputs: int, actions: int, settings: PPOSettings) -> None:
        super().__init__()
        widths, self.share_layers = [inputs, *settings.layers], settings.share_layers
        self.actor = MLP([*widths, actions], settings.activation, _POLICY_GAIN)
        self.critic = MLP(
            [*(widths[-1:] if self.share_layers else widths), 1], settings.activation, 1
        )

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        logits, hidden = self.actor(inputs)
        values, _ = self.critic(hidden if self.share_layers else inputs)
        return logits, values


class RecurrentActorCritic(nn.Module):
    """An `ActorCritic` that also sees the memory of a GRU, which is as wide as its last layer."""

    def __init__(self, inputs: int, actions: int, settings: PPOSettings) -> None:
        super().__init__()
        self.memory_size = settings.layers[-1]
        self.gru = nn.GRUCell(inputs, self.memory_size)
        self.head = ActorCritic(inputs + self.memory_size, actions, settings)

    def forward(self, inputs: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        memory = self.gru(inputs, memory)
        logits, values = self.head(torch.cat([inputs, memory], dim=1))
        return logits, values, memory


class QNetwork(nn.Module):
    def __init__(self, inputs: int, actions: int, settings: Settings) -> None:
        super().__init__()
        self.actor = MLP([inputs, *settings.layers, actions], settings.activation, 0.1)

    def forward(self, inputs: Tensor) -> Tensor:
        values: Tensor = self.actor(inputs)[0]
        return values


def memory_size(network: nn.Module) -> int:
    return int(getattr(network, "memory_size", 0))


def build_network(
    settings: Settings, inputs: int, actions: int, factory: NetworkFactory | None = None
) -> nn.Module:
    """`factory` is the user's class, if it was given in Python and not by name."""
    if not settings.has_custom_network:
        if not isinstance(settings, PPOSettings):
            return QNetwork(inputs, actions, settings)
        built_in = RecurrentActorCritic if settings.network == "gru" else ActorCritic
        return built_in(inputs, actions, settings)
    factory = factory or load_reference(settings.network)
    name = settings.network.rpartition(":")[2]
    try:
        inspect.signature(factory).bind(inputs, actions)
    except TypeError:
        raise RunError(f"{name} must be built as {name}(inputs, actions)") from None
    network = factory(inputs, actions)
    if not isinstance(network, nn.Module) or not list(network.parameters()):
        raise RunError(f"{name}(inputs, actions) must give a torch.nn.Module with parameters")
    _check_outputs(network, name, inputs, actions, isinstance(settings, PPOSettings))
    return network


def _check_outputs(network: nn.Module, name: str, inputs: int, actions: int, ppo: bool) -> None:
    batch, memory = 3, memory_size(network)
    if memory and not ppo:
        raise RunError(f"{name} has a memory_size, and only PPO trains a recurrent network")
    arguments = [torch.zeros(batch, inputs)]
    if memory:
        arguments.append(torch.zeros(batch, memory))
    with torch.no_grad():
        shapes = _shapes(network.eval()(*arguments))
    logits, last = (batch, actions), [(batch, memory)] if memory else []
    allowed = [[logits, values, *last] for values in [(batch,), (batch, 1)]] if ppo else [logits]
    if shapes not in allowed:
        wanted = "(logits, values, memory)" if memory else "(logits, values)"
        raise RunError(
            f"{name}.forward must give {wanted if ppo else 'the action values'}: for a batch of "
            f"{batch}, shaped {allowed[0]}, not {shapes}"
        )


def _shapes(outputs: Any) -> Any:
    if isinstance(outputs, tuple | list):
        return [_shapes(output) for output in outputs]
    return tuple(outputs.shape) if isinstance(outputs, Tensor) else type(outputs).__name__
