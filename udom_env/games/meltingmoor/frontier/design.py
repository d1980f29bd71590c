"""What the design lab should ask of a campaign."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from udom_env.api import (
    DEAD_OPTION,
    Array,
    Chart,
    Contrast,
    Design,
    Measure,
    Panel,
    Position,
    Restriction,
    Retreat,
    Statistic,
    Transitions,
    dead_option,
    spaced,
)
from udom_env.games.meltingmoor.delve.design.measures import rooms_reached
from udom_env.games.meltingmoor.delve.house.design import house_contrasts
from udom_env.games.meltingmoor.frontier.parts import MAX_POUCHES, Tactic
from udom_env.games.meltingmoor.frontier.rules import ACTIONS, REST
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec

Figures = Mapping[str, tuple[str, str | None]]  # as in a Contrast

_MOST_LINES = 6  # rows and columns in a picture
LIMITS = {"dead_option": DEAD_OPTION}
_TACTICS: dict[Tactic, str] = {
    "enterprise": "establishing enterprises",
    "castle": "repairing castles",
    "war": "waging war",
    "deal": "dealing with factions",
    "recruit": "recruiting",
}


def restrictions(spec: FrontierSpec) -> list[Restriction]:
    return [
        dead_option(it, _TACTICS[it], spec.model_copy(update=forbidding(spec, it)))
        for it in _on_offer(spec)
    ]


def _on_offer(spec: FrontierSpec) -> list[Tactic]:
    has_castles = spec.castle.limit and "castle" not in spec.forbid
    comes_up = {
        "enterprise": spec.enterprise.limit,
        "castle": has_castles,
        "war": has_castles and spec.enemies,
        "deal": spec.factions,
        "recruit": spec.party.size > 1,
    }
    return [it for it in _TACTICS if comes_up[it] and it not in spec.forbid]


def forbidding(spec: FrontierSpec, tactic: str, forbidden: bool = True) -> dict[str, Any]:
    others = [it for it in spec.forbid if it != tactic]
    return {"forbid": sorted([*others, tactic] if forbidden else others)}


def contrasts(spec: FrontierSpec, measure: Measure, figures: Figures) -> Iterator[Contrast]:
    if spec.enterprise.limit:
        yield _enterprise_contrast(spec, measure, figures)
    if spec.castle.limit:
        yield _castle_contrast(spec, measure, figures)


def _verdict(free: Mapping[str, Any], tied: Mapping[str, Any], noun: str) -> str:
    gain, doubt = free["Best return"] - tied["Best return"], free["Margin"]
    if gain <= max(doubt, 1e-9):
        verdict = "No, as far as the games show" if doubt else "No"
        return f"{verdict}: best play is no worse without {noun}."
    interval = f" (\N{PLUS-MINUS SIGN}{doubt:.2f})" if doubt else ""
    return f"Yes: {noun} add {gain:.2f}{interval} to a return of {tied['Best return']:.2f}."


def _enterprise_contrast(spec: FrontierSpec, measure: Measure, figures: Figures) -> Contrast:
    def answer(free: Mapping[str, Any], tied: Mapping[str, Any]) -> str:
        return (
            f"{_verdict(free, tied, 'enterprises')} A party that may invest ends with "
            f"{free['Enterprises']:.1f} of them and delves {free['Delves']:.1f} times; one that "
            f"may not, {tied['Delves']:.1f} times."
        )

    return Contrast(
        "enterprise",
        "Does an enterprise beat adventuring?",
        _sides(spec, "enterprise"),
        measure,
        figures,
        answer,
    )


def _castle_contrast(spec: FrontierSpec, measure: Measure, figures: Figures) -> Contrast:
    def answer(free: Mapping[str, Any], tied: Mapping[str, Any]) -> str:
        return (
            f"{_verdict(free, tied, 'castles')} A party that may repair them ends with "
            f"{free['Castles']:.1f}, and wins {free['Victories']:.1f} wars."
        )

    return Contrast(
        "castle",
        f"Is a castle ever worth {spec.castle.cost}?",
        _sides(spec, "castle"),
        measure,
        figures,
        answer,
    )


def _sides(spec: FrontierSpec, tactic: Tactic) -> dict[str, Mapping[str, Any]]:
    return {
        f"With {tactic}s": forbidding(spec, tactic, False),
        f"Without {tactic}s": forbidding(spec, tactic),
    }


def season_chart(spec: FrontierSpec) -> Chart:
    seasons = spaced(1, spec.seasons, _MOST_LINES)[::-1]
    purses = spaced(0, min(spec.castle.cost * 5 // 4 + 1, MAX_POUCHES), _MOST_LINES)
    mutations = zip(spec.world.pcs, spec.offered("mutations"), strict=False)
    party = {pc.name: {"mutation": mutation} for pc, mutation in mutations}
    left = list(spec.dungeons.values())

    def panel(title: str, emptied: int) -> Panel:
        done = [key for it in left[:emptied] for key, room in it.rooms.items() if room.keyed]
        setting = {"party": party, "delve": {"cleared": done}}
        grid: list[list[Position]] = [
            [setting | {"seasons_left": it, "pouches": purse} for it in seasons] for purse in purses
        ]
        return Panel(title, list(map(str, seasons)), list(map(str, purses)), grid)

    panels = [panel("Every dungeon untouched", 0)]
    if len(left) > 1 and not spec.restock:
        panels.append(panel(f"Only {list(spec.dungeons)[-1]} left", len(left) - 1))
    return Chart(
        "season",
        "What should a season go on?",
        "The best plan for a fresh party with no holdings and the first mutations on offer.",
        across="Seasons left",
        up="Pouches",
        choices={
            "delve": ACTIONS.numbers(spec, "delve {}"),
            "enterprise": ACTIONS.numbers(spec, "establish enterprise"),
            "castle": ACTIONS.numbers(spec, "repair castle"),
            "talk or rest": [REST, *ACTIONS.numbers(spec, "deal with {}")],
        },
        panels=lambda _: panels,
    )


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

    def count(transitions: Transitions) -> Array:
        events = transitions.events
        conquest = events.victories * (transitions.after.victories == len(spec.enemies))
        columns = [*(events[it.key] for it in _COUNTED), conquest]
        return np.column_stack(columns[: len(statistics)])

    measure = Measure(tuple(it.key for it in statistics), count)
    figures = {it.label: (it.key, None) for it in _COUNTED}
    return Design(
        statistics=statistics,
        measure=measure,
        limits=LIMITS,
        restrictions=restrictions(spec),
        charts=[season_chart(spec)],
        contrasts=[
            *house_contrasts(spec.house_rules, measure, figures),
            *contrasts(spec, measure, figures),
        ],
        visits=_visits(spec),
        retreat=Retreat("retreats", ("retreat",)),
    )


def _visits(spec: FrontierSpec) -> Measure:
    """A trip that ends forgets what it explored, so a room also counts once it is cleared."""
    rooms = rooms_reached(spec.world)

    def count(transitions: Transitions) -> Array:
        after = transitions.after.delve.copy()
        after.explored |= after.cleared
        return rooms.count(transitions._replace(before=transitions.before.delve, after=after))

    return Measure(rooms.names, count, rooms.notes)
