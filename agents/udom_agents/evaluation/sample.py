"""Games that were played once, and can be measured or told afterwards."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import mean_return
from udom_agents.evaluation.simulate import Games, Watcher, simulate
from udom_agents.players.basic import Agent
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.core.design import Measure, Position, Transitions


class Sample:
    """Only the actions are kept. Playing them again is quick, however slow the agent was."""

    def __init__(self, rules: Ruleset, agent: Agent, seeds: Array) -> None:
        self.rules, self.seeds = rules, seeds
        self._steps: list[tuple[Array, Array]] = []
        self.games: Games = simulate(rules, _Recorder(agent, self._steps), seeds)
        self.value = mean_return(rules, self.games.returns)

    def totals(self, measure: Measure) -> Array:
        """One row a game, one column for each of the measure's names."""
        totals = np.zeros((len(self.seeds), len(measure.names)))
        notes = np.zeros((len(self.seeds), measure.notes), np.bool_)

        def watch(games: Array, transitions: Transitions) -> None:
            own_notes = notes[games]
            totals[games] += measure.count(transitions._replace(notes=own_notes))
            notes[games] = own_notes

        self.replay(watch)
        return totals

    def expect(self, measure: Measure) -> dict[str, Figure]:
        columns = map(_mean_count, self.totals(measure).T)
        return dict(zip(measure.names, columns, strict=True))

    def openings(self, kind_of: Callable[[Array], Array]) -> dict[int, Position]:
        """For each kind of situation that came up, the position in which it most often began.

        `kind_of` gives each state's kind, or -1.
        """
        last, counts = np.full(len(self.seeds), -1), Counter[tuple[int, bytes]]()

        def watch(games: Array, transitions: Transitions) -> None:
            kinds = kind_of(transitions.before)
            for row in np.flatnonzero((kinds >= 0) & (kinds != last[games])).tolist():
                counts[int(kinds[row]), transitions.before[row : row + 1].tobytes()] += 1
            last[games] = kinds

        self.replay(watch)
        commonest = dict(key for key, _ in reversed(counts.most_common()))
        rules = self.rules
        states = np.frombuffer(b"".join(commonest.values()), rules.mechanics.State)
        positions = (rules.position(state) for state in states.view(np.recarray))
        return dict(zip(commonest, positions, strict=True))

    def replay(self, watcher: Watcher, count: int | None = None) -> None:
        """Of the first `count` games, or of all."""
        seeds = self.seeds[:count]
        steps = (actions[games < len(seeds)] for games, actions in self._steps)
        simulate(self.rules, _Replayer(filter(len, steps)), seeds, watcher)

    def actions_of(self, game: int) -> list[int]:
        return [int(action) for games, actions in self._steps for action in actions[games == game]]


def _mean_count(counts: Array) -> Figure:
    """What never happened may still be possible: the rule of three bounds its chance."""
    return Figure.mean_of(counts) if counts.any() else Figure(0.0, (0.0, 3 / len(counts)), counts)


class _Recorder:
    def __init__(self, agent: Agent, steps: list[tuple[Array, Array]]) -> None:
        self._agent, self._steps = agent, steps

    def act(self, view: View) -> Array:
        games = view.games.astype(np.int32)
        actions = np.array(self._agent.act(view))
        self._steps.append((games, actions))
        return actions


class _Replayer:
    def __init__(self, actions: Iterator[Array]) -> None:
        self._actions = actions

    def act(self, view: View) -> Array:
        return next(self._actions)
