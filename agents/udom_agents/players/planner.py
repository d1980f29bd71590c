"""A player for games too large to solve: it tries each action in rollouts, on its own dice."""

import functools

import numpy as np

from udom_agents.errors import AgentError
from udom_agents.players import rollouts
from udom_agents.players.scripted import every_script, follow
from udom_env import Ruleset, View
from udom_env.compile.records import Array, as_words, take

DEFAULT_EFFORT = 300  # thousands of imagined steps for one decision
_STEPS_FOR_A_SAMPLE = 600_000_000
_LEAST_ROLLOUTS = 300  # for one decision; fewer cannot tell actions apart
_MOST_ROLLOUTS = 4_096
_REHEARSALS = (1_000, 6_000)  # a style must win a short match to play the long one
_MOST_VARIATIONS = 400
_TUNING_STEPS = 60_000_000
_COST_OF_A_LEVEL = 6.0  # it is part of the state, and is redrawn for each rollout
_MOST_REMEMBERED = 300_000_000  # bytes of states


class Planner:
    """Tunes the best script to the rules, then improves on it by one step of lookahead.

    Its choice depends only on the seed and the state, so its exact value can be worked out.
    What the rules hide, it guesses anew for each rollout.
    With an effort of 0 it plays the tuned script as it is. With no script, rollouts are random.
    """

    def __init__(self, rules: Ruleset, seed: int = 0, effort: int | None = None) -> None:
        self._rules, self._seed = rules, seed % 2**63
        self._budget = 1_000 * (DEFAULT_EFFORT if effort is None else effort)
        if not rules.game.scripts:
            self._budget = max(self._budget, 1_000)
        self._style, self._game_length = _tuned_style(rules, self._seed)
        self._decided: dict[bytes, int] = {}

    def share_out(self, games: int) -> None:
        """Lower the effort, so that this many long games take no longer than as many short ones."""
        fair_share = _STEPS_FOR_A_SAMPLE / (games * self._game_length * _step_cost(self._rules))
        worthwhile = fair_share > _LEAST_ROLLOUTS * self._game_length
        has_no_script = not self._rules.game.scripts
        self._budget = min(self._budget, int(fair_share)) if worthwhile or has_no_script else 0

    @property
    def looks_ahead(self) -> bool:
        return self._budget > 0

    def act(self, view: View) -> Array:
        if not self.looks_ahead:
            return follow(self._rules, self._style, view)
        if len(self._decided) * view.states.itemsize > _MOST_REMEMBERED:
            self._decided.clear()
        keys = [row.tobytes() for row in as_words(view.states)]
        new = {key: row for row, key in enumerate(keys) if key not in self._decided}
        actions, _ = self._plan(view.select(np.fromiter(new.values(), np.int64)), self._budget)
        self._decided.update(zip(new, actions.tolist(), strict=True))
        return np.array([self._decided[key] for key in keys])

    def action_values(self, view: View) -> Array:
        """Estimates, with the script playing on after the action; -inf where it is illegal."""
        budget = int(1_000 * DEFAULT_EFFORT / _step_cost(self._rules))
        return np.where(view.masks, self._plan(view, budget)[1], -np.inf)

    def _plan(self, view: View, budget: int) -> tuple[Array, Array]:
        rules, choices = self._rules, view.masks.shape[1]
        racing, values = view.masks.copy(), np.zeros(view.masks.shape)
        mask, samples = np.zeros(choices, np.int8), np.empty((choices, _MOST_ROLLOUTS))
        # A guess at what one game hides must not be left in the rules for the next.
        parts = [slice(row, row + 1) for row in range(len(view))] if rules.hidden else [slice(None)]
        for rows in parts:
            rules.compiled(rollouts.plan)(
                _own_copy(rules),
                rules.tables.faces,
                self._style,
                view.states[rows],
                racing[rows],
                self._seed,
                budget,
                mask,
                samples,
                values[rows],
            )
        return racing.argmax(axis=1), values


def _own_copy(rules: Ruleset) -> Array:
    """Of the compiled rules, which `resample_hidden` may write in."""
    if rules.hidden and not rules.game.resample_hidden:
        raise AgentError(f"{rules.game.name} has no resample_hidden, so the planner would cheat")
    return take(rules.tables.rules, np.arange(1))


def _step_cost(rules: Ruleset) -> float:
    """Roughly, against a small game's. Effort is counted and never timed, so results repeat."""
    return max(_COST_OF_A_LEVEL if rules.family else 1.0, len(rules.action_names) / 40)


@functools.lru_cache(maxsize=16)
def _tuned_style(rules: Ruleset, seed: int) -> tuple[Array, float]:
    """The best script, after a search for small gains, and the mean length of its games."""
    kernel, own_rules = rules.compiled(rollouts.rehearse), _own_copy(rules)
    generator, vary = np.random.default_rng(seed), rules.game.vary_style
    mask, spent = np.zeros(len(rules.action_names), np.int8), 0

    def rehearse(style: Array, games: int, dice: int) -> Array:
        nonlocal spent
        returns = np.empty(games)
        spent += kernel(own_rules, rules.tables.faces, style, seed ^ dice, mask, returns)
        return returns

    scripts = [script.style for script in every_script(rules).values()] or [np.zeros(1, np.int64)]
    best = max(scripts, key=lambda style: rehearse(style, _REHEARSALS[0], 0).mean())
    to_beat = [rehearse(best, games, games) for games in _REHEARSALS]
    for _ in range(_MOST_VARIATIONS):
        if vary is None or spent * _step_cost(rules) > _TUNING_STEPS:
            break
        rival, results = vary(rules.spec, best, generator), []
        for games, standard in zip(_REHEARSALS, to_beat, strict=True):
            results.append(rehearse(rival, games, games))
            gains = results[-1] - standard
            if gains.mean() <= 0 or (
                games == _REHEARSALS[-1] and gains.mean() < gains.std() / games**0.5
            ):
                break
        else:
            best, to_beat = rival, results
    before = spent
    rehearse(best, _REHEARSALS[0], 0)
    return best, (spent - before) / _REHEARSALS[0]
