"""What the design lab should ask of a duel."""

import numpy as np

from udom_env.engine.design import Design, Retreat, Risk, Statistic
from udom_env.engine.flow import Flow, Measure
from udom_env.engine.records import Array
from udom_env.files.common import MAX_REWARD
from udom_env.games.duel.design import questions, suspects, trials
from udom_env.games.duel.schema import DuelSpec

STATISTICS = (
    Statistic("wins", "Chance of a win", is_chance=True, headline=True),
    Statistic("parleys", "Chance of a truce", is_chance=True),
    Statistic("escapes", "Chance of an escape", is_chance=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("wounds", "HP lost"),
    Statistic("skill_points", "Skill points"),
    Statistic("steps", "Steps"),
)


def _count(flow: Flow) -> Array:
    steps = flow.events.legal_actions
    return np.column_stack([*(flow.events[it.key] for it in STATISTICS[:-1]), steps])


MEASURE = Measure(tuple(it.key for it in STATISTICS), _count)


def design(spec: DuelSpec) -> Design:
    hero, foe = spec.pairing.hero, spec.pairing.foe
    progressions = trials.style_ranks(spec, hero, spec.foe)
    if foe.talks and "parley" in spec.options:
        progressions.append(trials.skill_ranks(spec, hero, "social", foe.first_impression))
    if "run" in spec.options:
        progressions.append(trials.skill_ranks(spec, hero, "chase", foe.athletics))
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=suspects.LIMITS | trials.LIMITS,
        habits=[],
        restrictions=suspects.restrictions(spec),
        remedies=suspects.remedies(spec),
        charts=[questions.best_actions(spec)],
        contrasts=questions.readings(MEASURE),
        risk=Risk("reward.death", -MAX_REWARD, haul="wins", chance="deaths", count="deaths"),
        visits=None,
        blind_choices=None,
        progressions=progressions,
        matchups=trials.matchups(spec, hero, list(spec.builds), list(spec.foes)),
        retreat=Retreat("runs", ("run",)),
    )
