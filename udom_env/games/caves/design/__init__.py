"""What the design lab should ask of a campaign."""

import numpy as np

from udom_env.engine.design import Design, Retreat, Risk, Statistic
from udom_env.engine.flow import Flow, Measure, first_times
from udom_env.engine.records import Array
from udom_env.files.common import MAX_REWARD
from udom_env.games.caves.design import questions, suspects, trials
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.state import ENDURE, RUN_PAST, SNEAK, TALK

_COUNTED = (
    Statistic("treasure", "Treasure brought home", headline=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("lost", "Treasure lost"),
    Statistic("rooms", "Rooms got through"),
    Statistic("journeys", "Journeys"),
    Statistic("sold", "Tins sold"),
    Statistic("skill_points", "Skill points"),
    Statistic("fights", "Fights"),
)
_TAKEN = {
    TALK: Statistic("talks", "Tries at talk"),
    SNEAK: Statistic("sneaks", "Tries at stealth"),
    RUN_PAST: Statistic("runs", "Tries at running past"),
    ENDURE: Statistic("endurings", "Tries at enduring"),
}
STATISTICS = (*_COUNTED, *_TAKEN.values())


def _count(flow: Flow) -> Array:
    tries = [(flow.action == action) * flow.events.checks for action in _TAKEN]
    return np.column_stack([*(flow.events[it.key] for it in _COUNTED), *tries])


MEASURE = Measure(tuple(it.key for it in STATISTICS), _count)


def design(spec: CavesSpec) -> Design:
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=suspects.LIMITS | trials.LIMITS,
        habits=[],
        restrictions=suspects.restrictions(spec),
        remedies=suspects.remedies(spec),
        charts=questions.ways_through(spec),
        contrasts=[questions.resets(MEASURE)],
        risk=Risk("reward.death", -MAX_REWARD, haul="treasure", chance="deaths", count="deaths"),
        visits=_visits(spec),
        blind_choices=None,
        progressions=trials.ranks(spec),
        matchups=trials.builds(spec),
        retreat=Retreat("backs out", ("withdraw", "run", "turn back")),
    )


def _visits(spec: CavesSpec) -> Measure:
    rooms, caves = np.arange(len(spec.atlas.rooms)), np.arange(len(spec.caves))

    def reached(flow: Flow) -> Array:
        through = flow.after.explored[:, None] >> rooms & 1 == 1
        return np.hstack([through, flow.after.cave[:, None] == caves])

    # A room may have the name of a cave.
    names = (*spec.atlas.rooms, *(it + " " * (it in spec.atlas.rooms) for it in spec.caves))
    return first_times(names, reached)
