"""What the design lab should ask of a Crossing."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.engine.design import (
    Change,
    Chart,
    Contrast,
    Design,
    Limit,
    Panel,
    Position,
    Restriction,
    Retreat,
    Risk,
    Statistic,
    dead_option,
)
from udom_env.engine.flow import Flow, Measure
from udom_env.engine.records import Array
from udom_env.games.crossing.limits import MAX_RATIONS
from udom_env.games.crossing.overview import END, START
from udom_env.games.crossing.records import BURN, DETOUR, HARVEST, PRESS_ON, TURN_BACK, WAIT
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface import DRYNESS, Tactic
from udom_env.hero.limits import MAX_REWARD

STATISTICS = (
    Statistic("arrivals", "Chance of arriving", is_chance=True, headline=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("sold", "Tins sold"),
    Statistic("hits", "Direct hits"),
    Statistic("watches", "Watches"),
)
_KEYS = tuple(statistic.key for statistic in STATISTICS)
_MEASURE = Measure(_KEYS, lambda flow: np.column_stack([flow.events[key] for key in _KEYS]))
_DEAD_OPTION = Limit(
    "<", 0.001, "Cost of forbidding it", "forbidding a tactic costs under {}", True
)
_TACTICS: dict[Tactic, str] = {
    "detour": "taking detours",
    "wait": "waiting in shelter",
    "burn": "burning goo",
    "harvest": "harvesting goo",
    "scrape": "scraping goo off",
    "turn back": "turning back",
}
_MOST_LINES = 12  # rows in a picture
_MOST_PANELS = 4


def design(spec: CrossingSpec) -> Design:
    allowed = [
        Change(f"allow {_TACTICS[it]}", {"forbid": sorted(set(spec.forbid) - {it})})
        for it in spec.forbid
    ]
    free = Change("stop paying for time", {"reward.watch": 0})
    richer = [
        Change(f"pay {pay:g} for arriving", {"reward.arrival": pay})
        for pay in (max(factor * spec.reward.arrival, 10) for factor in (2, 10))
    ]
    return Design(
        statistics=STATISTICS,
        measure=_MEASURE,
        limits={"dead_option": _DEAD_OPTION},
        habits=[],
        restrictions=[_dead_option(spec, tactic) for tactic in _on_offer(spec)],
        remedies={
            "unbounded_loop": [free],
            "not_worth_entering": [*_more_rations(spec), *richer],
            "one_note": [*allowed, *_fouler(spec), *_more_rations(spec)],
        },
        charts=[_shelter_chart(spec), _goo_chart(spec)],
        contrasts=[_plate_contrast()],
        risk=Risk("reward.death", -MAX_REWARD, haul="arrivals", chance="deaths", count="deaths"),
        visits=_visits(spec),
        blind_choices=None,
        retreat=Retreat("turns back", ("turn back",)),
    )


def _on_offer(spec: CrossingSpec) -> list[Tactic]:
    comes_up = {
        "detour": any(map(spec.detour_of, spec.route.values())),
        "harvest": spec.slate and spec.journey.tins,
    }
    return [it for it in _TACTICS if comes_up.get(it, True) and it not in spec.forbid]


def _dead_option(spec: CrossingSpec, tactic: Tactic) -> Restriction:
    forbid, activity = sorted([*spec.forbid, tactic]), _TACTICS[tactic]
    tin, death = max(2 * spec.reward.tin, 2), max(-4 * spec.reward.death, 20)
    own = {
        "harvest": [Change(f"pay {tin:g} a tin", {"reward.tin": tin})],
        "burn": [Change("let all goo burn at once", {"journey.burn": dict.fromkeys(DRYNESS, 0)})],
    }.get(tactic, [Change(f"make a death cost {death:g}", {"reward.death": -death})])
    dropping = Change(f"drop {activity} from the rules", {"forbid": forbid})
    return dead_option(
        tactic,
        activity,
        spec.model_copy(update={"forbid": forbid}),
        [*own, *_more_rations(spec), *_fouler(spec), dropping],
    )


def _more_rations(spec: CrossingSpec) -> list[Change]:
    rations = min(max(spec.journey.rations, len(spec.route)) + 3, MAX_RATIONS)
    return [Change(f"carry {rations} rations", {"journey.rations": rations})]


def _fouler(spec: CrossingSpec) -> list[Change]:
    hits = {f"weather.{name}.hits": "3/4" for name, it in spec.weather.items() if it.gobs}
    return [Change("let three gobs in four hit", hits)] * bool(hits)


def _visits(spec: CrossingSpec) -> Measure:
    names = (START, *spec.route, END)

    def count(flow: Flow) -> Array:
        there = flow.after.journey.at[:, None] >= np.arange(len(names))
        first: Array = (there | (flow.events.arrivals[:, None] > 0)) & ~flow.notes
        flow.notes[:] |= first
        return first

    return Measure(names, count, notes=len(names))


def _spaced(least: int, most: int) -> list[int]:
    return sorted({round(x) for x in np.linspace(least, most, _MOST_LINES)})


def _shelter_chart(spec: CrossingSpec) -> Chart:
    shelters = [None, *(name for name, it in spec.route.items() if it.shelter)][:_MOST_PANELS]
    rations, weathers = _spaced(0, spec.journey.rations), list(spec.weather)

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


def _goo_chart(spec: CrossingSpec) -> Chart:
    middle = (len(spec.route) - 1) // 2
    at, hps = list(spec.route)[middle], _spaced(1, spec.hp_of(spec.sheet))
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


def _plate_contrast() -> Contrast:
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
        _MEASURE,
        {"Arrivals": ("arrivals", None), "Deaths": ("deaths", None), "Tins sold": ("sold", None)},
        answer,
    )
