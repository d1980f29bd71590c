"""What a designer may want to know of a campaign."""

from collections.abc import Mapping
from typing import Any

from udom_env.engine.design import (
    Chart,
    Contrast,
    Panel,
    Position,
    spaced,
)
from udom_env.engine.flow import Measure
from udom_env.games.frontier.design.suspects import forbidding
from udom_env.games.frontier.limits import MAX_POUCHES
from udom_env.games.frontier.parts import Tactic
from udom_env.games.frontier.schema import FrontierSpec
from udom_env.games.frontier.state import DELVE_INTO, ESTABLISH, REPAIR, REST
from udom_env.games.frontier.tables import first_action

Figures = Mapping[str, tuple[str, str | None]]  # as in a Contrast

_MOST_LINES = 6  # rows and columns in a picture


def contrasts(spec: FrontierSpec, measure: Measure, figures: Figures) -> list[Contrast]:
    return [
        *[_enterprise_contrast(spec, measure, figures)] * bool(spec.enterprise.limit),
        *[_castle_contrast(spec, measure, figures)] * bool(spec.castle.limit),
    ]


def _verdict(free: Mapping[str, Any], tied: Mapping[str, Any], noun: str) -> str:
    gain, doubt = free["Best return"] - tied["Best return"], free["Margin"]
    if gain <= max(doubt, 1e-9):
        return (
            f"No{', as far as the games show' * bool(doubt)}: best play is no worse without {noun}."
        )
    interval = f" (\N{PLUS-MINUS SIGN}{doubt:.2f})" * bool(doubt)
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
    first, deals = first_action(spec, "first_action"), first_action(spec, "first_deal")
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
            "delve": range(first + DELVE_INTO, deals),
            "enterprise": [first + ESTABLISH],
            "castle": [first + REPAIR],
            "talk or rest": [REST, *range(deals, deals + len(spec.factions))],
        },
        panels=lambda _: panels,
    )
