"""What a player does in a game, in the few figures that are worth following as it learns."""

from collections.abc import Sequence

import numpy as np

from udom_env import Ruleset
from udom_env.compile.records import Array
from udom_env.core.design import Measure, Transitions


def tactic_measure(rules: Ruleset) -> Measure:
    """The game's statistics and counters, its tactics, and all that the probe counts in play.

    A habit has a column for each subject, such as `farming/random_encounters`. The measure may
    keep notes, which `TacticCounter` does for it.
    """
    design = rules.design
    counters = [it for it in rules.counter_names if it != "legal_actions"]
    tactics = [it.subject for it in design.restrictions if it.is_tactic]
    actions = [name for name in tactics if name in rules.action_names]
    numbers = np.array([rules.action_names.index(name) for name in actions], np.int64)

    def uses(transitions: Transitions) -> Array:
        taken: Array = transitions.action[:, None] == numbers
        return taken

    def events(transitions: Transitions) -> Array:
        return np.column_stack([transitions.events[name] for name in counters])

    return _joined(
        [
            ("", design.measure),
            ("", Measure(tuple(counters), events)),
            ("", Measure(tuple(actions), uses)),
            *(("", it.shown_by) for it in design.restrictions if it.shown_by),
            *((f"{kind}/", it) for kind, (it, _) in design.measured_habits().items()),
        ]
    )


class TacticCounter:
    """A watcher for `simulate`, over this many games."""

    def __init__(self, rules: Ruleset, games: int) -> None:
        self._design, self._measure = rules.design, tactic_measure(rules)
        self._notes = np.zeros((games, self._measure.notes), np.bool_)
        self._totals = np.zeros(len(self._measure.names))

    def __call__(self, games: Array, transitions: Transitions) -> None:
        notes = self._notes[games]
        self._totals += self._measure.count(transitions._replace(notes=notes)).sum(axis=0)
        self._notes[games] = notes

    def means(self) -> dict[str, float]:
        """For each game. A habit has the probe's figure: that of its most suspect subject."""
        means = (self._totals / len(self._notes)).tolist()
        named = dict(zip(self._measure.names, means, strict=True))
        figures = {name: mean for name, mean in named.items() if "/" not in name}
        for kind, (_, limit) in self._design.measured_habits().items():
            worst = max if ">" in limit.relation else min
            if own := [mean for name, mean in named.items() if name.startswith(f"{kind}/")]:
                figures[kind] = worst(own)
        return figures


def _joined(parts: Sequence[tuple[str, Measure]]) -> Measure:
    """Measures side by side, each with a prefix for its names. The first to use a name keeps it."""
    names = [
        prefix + name.replace(" ", "_").replace("/", "_")
        for prefix, measure in parts
        for name in measure.names
    ]
    unique = tuple(dict.fromkeys(names))
    kept = [names.index(name) for name in unique]
    bounds = np.cumsum([0, *(measure.notes for _, measure in parts)])

    def count(transitions: Transitions) -> Array:
        columns = [
            it.count(
                transitions._replace(notes=transitions.notes[:, first:last])
                if it.notes
                else transitions
            )
            for (_, it), first, last in zip(parts, bounds[:-1], bounds[1:], strict=True)
        ]
        return np.hstack(columns)[:, kept]

    return Measure(unique, count, int(bounds[-1]))
