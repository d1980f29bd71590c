"""The ways in which a journey is known to go flat, for the lab to check, and what may mend them."""

from udom_env.engine.design import (
    DEAD_OPTION,
    Change,
    Restriction,
    dead_option,
)
from udom_env.games.crossing.limits import MAX_RATIONS
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface import DRYNESS, Tactic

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
    return [_dead_option(spec, tactic) for tactic in _on_offer(spec)]


def remedies(spec: CrossingSpec) -> dict[str, list[Change]]:
    allowed = [
        Change(f"allow {_TACTICS[it]}", {"forbid": sorted(set(spec.forbid) - {it})})
        for it in spec.forbid
    ]
    free = Change("stop paying for time", {"reward.watch": 0})
    richer = [
        Change(f"pay {pay:g} for arriving", {"reward.arrival": pay})
        for pay in (max(factor * spec.reward.arrival, 10) for factor in (2, 10))
    ]
    return {
        "unbounded_loop": [free],
        "not_worth_entering": [*_more_rations(spec), *richer],
        "one_note": [*allowed, *_fouler(spec), *_more_rations(spec)],
    }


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
