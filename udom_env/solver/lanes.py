"""Backing values through one scene for many settings at once, one in each SIMD lane."""

from typing import Annotated, NamedTuple

import numpy as np

from udom_env.compile.intrinsics import add_weighted, blank, clear, copy
from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import F64, Array, Record, Vec
from udom_env.solver.choices import TIE, action_of, is_better
from udom_env.solver.graph import END, Graph
from udom_env.solver.outer import Outer
from udom_env.solver.scenes import SceneTables

LANES = 8
_SETTLED = TIE / 10  # a relative change this small ends the sweeps
_MOST_SWEEPS = 2_000


class Lanes(Record):
    values: Annotated[Vec[F64], LANES]
    steps: Annotated[Vec[F64], LANES]


class Worth(Record):
    value: F64
    steps: F64


class Ledger(NamedTuple):
    """What a back-up reads and writes, beside the graph."""

    rewards: Array  # of each of the patterns' entries
    slots: Array  # by node, where its worth at a stake of 1 is kept; the other stakes follow
    worth: Array


@kernel
def back_up(
    scenes: SceneTables,
    outer: Outer,
    ledger: Ledger,
    settings: Array,
    blocks: Array,
    places: Array,
    nodes: Vec[Lanes],
) -> bool:
    """Give settings their worth. `blocks` parts them into runs of one scene that fit the lanes.

    `places` and `nodes` are room to work in. False if a loop does not settle.
    """
    places[END], worst = 0, blank(Lanes)
    clear(nodes[0])
    for block in range(len(blocks) - 1):
        first, count = blocks[block], blocks[block + 1] - blocks[block]
        scene = outer.scene_of[settings[first]]
        members = scenes.members[scenes.member_starts[scene] : scenes.member_starts[scene + 1]]
        for place in range(len(members)):
            places[members[place]] = 1 + place
        for lane in range(LANES):
            exits = _read_exits(outer, ledger, settings[first + min(lane, count - 1)], nodes, lane)
            worst.values[lane] = 0.0
            for place in range(1, 1 + exits):
                worst.values[lane] = min(worst.values[lane], nodes[place].values[lane])
        if not _sweep(scenes, members[exits:], places, nodes, worst):
            return False
        entries = scenes.entries[scenes.entry_starts[scene] : scenes.entry_starts[scene + 1]]
        for lane in range(count):
            slot = ledger.slots[outer.first + settings[first + lane]]
            for stake in range(len(entries)):
                own, entry = ledger.worth[slot + stake], nodes[places[entries[stake]]]
                own.value, own.steps = entry.values[lane], entry.steps[lane]
    return True


@rule
def _read_exits(outer: Outer, ledger: Ledger, setting: int, nodes: Vec[Lanes], lane: int) -> int:
    """Returns how many there are."""
    place, row = outer.starts[setting], -1
    pattern = outer.patterns[-1 - outer.stream[place]]
    for index in range(pattern.start, pattern.stop):
        entry = outer.entries[index]
        later = ledger.worth[ledger.slots[outer.stream[place + 1 + entry.target]] + entry.slot]
        own = nodes[1 + entry.row]
        if entry.row != row:
            own.values[lane], own.steps[lane], row = 0.0, 0.0, entry.row
        own.values[lane] += entry.chance * (ledger.rewards[index] + later.value)
        own.steps[lane] += entry.chance * later.steps
    return row + 1


@rule
def _sweep(
    scenes: SceneTables, members: Array, places: Array, nodes: Vec[Lanes], worst: Lanes
) -> bool:
    """A loop is iterated from below: from its worth alone, plus that of the worst exit."""
    high = 0
    while high < len(members):
        low, loop, high = high, scenes.loop_of[members[high]], high + 1
        while loop and high < len(members) and scenes.loop_of[members[high]] == loop:
            high += 1
        for place in range(low, high if loop else low):
            own = nodes[places[members[place]]]
            for lane in range(LANES):
                own.values[lane] = scenes.alone.values[members[place]] + worst.values[lane]
                own.steps[lane] = scenes.alone.steps[members[place]]
        for sweep in range(_MOST_SWEEPS + 1):
            if sweep == _MOST_SWEEPS:
                return False
            moved = False
            for place in range(low, high):
                moved |= _update(scenes.graph, places, nodes, members[place])
            if not (loop and moved):
                break
    return True


@rule
def _update(graph: Graph, places: Array, nodes: Vec[Lanes], node: int) -> bool:
    """Give a node the worth of its best choice in each lane. Returns whether that moved it."""
    edge, stop = graph.starts[node], graph.starts[node + 1]
    best, choice, own = blank(Lanes), blank(Lanes), nodes[places[node]]
    for lane in range(LANES):
        best.values[lane], best.steps[lane] = -1e300, np.inf
    while edge < stop:
        action = action_of(graph, edge)
        clear(choice)
        reward = 0.0
        while edge < stop and action_of(graph, edge) == action:
            label, target = graph.labels[graph.label_of[edge]], nodes[places[graph.targets[edge]]]
            add_weighted(choice.values, label.chance, target.values)
            add_weighted(choice.steps, label.chance, target.steps)
            reward += label.chance * label.reward
            edge += 1
        for lane in range(LANES):
            value, steps = choice.values[lane] + reward, choice.steps[lane] + (action >= 0)
            wins = is_better(value, steps, best.values[lane], best.steps[lane], TIE * abs(value))
            best.steps[lane] = steps if wins else best.steps[lane]
            best.values[lane] = value if value > best.values[lane] else best.values[lane]
    moves = 0
    for lane in range(LANES):
        value, steps = best.values[lane], best.steps[lane]
        moves += abs(value - own.values[lane]) > _SETTLED * abs(value)
        moves += abs(steps - own.steps[lane]) > _SETTLED * steps
    copy(own, best)
    return moves > 0
