"""What the design lab should ask of a Crossing."""

import numpy as np

from udom_env.engine.design import Change as Change
from udom_env.engine.design import Chart as Chart
from udom_env.engine.design import Contrast as Contrast
from udom_env.engine.design import (
    Design,
    Retreat,
    Risk,
    Statistic,
)
from udom_env.engine.design import Limit as Limit
from udom_env.engine.design import Panel as Panel
from udom_env.engine.design import Position as Position
from udom_env.engine.design import Restriction as Restriction
from udom_env.engine.design import dead_option as dead_option
from udom_env.engine.design import spaced as spaced
from udom_env.engine.flow import Flow, Measure, first_times
from udom_env.engine.records import Array
from udom_env.files.common import MAX_REWARD
from udom_env.games.crossing.design import questions, suspects
from udom_env.games.crossing.limits import MAX_RATIONS as MAX_RATIONS
from udom_env.games.crossing.overview import END, START
from udom_env.games.crossing.records import BURN as BURN
from udom_env.games.crossing.records import DETOUR as DETOUR
from udom_env.games.crossing.records import HARVEST as HARVEST
from udom_env.games.crossing.records import PRESS_ON as PRESS_ON
from udom_env.games.crossing.records import TURN_BACK as TURN_BACK
from udom_env.games.crossing.records import WAIT as WAIT
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface import DRYNESS as DRYNESS
from udom_env.games.crossing.surface import Tactic as Tactic

STATISTICS = (
    Statistic("arrivals", "Chance of arriving", is_chance=True, headline=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("sold", "Tins sold"),
    Statistic("hits", "Direct hits"),
    Statistic("watches", "Watches"),
)
_KEYS = tuple(statistic.key for statistic in STATISTICS)
MEASURE = Measure(_KEYS, lambda flow: np.column_stack([flow.events[key] for key in _KEYS]))


def design(spec: CrossingSpec) -> Design:
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=suspects.LIMITS,
        habits=[],
        restrictions=suspects.restrictions(spec),
        remedies=suspects.remedies(spec),
        charts=[questions.shelter_chart(spec), questions.goo_chart(spec)],
        contrasts=[questions.plate_contrast(MEASURE)],
        risk=Risk("reward.death", -MAX_REWARD, haul="arrivals", chance="deaths", count="deaths"),
        visits=_visits(spec),
        blind_choices=None,
        retreat=Retreat("turns back", ("turn back",)),
    )


def _visits(spec: CrossingSpec) -> Measure:
    names = (START, *spec.route, END)

    def reached(flow: Flow) -> Array:
        there: Array = flow.after.journey.at[:, None] >= np.arange(len(names))
        there |= flow.events.arrivals[:, None] > 0
        return there

    return first_times(names, reached)
