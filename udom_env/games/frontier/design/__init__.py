"""What the design lab should ask of a campaign."""

import numpy as np

from udom_env.engine.design import Change as Change
from udom_env.engine.design import Chart as Chart
from udom_env.engine.design import Contrast as Contrast
from udom_env.engine.design import (
    Design,
    Retreat,
    Statistic,
)
from udom_env.engine.design import Panel as Panel
from udom_env.engine.design import Position as Position
from udom_env.engine.design import Restriction as Restriction
from udom_env.engine.design import dead_option as dead_option
from udom_env.engine.design import spaced as spaced
from udom_env.engine.flow import Flow, Measure
from udom_env.engine.records import Array
from udom_env.games.delve.design.measures import rooms_reached
from udom_env.games.frontier.design import questions, suspects
from udom_env.games.frontier.limits import MAX_POUCHES as MAX_POUCHES
from udom_env.games.frontier.limits import MAX_SEASONS as MAX_SEASONS
from udom_env.games.frontier.parts import Tactic as Tactic
from udom_env.games.frontier.schema import FrontierSpec
from udom_env.games.frontier.state import DELVE_INTO as DELVE_INTO
from udom_env.games.frontier.state import ESTABLISH as ESTABLISH
from udom_env.games.frontier.state import REPAIR as REPAIR
from udom_env.games.frontier.state import REST as REST
from udom_env.games.frontier.tables import first_action as first_action

_COUNTED = (
    Statistic("pouches", "Pouches at the end"),
    Statistic("enterprises", "Enterprises"),
    Statistic("castles", "Castles"),
    Statistic("victories", "Victories", headline=True),
    Statistic("deaths", "PCs dead", headline=True),
    Statistic("raids", "Raids"),
    Statistic("delves", "Delves"),
)


def design(spec: FrontierSpec) -> Design:
    last = [Statistic("conquest", f"Chance of beating {it}", is_chance=True) for it in spec.enemies]
    statistics = [*_COUNTED, *last[-1:]]

    def count(flow: Flow) -> Array:
        events = flow.events
        conquest = events.victories * (flow.after.victories == len(spec.enemies))
        columns = [*(events[it.key] for it in _COUNTED), conquest]
        return np.column_stack(columns[: len(statistics)])

    measure = Measure(tuple(it.key for it in statistics), count)
    figures = {it.label: (it.key, None) for it in _COUNTED}
    return Design(
        statistics=statistics,
        measure=measure,
        limits=suspects.LIMITS,
        habits=[],
        restrictions=suspects.restrictions(spec),
        remedies=suspects.remedies(spec),
        charts=[questions.season_chart(spec)],
        contrasts=questions.contrasts(spec, measure, figures),
        risk=None,
        visits=_visits(spec),
        blind_choices=None,
        retreat=Retreat("retreats", ("retreat",)),
    )


def _visits(spec: FrontierSpec) -> Measure:
    """A trip that ends forgets what it explored, so a room also counts once it is cleared."""
    rooms = rooms_reached(spec.world)

    def count(flow: Flow) -> Array:
        after = flow.after.delve.copy()
        after.explored |= after.cleared
        return rooms.count(flow._replace(before=flow.before.delve, after=after))

    return Measure(rooms.names, count, rooms.notes)
