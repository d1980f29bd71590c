"""What the design lab should ask of a Crossing."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.api import (
    DEAD_OPTION,
    MAX_REWARD,
    Array,
    Chart,
    Contrast,
    Design,
    Measure,
    Panel,
    Position,
    Restriction,
    Retreat,
    Risk,
    Statistic,
    Transitions,
    dead_option,
    first_times,
    spaced,
)
from udom_env.games.udom.crossing.overview import END, START
from udom_env.games.udom.crossing.records import BURN, DETOUR, HARVEST, PRESS_ON, TURN_BACK, WAIT
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.surface import DRYNESS, Tactic
from udom_env.games.udom.hero.schema import forbidding

LIMITS = {"dead_option": DEAD_OPTION}
_TACTICS: dict[Tactic, str] = {
    "detour": "taking detours",
    "wait": "waiting in shelter",
    "burn": "burning goo",
    "harvest": "harvesting goo",
    "scrape": "scraping goo off",
    "turn back": "turning back",
}


def restrictions(spec: CrossingSpec) -> list[Restriction]:
    return [dead_option(it, _TACTICS[it], forbidding(spec, it)) for it in _on_offer(spec)]


def _on_offer(spec: CrossingSpec) -> list[Tactic]:
    comes_up = {
        "detour": any(map(spec.detour_of, spec.route.values())),
        "harvest": spec.slate and spec.journey.tins,
    }
    return [it for it in _TACTICS if comes_up.get(it, True) and it not in spec.forbid]


_MOST_LINES = 12  # rows in a picture
_MOST_PANELS = 4


def shelter_chart(spec: CrossingSpec) -> Chart:
    shelters = [None, *(name for name, it in spec.route.items() if it.shelter)][:_MOST_PANELS]
    rations, weathers = spaced(0, spec.journey.rations, _MOST_LINES), list(spec.weather)

    def panel(at: str | None) -> Panel:
        grid = [[{"at": at, "rations": n, "weather": it} for it in weathers] for n in rations]
        return Panel(f"At {at or START}", weathers, list(map(str, rations)), grid)

    return Chart(
        "shelter",
        "When should the hero wait for better weather?",
        "The best action in each shelter, for an unhurt hero with no goo about.",
        across="Weather",
        up="Rations",
        choices={"go on": [PRESS_ON, DETOUR], "turn back": [TURN_BACK], "wait": [WAIT]},
        panels=lambda _: [panel(at) for at in shelters],
    )


def goo_chart(spec: CrossingSpec) -> Chart:
    middle = (len(spec.route) - 1) // 2
    at, hps = list(spec.route)[middle], spaced(1, spec.hp_of(spec.sheet), _MOST_LINES)
    setting = {"at": at, "rations": max(spec.journey.rations - middle - 1, 0)}
    size = min(2, spec.goo.max_size)

    def panel(kind: str) -> Panel:
        lumps = [{"kind": kind, "size": size, "dryness": dryness} for dryness in DRYNESS]
        grid: list[list[Position]] = [
            [{**setting, "hp": n, "goo": it} for it in lumps] for n in hps
        ]
        return Panel(f"{kind} goo", DRYNESS, list(map(str, hps)), grid)

    return Chart(
        "goo",
        "Burn goo, harvest it, or leave it?",
        f"The best action at {at}, with goo of size {size} in the way.",
        across="The goo",
        up="HP",
        choices={
            "leave": [PRESS_ON, DETOUR, WAIT, TURN_BACK],
            "burn": [BURN],
            "harvest": [HARVEST],
        },
        panels=lambda _: [panel(kind) for kind in list(spec.goo.kinds)[:_MOST_PANELS]],
    )


def plate_contrast(measure: Measure) -> Contrast:
    def answer(plate: Mapping[str, Any], bare: Mapping[str, Any]) -> str:
        gain = plate["Best return"] - bare["Best return"]
        verdict = "Yes" if gain > 1e-9 else "No" if gain < -1e-9 else "It makes no difference"
        return (
            f"{verdict}. In plate the hero arrives in {plate['Arrivals']:.1%} of games and dies in "
            f"{plate['Deaths']:.1%}; unarmored, in {bare['Arrivals']:.1%} and {bare['Deaths']:.1%}."
        )

    suit = {"hero.armor": "plate", "armors.plate": {"hp": 8, "burden": 2, "plate": True}}
    return Contrast(
        "plate",
        "Is plate worth wearing against goo?",
        {"In plate": suit, "Unarmored": {"hero.armor": "clothes", "armors.clothes": {"hp": 0}}},
        measure,
        {"Arrivals": ("arrivals", None), "Deaths": ("deaths", None), "Tins sold": ("sold", None)},
        answer,
    )


STATISTICS = (
    Statistic("arrivals", "Chance of arriving", is_chance=True, headline=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("sold", "Tins sold"),
    Statistic("hits", "Direct hits"),
    Statistic("watches", "Watches"),
)
_KEYS = tuple(statistic.key for statistic in STATISTICS)
MEASURE = Measure(
    _KEYS, lambda transitions: np.column_stack([transitions.events[key] for key in _KEYS])
)


def design(spec: CrossingSpec) -> Design:
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=LIMITS,
        restrictions=restrictions(spec),
        charts=[shelter_chart(spec), goo_chart(spec)],
        contrasts=[plate_contrast(MEASURE)],
        risk=Risk("reward.death", -MAX_REWARD, haul="arrivals", chance="deaths", count="deaths"),
        visits=_visits(spec),
        retreat=Retreat("turns back", ("turn back",)),
    )


def _visits(spec: CrossingSpec) -> Measure:
    names = (START, *spec.route, END)

    def reached(transitions: Transitions) -> Array:
        there: Array = transitions.after.journey.at[:, None] >= np.arange(len(names))
        there |= transitions.events.arrivals[:, None] > 0
        return there

    return first_times(names, reached)
