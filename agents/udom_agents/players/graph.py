"""A network's forward pass as data, so that a checkpoint of any module plays without its code.

`torch.export` reduces the module to Core ATen, PyTorch's stable set of arithmetic operators.
Playing a graph calls those operators and nothing else, so a stranger's file can run no code.
"""

import copy
import operator
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, fx, nn

from udom_agents.errors import RunError
from udom_agents.players.checkpoints import Graph, Operation
from udom_env.compile.records import Array

_ROWS = 128  # a graph has one batch size, so a state gets the same action in any batch
_INPUTS, _MEMORY, _ITEM = "inputs", "memory", "getitem"
_TORCH_CONSTANTS = (torch.dtype, torch.layout, torch.memory_format)


class _Actor(nn.Module):
    """What play needs of a network: the actions' scores, and the next memory."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        if memory.shape[1]:
            logits, _, memory = self.network(inputs, memory)
            return logits, memory
        outputs = self.network(inputs)
        return outputs if isinstance(outputs, Tensor) else outputs[0], memory


def export_graph(network: nn.Module, inputs: int, memory: int) -> tuple[Graph, dict[str, Array]]:
    """The graph, and the tensors that it reads besides the network's `state_dict`."""
    actor = _Actor(copy.deepcopy(network)).cpu().eval()
    try:
        with warnings.catch_warnings(action="ignore"):  # of torch's own internals
            example = torch.zeros(_ROWS, inputs), torch.zeros(_ROWS, memory)
            program = torch.export.export(actor, example).run_decompositions()
        return _graph_of(program, memory)
    except Exception as error:  # tracing runs the user's code, which can raise anything
        raise RunError(
            f"{type(network).__name__} cannot be saved, since torch.export cannot reduce it to "
            f"plain operators: {str(error).strip().splitlines()[0]}"
        ) from error


def _graph_of(program: torch.export.ExportedProgram, memory: int) -> tuple[Graph, dict[str, Array]]:
    specs = program.graph_signature.input_specs
    given = iter([_INPUTS, _MEMORY])
    names = {spec.arg.name: spec.target or next(given) for spec in specs}
    operations, outputs = [], []

    def plain(value: Any) -> Any:
        if isinstance(value, fx.Node):
            return {"value": names.get(value.name, f"%{value.name}")}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        if isinstance(value, _TORCH_CONSTANTS):
            return {"torch": str(value).removeprefix("torch.")}
        if isinstance(value, float):
            return {"float": repr(value)}  # JSON has no infinity
        return value

    for node in program.graph.nodes:
        if node.op == "output":
            outputs = plain(node.args[0][-2:])
        elif node.op == "call_function" and node.users:  # the others are assertions
            name = _ITEM if node.target is operator.getitem else str(node.target)
            _operator(name)
            options = {key: plain(it) for key, it in node.kwargs.items() if key != "device"}
            operations.append(
                Operation(name=f"%{node.name}", op=name, args=plain(node.args), kwargs=options)
            )
    constants = {name: it.detach().numpy().copy() for name, it in program.constants.items()}
    return Graph(rows=_ROWS, memory=memory, operations=operations, outputs=outputs), constants


def _operator(name: str) -> Callable[..., Any]:
    if name == _ITEM:
        return operator.getitem
    match name.split("."):
        case ["aten", packet, overload]:
            found: Any = getattr(getattr(torch.ops.aten, packet, None), overload, None)
            if {torch.Tag.core, torch.Tag.pointwise} & set(getattr(found, "tags", ())):
                return found  # type: ignore[no-any-return]
    raise ValueError(f"{name} is not an operator of Core ATen")


class GraphPolicy:
    """Raises ValueError if the graph does not run, or does not give these sizes."""

    def __init__(
        self, graph: Graph, tensors: Mapping[str, Array], inputs: int, actions: int
    ) -> None:
        self._graph, self._actions = graph, actions
        self._operators = [_operator(operation.op) for operation in graph.operations]
        self._tensors = {name: torch.tensor(tensor) for name, tensor in tensors.items()}
        try:
            self.step(np.zeros((1, inputs), np.float32), np.zeros((1, graph.memory), np.float32))
        except (AttributeError, LookupError, RuntimeError, TypeError) as error:
            raise ValueError(f"its graph does not run: {str(error).splitlines()[0]}") from None

    def step(self, inputs: Array, memory: Array) -> tuple[Array, Array]:
        """The actions' scores, and the next memory."""
        scores = np.empty((len(inputs), self._actions), np.float32)
        next_memory = np.empty_like(memory)
        for first in range(0, len(inputs), self._graph.rows):
            rows = slice(first, first + self._graph.rows)
            count = len(inputs[rows])
            outputs = self._run(self._padded(inputs[rows]), self._padded(memory[rows]))
            scores[rows], next_memory[rows] = (output[:count].numpy() for output in outputs)
        return scores, next_memory

    def _padded(self, rows: Array) -> Tensor:
        return torch.from_numpy(np.pad(rows, ((0, self._graph.rows - len(rows)), (0, 0))))

    @torch.no_grad()
    def _run(self, inputs: Tensor, memory: Tensor) -> Any:
        values = self._tensors | {_INPUTS: inputs, _MEMORY: memory}
        for function, operation in zip(self._operators, self._graph.operations, strict=True):
            options = {key: _argument(it, values) for key, it in operation.kwargs.items()}
            values[operation.name] = function(*_argument(operation.args, values), **options)
        return _argument(self._graph.outputs, values)


def _argument(stored: Any, values: Mapping[str, Any]) -> Any:
    match stored:
        case {"value": name}:
            return values[name]
        case {"float": text}:
            return float(text)
        case {"torch": name} if isinstance(constant := vars(torch).get(name), _TORCH_CONSTANTS):
            return constant
        case list():
            return [_argument(item, values) for item in stored]
    return stored
