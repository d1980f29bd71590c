"""A policy's games as they are really played: exactly, but cut off at `max_steps`.

The chance of being in each state is carried forward a move at a time. A state's moves are listed
when it is first reached, so the many that are too unlikely to matter never are.
"""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from udom_env.compile.jit import kernel
from udom_env.compile.records import F64, I16, I32, I64, Array, Flag, Record, Vec, as_words
from udom_env.core.game import DEFAULT_MAX_STATES, PLAYER
from udom_env.core.ruleset import Ruleset
from udom_env.runtime.batch import start_state
from udom_env.runtime.view import View
from udom_env.solver.budget import Budget
from udom_env.solver.graph import END, Label, edges_of, label_table, labels_in, new_table
from udom_env.solver.keys import Packer
from udom_env.solver.listing import enumerate_outcomes
from udom_env.solver.policy import CheckedPolicy, Policy
from udom_env.solver.table import Growing, starts_of
from udom_env.solver.threads import spans

NEGLIGIBLE = 1e-16  # a chance of being in one state at one time
_NODES_AT_ONCE = 16_384
_WORTH_A_NOTICE = 2_000_000


class Node(Record):
    chance: F64  # of being here, and still to move on
    visits: F64
    first_edge: I64
    first_choice: I64
    edges: I32  # 0 until they are listed
    choices: I16
    is_players: Flag


class Choice(Record):
    """An action that the policy may choose. Edges have only the legal actions that are played."""

    chance: F64
    action: I16


class Decisions(NamedTuple):
    """Some states in which the player moves. Arrays have a row a state and a column an action."""

    view: View
    taken: Array  # how many times in a game
    cut_off: Array  # the chance that time runs out here, with this action next


class FiniteHorizonEvaluation:
    """Unlike a `Chain`, it has finite answers for a policy that loops."""

    def __init__(
        self, rules: Ruleset, policy: Policy, max_states: int = DEFAULT_MAX_STATES
    ) -> None:
        self.rules, self._policy = rules, CheckedPolicy(rules, policy)
        self._packer, self._budget = Packer(rules), Budget(rules, max_states)
        self._table, self._nodes = new_table(self._packer), Growing(Node.dtype)
        self._targets, self._label_of = Growing(np.int32), Growing(np.int32)
        self._labels = label_table()
        self._choices = Growing(Choice.dtype)
        self.value = 0.0
        waiting = self._number(self._packer.pack(start_state(rules)), np.array([PLAYER]))
        self._nodes.array["chance"][waiting] = 1
        for _ in range(rules.max_steps):
            if len(waiting := self._step(waiting)) == 0:
                break
        self._list(waiting)
        self.cut_off = float(self._nodes.array["chance"][waiting].sum())  # the chance of it

    def decisions(self) -> Iterator[Decisions]:
        nodes = self._nodes.array
        reached = np.flatnonzero((nodes["edges"] > 0) & (nodes["is_players"] > 0))
        for numbers in _in_parts(reached):
            part = nodes[numbers]
            rows = np.repeat(np.arange(len(part)), part["choices"])
            offsets = part["first_choice"] - starts_of(part["choices"])
            choices = self._choices.array[np.arange(len(rows)) + offsets[rows]]
            chances = np.zeros((len(part), len(self.rules.action_names)))
            chances[rows, choices["action"]] = choices["chance"]
            yield Decisions(
                View(self.rules, self._packer.unpack(self._table.keys[numbers])),
                part["visits"][:, None] * chances,
                part["chance"][:, None] * chances,
            )

    def _step(self, moving: Array) -> Array:
        """From nodes where the player moves, through the dice's, to those where it next does."""
        waiting = []
        while len(moving):
            self._list(moving)
            nodes = self._nodes.array
            chances, nodes["chance"][moving] = nodes["chance"][moving], 0
            reached = np.empty(nodes["edges"][moving].sum(), np.int32)
            edges = self._targets.array, self._label_of.array, labels_in(self._labels)
            count, reward = _move(nodes, *edges, moving, chances, reached)
            self.value += reward
            is_players = nodes["is_players"][reached[:count]] > 0
            waiting.append(reached[:count][is_players])
            moving = self._likely(reached[:count][~is_players])
        return self._likely(np.concatenate(waiting))

    def _likely(self, numbers: Array) -> Array:
        chances = self._nodes.array["chance"]
        likely = chances[numbers] >= NEGLIGIBLE
        chances[numbers[~likely]] = 0
        return numbers[likely]

    def _list(self, numbers: Array) -> None:
        for part in _in_parts(numbers[self._nodes.array["edges"][numbers] == 0]):
            states = self._packer.unpack(self._table.keys[part])
            counts, first = np.zeros(len(part), np.int64), self._targets.count
            chances = self._policy.chances(states)
            self._keep_choices(part, chances)
            for listed in enumerate_outcomes(self.rules, states, chances):
                sources, keys, labels = edges_of(self._packer, listed)
                self._targets.extend(self._number(keys, listed.outcomes["turn"]))
                self._label_of.extend(self._labels.number(as_words(labels)))
                counts += np.bincount(sources, minlength=len(part))
            nodes = self._nodes.array
            nodes["edges"][part], nodes["first_edge"][part] = counts, first + starts_of(counts)
            size = self._table.keys.nbytes + nodes.nbytes + 2 * self._targets.array.nbytes
            self._budget.check(len(nodes), size + self._choices.array.nbytes)

    def _keep_choices(self, numbers: Array, chances: Array) -> None:
        rows, actions = np.nonzero(chances)
        nodes, counts = self._nodes.array, np.bincount(rows, minlength=len(numbers))
        nodes["choices"][numbers] = counts
        nodes["first_choice"][numbers] = self._choices.count + starts_of(counts)
        choices = np.zeros(len(rows), Choice.dtype)
        choices["chance"], choices["action"] = chances[rows, actions], actions
        self._choices.extend(choices)

    def _number(self, keys: Array, turns: Array) -> Array:
        numbers = self._table.number(keys)
        if self._nodes.count < _WORTH_A_NOTICE <= len(self._table):
            logging.getLogger(__name__).info("Following millions of states. --estimate is quicker.")
        self._nodes.extend(np.zeros(len(self._table) - self._nodes.count, Node.dtype))
        self._nodes.array["is_players"][numbers] = turns & PLAYER
        return numbers


def _in_parts(numbers: Array) -> Iterator[Array]:
    return (numbers[part] for part in spans(len(numbers), _NODES_AT_ONCE))


@kernel
def _move(
    nodes: Vec[Node],
    targets: Array,
    label_of: Array,
    labels: Vec[Label],
    moving: Array,
    chances: Array,
    reached: Array,
) -> tuple[int, float]:
    """Pass chances along edges. Returns how many nodes got their first, and the mean reward."""
    count, reward = 0, 0.0
    for index in range(len(moving)):
        node = nodes[moving[index]]
        node.visits += chances[index]
        for edge in range(node.first_edge, node.first_edge + node.edges):
            label, target = labels[label_of[edge]], targets[edge]
            share = chances[index] * label.chance
            reward += share * label.reward
            if target != END and share > 0:
                if nodes[target].chance == 0:
                    reached[count] = target
                    count += 1
                nodes[target].chance += share
    return count, reward
