"""How a campaign is known to go wrong, for the lab to check, and what may mend them."""

from udom_env.engine.design import DEAD_OPTION, Change, Limit, Restriction, dead_option
from udom_env.engine.flow import Flow, Measure
from udom_env.engine.records import Array
from udom_env.files.names import counted
from udom_env.games.caves.actions import CHECKS
from udom_env.games.caves.limits import MAX_DAYS, MAX_TREASURE
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.world import WAYS, Tactic

LIMITS = {
    "fail_farming": Limit(
        ">", 0.05, "Cost of forbidding it", "forbidding pointless checks costs over {}", True
    ),
    "dead_option": DEAD_OPTION,
}
_TACTICS: dict[Tactic, str] = {
    "talk": "talking a way through",
    "sneak": "sneaking through",
    "run past": "running past",
    "endure": "enduring hardship",
    "fight": "picking a fight",
    "train": "buying ranks",
    "buy": "buying gear",
    "harvest": "harvesting goo",
}


def restrictions(spec: CavesSpec) -> list[Restriction]:
    rooms = spec.atlas.rooms.values()
    posed = {way for room in rooms for way in spec.checks_in(room)}
    comes_up = {action: way in posed for action, way in zip(CHECKS, WAYS, strict=True)} | {
        "fight": bool(spec.atlas.foes),
        "train": bool(spec.learning.max_points and (posed or spec.atlas.foes or spec.routes)),
        "buy": bool(spec.home.sells),
        "harvest": bool(spec.routes and spec.slate and spec.journey.tins),
    }
    tactics = [it for it in _TACTICS if comes_up[it] and it not in spec.forbid]
    return [_fail_farming(spec), *(_dead_option(spec, tactic) for tactic in tactics)]


def _without(spec: CavesSpec, tactic: Tactic) -> CavesSpec:
    return spec.model_copy(update={"forbid": sorted({*spec.forbid, tactic})})


def _fail_farming(spec: CavesSpec) -> Restriction:
    """Passing a pointless check gains nothing, so all that it is worth comes from failing it."""
    rooms = spec.atlas.rooms.values()
    safe = sum(room.is_safe << number for number, room in enumerate(rooms))
    hoards = sum((room.treasure > 0) << number for number, room in enumerate(rooms))

    def count(flow: Flow) -> Array:
        idle = (safe & (flow.before.looted | ~hoards)) >> flow.before.room & 1
        failures: Array = idle * flow.events.checks * flow.events.skill_points
        return failures[:, None]

    slower = spec.time.retry + 1
    harms = {
        f"caves.{cave}.rooms.{name}.harm": "d4"
        for cave, its in spec.caves.items()
        for name, room in its.rooms.items()
        if room.is_safe and spec.checks_in(room)
    }
    remedies = [
        Change(
            "give no skill point for a check that risks nothing", {"learning.safe_checks": False}
        ),
        Change(f"make each retry take {counted(slower, 'watch')}", {"time.retry": slower}),
        *[Change("let every safe check do a d4 of harm", harms)] * bool(harms),
    ]
    return Restriction(
        "fail_farming",
        "Failing on purpose",
        "pointless checks",
        "pointless checks",
        _without(spec, "practice"),
        "cost",
        "Failing pays: the hero makes checks that lead nowhere, or worse ones than are on offer, "
        "for the skill points. Forbidding that costs {figure}.",
        remedies,
        shown_by=Measure(("pointless failures",), count),
    )


def _dead_option(spec: CavesSpec, tactic: Tactic) -> Restriction:
    restricted, activity = _without(spec, tactic), _TACTICS[tactic]
    price = min(max(2 * spec.home.gel_price, 2), MAX_TREASURE)
    own = {
        "harvest": [Change(f"pay {price} a tin", {"home.gel_price": price})],
        "train": [Change("start skills at a d6", {"skills.head_start": 2})],
    }.get(tactic, [])
    return dead_option(
        tactic,
        activity,
        restricted,
        [*own, Change(f"drop {activity} from the rules", {"forbid": restricted.forbid})],
    )


def remedies(spec: CavesSpec) -> dict[str, list[Change]]:
    def with_days(factor: float) -> Change:
        days = min(max(round(factor * spec.days), 1), MAX_DAYS)
        return Change(f"allow {days} days", {"days": days})

    return {
        "unbounded_loop": [Change("pay nothing for spending", {"reward.spent": 0})],
        "not_worth_entering": [
            with_days(2),
            Change("let a death cost nothing", {"reward.death": 0}),
        ],
        "one_note": [with_days(0.75), with_days(0.5)],
    }
