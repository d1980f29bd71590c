"""The ways in which a Delve game is known to break, for the lab to check."""

from udom_env.api import DEAD_OPTION, MAX_REWARD, Habit, Limit, Restriction, dead_option
from udom_env.games.meltingmoor.delve.design import measures
from udom_env.games.meltingmoor.delve.house.design import dead_house_actions
from udom_env.games.meltingmoor.delve.schema import DelveSpec

LIMITS = {
    "farming": Limit(
        ">", 1.5, "Payouts a game", "one source pays best play more than {} times a game"
    ),
    "reroll": Limit(
        ">=", 0.5, "Rerolls a game", "best play rerolls an encounter {} times a game or more"
    ),
    "risk_free": Limit(
        ">=",
        0.99,
        "Share of the best",
        "play that risks no death gets {} of what best play does",
        True,
    ),
    "lockdown": Limit(
        ">=", 0.05, "Cost of a floor", "a floor of 1 on Power costs {} or more", True
    ),
    "dead_option": DEAD_OPTION,
}
_TACTICS = {
    "maneuver": "maneuvering",
    "flee": "fleeing from a monster or an obstacle",
    "leave": "leaving the dungeon between rooms",
}


def habits(spec: DelveSpec) -> list[Habit]:
    return [
        Habit(
            "farming",
            "Farming",
            measures.payouts(spec),
            "Best play farms one source, {subject}, which pays {figure} times a game.",
            measures.flights_after_pay(spec),
        ),
        Habit(
            "reroll",
            "Rerolling encounters",
            measures.rerolls(spec),
            "Best play backs out of {subject} and tries the door again, {figure} times a game.",
            measures.flights_from_wanderers(spec),
        ),
    ]


def restrictions(spec: DelveSpec) -> list[Restriction]:
    """The restricted games are not checked as files are: a floor may lie above a listed Power."""
    fearful = spec.reward.model_copy(update={"death": -MAX_REWARD})
    floored = spec.maneuver.model_copy(update={"min_power": max(spec.maneuver.min_power, 1)})
    armed = any(monster.power for monster in spec.monsters.values())
    return [
        Restriction(
            "risk_free",
            "No need for risk",
            "death",
            "risking a death",
            spec.model_copy(update={"reward": fearful}),
            "share",
            "Nobody has to risk a life: play in which no PC can die gets {figure} of the best.",
        ),
        Restriction(
            "lockdown",
            "Lockdown",
            "Power 0",
            "wearing Power down to 0",
            spec.model_copy(update={"maneuver": floored}) if armed else spec,
            "cost",
            "Best play makes foes harmless and kills them at leisure: "
            "with a floor of 1 on Power it loses {figure} of its return.",
            shown_by=measures.harmless_kills(spec),
            attempts=measures.TRIES_FOR_POWER_0,
        ),
        *(_dead_option(spec, tactic) for tactic in _on_offer(spec)),
        *dead_house_actions(
            spec.house_rules, lambda it: spec.model_copy(update={"house_rules": it})
        ),
    ]


def _dead_option(spec: DelveSpec, tactic: str) -> Restriction:
    forbid = sorted([*spec.forbid, tactic])
    return dead_option(tactic, _TACTICS[tactic], spec.model_copy(update={"forbid": forbid}))


def _on_offer(spec: DelveSpec) -> list[str]:
    """The tactics that can come up, and that the party could do without."""
    rooms, reached = list(spec.rooms.values()), spec.ways_in()
    fights = bool(spec.wanderers) or any(rooms[number].monster for number in reached)
    obstacles = [rooms[number].obstacle for number in reached]
    obstacles += [it.door.obstacle for it in spec.barriers if reached.keys() & it.steps[0]]
    stuck = any(obstacle and spec.is_dead_end(obstacle) for obstacle in obstacles)
    can_flee = (fights or any(obstacles)) and not stuck
    comes_up = {"maneuver": fights, "flee": can_flee, "leave": True}
    return [tactic for tactic in _TACTICS if comes_up[tactic] and tactic not in spec.forbid]
