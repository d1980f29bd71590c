"""Every way that one step can turn out, for a player who looks before it moves."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from udom_env import Ruleset, TooLargeError, View
from udom_env.compile.records import Array, as_words, take
from udom_env.core.game import DICE, PLAYER
from udom_env.solver.listing import enumerate_outcomes

RUINOUS = 1e12  # a price this high stands for a ban
_MOST_CHANCE_STEPS = 64  # in one step; what is left after these is taken to end the game
_AFFORDABLE = 150  # outcomes of a state's moves, on average


class Moves(NamedTuple):
    """One row an outcome, of an action or of a chance step after it."""

    places: Array  # of its state and action, in a flat array by both
    chances: Array
    rewards: Array
    turns: Array
    afters: Array


def outcomes_of(view: View, tried: Array) -> Iterator[Moves]:
    """Of the legal actions that are marked in `tried`."""
    states, width = view.states, tried.shape[1]
    places, chances = np.arange(len(view)) * width, np.ones(len(view))
    policy: Array | None = tried.astype(np.float64)
    for _ in range(_MOST_CHANCE_STEPS):
        later = []
        for outcomes, afters, _ in enumerate_outcomes(view.rules, states, policy):
            own = places[outcomes["source"]] + np.maximum(outcomes["action"], 0)
            weights = chances[outcomes["source"]] * outcomes["chance"]
            yield Moves(own, weights, outcomes["reward"], outcomes["turn"], afters)
            rows = np.flatnonzero(outcomes["turn"] & DICE)
            later.append((own[rows], weights[rows], as_words(afters)[rows]))
        if not sum(len(own) for own, *_ in later):
            return
        places, chances, words = map(np.concatenate, zip(*later, strict=True))
        states, policy = words.view(states.dtype).reshape(-1), None


def expected_returns(view: View, tried: Array, value_of: Callable[[View], Array]) -> Array:
    """By state and action: the step's reward, and what `value_of` makes of where it leads."""
    totals = np.zeros(tried.size)
    for moves in outcomes_of(view, tried):
        returns, rows = moves.rewards.copy(), np.flatnonzero(moves.turns & PLAYER)
        returns[rows] += value_of(View(view.rules, take(moves.afters, rows))) if len(rows) else 0
        np.add.at(totals, moves.places, moves.chances * returns)
    return totals.reshape(tried.shape)


def has_ruin(rules: Ruleset) -> bool:
    return bool(rules.reward_weights.min() <= -RUINOUS)


def safe_masks(view: View) -> Array:
    """The legal actions that cannot be ruinous within the step, or all if there are none."""
    safe = view.masks.astype(np.bool_)
    for moves in outcomes_of(view, view.masks):
        safe.flat[moves.places[moves.rewards <= -RUINOUS]] = False
    return np.where(safe.any(axis=1, keepdims=True), safe, view.masks)


def can_look_ahead(view: View) -> bool:
    """Whether it is fair, and quick enough in states like these."""
    if view.rules.hidden or view.rules.family:
        return False
    left = _AFFORDABLE * len(view)
    try:
        for moves in outcomes_of(view, view.masks):
            if (left := left - len(moves.places)) < 0:
                return False
    except TooLargeError:
        return False
    return True
