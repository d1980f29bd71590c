"""Small dense nets and Adam, with the derivatives written out.

At this size autograd and per-layer optimizers cost more than the arithmetic. Values are held with
one column a sample, so that work across a few actions runs along whole rows.
"""

import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

_MOMENTUM, _SQUARE_MOMENTUM, _ADAM_EPSILON = 0.9, 0.999, 1e-5
_SIZES_KEPT = 4  # of batches, whose working memory is used again


class _Activation(NamedTuple):
    apply: Callable[[Tensor], Tensor]
    pull_back: Callable[[Tensor, Tensor], Tensor]  # a slope, given the outputs; in place


_ACTIVATIONS = {
    "relu": _Activation(
        torch.relu_,
        lambda slope, out: torch.ops.aten.threshold_backward.grad_input(
            slope, out, 0, grad_input=slope
        ),
    ),
    "tanh": _Activation(
        torch.tanh_,
        lambda slope, out: torch.ops.aten.tanh_backward.grad_input(slope, out, grad_input=slope),
    ),
}


class Shape(NamedTuple):
    widths: Sequence[int]  # from the inputs to the outputs
    output_gain: float  # the size of the last layer's first weights


class _Layer(NamedTuple):
    weight: Tensor
    bias: Tensor
    weight_slope: Tensor
    bias_slope: Tensor


class Net:
    def __init__(self, layers: Sequence[_Layer], activation: str) -> None:
        self._layers, self._activation = layers, _ACTIVATIONS[activation]
        self._inputs: list[Tensor] = []
        self._spaces = functools.lru_cache(_SIZES_KEPT)(self._new_spaces)

    def __call__(self, observations: Tensor) -> Tensor:
        """From one row a sample to one column a sample."""
        *hidden, last = self._layers
        self._inputs = [observations.T]
        for layer, (values, _) in zip(hidden, self._spaces(len(observations)), strict=True):
            torch.mm(layer.weight, self._inputs[-1], out=values)
            self._inputs.append(self._activation.apply(values.add_(layer.bias)))
        return (last.weight @ self._inputs[-1]).add_(last.bias)

    def pull_back(self, slope: Tensor) -> None:
        """Set each weight's slope, from the loss's slope in the outputs of the last call."""
        spaces = self._spaces(slope.shape[1])
        for depth in reversed(range(len(self._layers))):
            layer, inputs = self._layers[depth], self._inputs[depth]
            torch.mm(slope, inputs.T, out=layer.weight_slope)
            torch.sum(slope, dim=1, keepdim=True, out=layer.bias_slope)
            if depth:
                slope = torch.mm(layer.weight.T, slope, out=spaces[depth - 1][1])
                self._activation.pull_back(slope, inputs)

    def _new_spaces(self, samples: int) -> list[tuple[Tensor, ...]]:
        """For each hidden layer's values and slopes. Fresh memory costs more than filling it."""
        biases = (layer.bias for layer in self._layers[:-1])
        return [bias.new_empty(2, len(bias), samples).unbind() for bias in biases]


class Nets:
    """Named nets whose weights are one flat tensor, so that Adam moves them all at once."""

    def __init__(
        self, shapes: Mapping[str, Shape], activation: str, device: torch.device, seed: int
    ) -> None:
        self._sizes = {
            f"{name}.{depth}.{kind}": size
            for name, shape in shapes.items()
            for depth, (inputs, outputs) in enumerate(itertools.pairwise(shape.widths))
            for kind, size in [("weight", (outputs, inputs)), ("bias", (outputs,))]
        }
        total = sum(map(math.prod, self._sizes.values()))
        self.weights, self._slopes, self._mean, self._square = torch.zeros(4, total, device=device)
        self._updates = torch.zeros(())
        weights, slopes = self._by_name(self.weights), self._by_name(self._slopes)
        generator = torch.Generator().manual_seed(seed)
        self._nets = {}
        for name, shape in shapes.items():
            gains = [*[math.sqrt(2)] * (len(shape.widths) - 2), shape.output_gain]
            layers = []
            for depth, gain in enumerate(gains):
                weight, bias = f"{name}.{depth}.weight", f"{name}.{depth}.bias"
                first = torch.nn.init.orthogonal_(torch.empty(self._sizes[weight]), gain, generator)
                weights[weight].copy_(first)
                columns = weights[bias][:, None], slopes[bias][:, None]
                layers.append(_Layer(weights[weight], columns[0], slopes[weight], columns[1]))
            self._nets[name] = Net(layers, activation)

    def __getitem__(self, name: str) -> Net:
        return self._nets[name]

    def descend(self, rate: float, max_norm: float) -> None:
        """One step of Adam down the slopes, whose joint norm is first cut to `max_norm`."""
        slopes = self._slopes
        slopes *= (max_norm / (slopes.norm() + 1e-6)).clamp_(max=1)
        updates = self._updates.add_(1).item()
        self._mean.lerp_(slopes, 1 - _MOMENTUM)
        self._square.lerp_(slopes.square_(), 1 - _SQUARE_MOMENTUM)
        settled = math.sqrt(1 - _SQUARE_MOMENTUM**updates)
        spread = self._square.sqrt().add_(_ADAM_EPSILON * settled)
        self.weights.addcdiv_(self._mean, spread, value=-rate * settled / (1 - _MOMENTUM**updates))

    def state(self) -> dict[str, Tensor]:
        """The live weights and Adam's record of each, by their names in a checkpoint."""
        state = self._by_name(self.weights)
        means, squares = self._by_name(self._mean), self._by_name(self._square)
        for name in self._sizes:
            record = {"step": self._updates, "exp_avg": means[name], "exp_avg_sq": squares[name]}
            state |= {f"adam.{name}.{key}": tensor for key, tensor in record.items()}
        return state

    def _by_name(self, flat: Tensor) -> dict[str, Tensor]:
        parts = torch.split(flat, [math.prod(size) for size in self._sizes.values()])
        return {
            name: part.view(size)
            for (name, size), part in zip(self._sizes.items(), parts, strict=True)
        }
