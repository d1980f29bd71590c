"""Short narrated games that show a finding."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.trace import Trace
from udom_env import Ruleset
from udom_env.compile.records import Array
from udom_env.core.design import Measure
from udom_env.replay import Replay
from udom_env.runtime.batch import Batch, transitions_between
from udom_env.runtime.env_runtime import PLAYING
from udom_env.runtime.narration import situation, tell_step
from udom_env.runtime.snapshots import capture
from udom_env.solver import Solution
from udom_env.solver.nearest import nearest_loop

_MOST_LINES = 22
_LEAD_UP = 3  # steps told before each telling one


class Line(NamedTuple):
    step: int | None  # None where steps are left out
    text: str
    telling: bool  # whether this is the very thing that the story is to show


@dataclass(frozen=True)
class Story:
    replay: Replay
    total: float
    opening: str
    lines: list[Line]

    @property
    def file_name(self) -> str:
        """Named for the game itself, so that a later probe never replaces it with another."""
        game = self.replay
        content = repr((game.rules.digest, game.seed, game.position, game.actions, game.caption))
        return f"replays/{hashlib.sha256(content.encode()).hexdigest()[:10]}.json"


def typical_story(caption: str, sample: Sample) -> Story:
    """The shortest of the games whose return is nearest the mean."""
    distances = np.abs(sample.games.returns - sample.value.value)
    return _shortest(caption, sample, distances == distances.min())


def story_showing(
    caption: str, sample: Sample, measure: Measure, name: str, times: int | None
) -> Story:
    """A good, short game in which something happens this many times or more; None for never."""
    column = measure.names.index(name)
    counts = sample.totals(measure)[:, column]
    fits = counts == counts.min() if times is None else counts >= min(times, counts.max())
    fits &= sample.games.returns >= np.median(sample.games.returns[fits])
    only = Measure(
        (name,), lambda transitions: measure.count(transitions)[:, [column]], measure.notes
    )
    return _shortest(caption, sample, fits, only)


def story_of(caption: str, sample: Sample, trace: Trace, is_telling: Array) -> Story:
    """The game of the trace in which the marked steps come most thickly."""
    game = int((trace.by_game(is_telling) / np.sqrt(trace.by_game(np.ones(len(trace))))).argmax())
    marks = iter(is_telling[trace.games == game])
    telling = Measure(("marked",), lambda _: np.array([[next(marks)]]))
    return _tell(caption, sample.rules, int(sample.seeds[game]), sample.actions_of(game), telling)


def caption_for(player: str) -> str:
    return f"A game {'of' if player == 'best play' else 'by'} {player}."


def loop_story(caption: str, solution: Solution) -> Story:
    """Play from a state on a loop until it has come round and paid a few times."""
    rules, (state, policy) = solution.rules, nearest_loop(solution)
    batch = _table(rules, 0, state)
    actions: list[int] = []
    total, rounds = 0.0, 0
    while len(actions) < min(rules.max_steps, 500) and rounds < 3:
        actions += policy(batch.view()).tolist()
        reward = batch.step(actions[-1:], observe=False)[1].item()
        total += reward
        rounds += reward > 0 and total > 0
    return _tell(caption, rules, 0, actions, state=state)


def _shortest(caption: str, sample: Sample, fits: Array, telling: Measure | None = None) -> Story:
    game = int(np.where(fits, sample.games.steps, np.inf).argmin())
    return _tell(caption, sample.rules, int(sample.seeds[game]), sample.actions_of(game), telling)


def _table(rules: Ruleset, seed: int, state: Array | None) -> Batch:
    batch = Batch(rules, 1)
    batch.seed([seed])
    batch.reset()
    if state is not None:
        batch.states[:] = state
        batch.refresh_masks()
    return batch


def _tell(
    caption: str,
    rules: Ruleset,
    seed: int,
    actions: list[int],
    telling: Measure | None = None,
    state: Array | None = None,
) -> Story:
    """Without a measure, the steps that pay or cost are the telling ones."""
    batch = _table(rules, seed, state)
    position, opening = None if state is None else capture(batch, 0)["position"], situation(batch)
    notes = np.zeros((1, telling.notes if telling else 0), np.bool_)
    lines, total = [], 0.0
    for step, action in enumerate(actions, start=1):
        text, before = " ".join(tell_step(batch, action)), batch.select(np.arange(1))
        reward = batch.step([action], observe=False)[1].item()
        transitions = transitions_between(before, np.array([action]), batch)._replace(notes=notes)
        lines.append(
            Line(step, text, bool(telling.count(transitions).any() if telling else reward))
        )
        total += reward
    ending = [] if batch.status[0] != PLAYING else [Line(None, "And so on.", False)]
    replay = Replay(rules, seed, actions, position, caption)
    return Story(replay, total, opening, _abridged(lines) + ending)


def _abridged(lines: list[Line]) -> list[Line]:
    """Keep the ending, the first telling steps with their lead-up, and then the start."""
    told = [n for n, line in enumerate(lines) if line.telling]
    wanted = [
        len(lines) - 1,
        *(n - back for n in told for back in range(_LEAD_UP + 1)),
        *range(len(lines)),
    ]
    kept = sorted(list(dict.fromkeys(n for n in wanted if n >= 0))[:_MOST_LINES])
    abridged = []
    for previous, number in zip([-1, *kept], kept, strict=False):
        if (gap := number - previous - 1) > 1:
            abridged.append(Line(None, f"({gap} steps pass.)", False))
        abridged += lines[number - (gap == 1) : number + 1]
    return abridged
