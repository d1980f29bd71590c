"""How a campaign is known to go flat, for the lab to check, and what may mend them."""

from typing import Any

from udom_env.engine.design import (
    DEAD_OPTION,
    Change,
    Restriction,
    dead_option,
)
from udom_env.games.frontier.limits import MAX_SEASONS
from udom_env.games.frontier.parts import Tactic
from udom_env.games.frontier.schema import FrontierSpec

LIMITS = {"dead_option": DEAD_OPTION}
_TACTICS: dict[Tactic, str] = {
    "enterprise": "establishing enterprises",
    "castle": "repairing castles",
    "war": "waging war",
    "deal": "dealing with factions",
    "recruit": "recruiting",
}


def restrictions(spec: FrontierSpec) -> list[Restriction]:
    return [_dead_option(spec, tactic) for tactic in _on_offer(spec)]


def remedies(spec: FrontierSpec) -> dict[str, list[Change]]:
    allowed = [Change(f"allow '{it}'", forbidding(spec, it, False)) for it in spec.forbid]
    return {
        "unbounded_loop": [Change("end a delve with each retreat", {"retreat.to": "outside"})],
        "not_worth_entering": [*allowed, Change("make a death free", {"reward.death": 0})],
        "one_note": [*allowed, _longer(spec)],
    }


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
    return {"forbid": sorted(others + [tactic] * forbidden)}


def _longer(spec: FrontierSpec) -> Change:
    seasons = min(spec.seasons + max(spec.seasons // 2, 2), MAX_SEASONS)
    return Change(f"play {seasons} seasons", {"seasons": seasons})


def _dead_option(spec: FrontierSpec, tactic: Tactic) -> Restriction:
    activity, income, cost = _TACTICS[tactic], 2 * spec.enterprise.income + 1, spec.castle.cost // 2
    glories = {f"enemies.{name}.glory": 2 * it.glory + 5 for name, it in spec.enemies.items()}
    prices = {f"factions.{name}.price": 0 for name, it in spec.factions.items() if it.price}
    own = {
        "enterprise": Change(f"pay {income} a season", {"enterprise.income": income}),
        "castle": Change(f"repair a castle for {cost}", {"castle.cost": cost}),
        "war": Change("more than double each enemy's glory", glories),
        "deal": Change("make deals free", prices),
        "recruit": Change("make recruits free", {"recruit.cost": 0}),
    }[tactic]
    dropping = Change(f"drop {activity} from the rules", forbidding(spec, tactic))
    return dead_option(
        tactic,
        activity,
        spec.model_copy(update=dropping.overrides),
        [*[own] * bool(own.overrides), _longer(spec), dropping],
    )
