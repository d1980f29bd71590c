"""How often a player who has not read the key meets with a death."""

from collections.abc import Iterator
from functools import partial

from udom_agents.evaluation.figures import spoken
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.stories import caption_for, story_showing
from udom_env import Ruleset
from udom_env.core.design import Limit, Measure, first_times

_DEATHS, _FIGURE = "deaths", "Games with a death"
_A_DEATH: Measure = first_times((_DEATHS,), lambda it: it.events[_DEATHS][:, None] > 0)
_TOO_DEADLY = Limit(">", 0.4, _FIGURE, "play without the key has a death in over {} of games", True)
_TOO_EASY = Limit("<", 0.01, _FIGURE, "play without the key has a death in under {} of games", True)


def danger_detectors(rules: Ruleset) -> list[Detector]:
    if _DEATHS not in rules.game.setbacks:
        return []
    return [
        Detector("too_deadly", "Too deadly", _TOO_DEADLY, partial(_deaths, "It is deadly")),
        Detector("too_easy", "Too easy", _TOO_EASY, partial(_deaths, "There is next to no danger")),
    ]


def _deaths(verdict: str, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, risk = context.blind_play, context.design.risk
    if risk and play is context.best and context.exact:
        chance = play.statistics[risk.chance]
    else:
        chance = play.habits(_A_DEATH)[_DEATHS].within(0, 1)
    blind = ", who has not read the key," if play is not context.best else ""
    times = 1 if ">" in limit.relation else None
    yield Check(
        chance,
        limit,
        f"{verdict}: {play.player}{blind} meets with a death in {spoken(chance, True)} of games.",
        tell=lambda: story_showing(caption_for(play.player), play.sample, _A_DEATH, _DEATHS, times),
        hints=tuple(context.rules.game.setbacks),
    )
