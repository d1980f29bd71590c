"""The ways in which a duel is known to go flat, for the lab to check, and what may mend them."""

from udom_env.engine.design import DEAD_OPTION, Change, Restriction, dead_option
from udom_env.games.duel.fight.records import PLAIN_ACTIONS
from udom_env.games.duel.schema import DuelSpec

LIMITS = {"dead_option": DEAD_OPTION._replace(meaning="forbidding an action costs under {}")}
_ACTIVITIES = {"defend": "defending", "parley": "parleying", "run": "running away"}


def restrictions(spec: DuelSpec) -> list[Restriction]:
    silent = ["parley"] * (not spec.pairing.foe.talks)
    return [_dead_option(spec, name) for name in spec.options if name not in ("attack", *silent)]


def _dead_option(spec: DuelSpec, action: str) -> Restriction:
    if action in PLAIN_ACTIONS:
        forbid = sorted([*spec.forbid, action])
        restricted = spec.model_copy(update={"forbid": forbid})
        dropping = Change(f"drop {_ACTIVITIES[action]} from the rules", {"forbid": forbid})
    else:
        known = [name for name in spec.pairing.hero.abilities if name != action]
        hero = spec.hero.model_copy(update={"abilities": known})
        restricted = spec.model_copy(update={"hero": hero})
        dropping = Change(f"take {action} off the hero's sheet", {"hero.abilities": known})
    activity = _ACTIVITIES.get(action, f"using {action}")
    return dead_option(action, activity, restricted, [*_livelier(spec, action), dropping])


def _livelier(spec: DuelSpec, action: str) -> list[Change]:
    if action == "parley":
        pays = [share * spec.reward.win for share in (0.75, 1)]
        return [Change(f"pay {it:g} for a truce", {"reward.parley": it}) for it in pays]
    if action == "run":
        pays = [factor * spec.reward.death for factor in (2, 5)]
        return [Change(f"pay {it:g} for a death", {"reward.death": it}) for it in pays]
    firmer = spec.fight.defend + 1
    guard = Change(f"let defending add {firmer} to guard", {"fight.defend": firmer})
    return [_smashing(spec), *[guard] * (action == "defend")]


def _smashing(spec: DuelSpec) -> Change:
    tactic = {f"foes.{spec.foe}.tactic": ["attack", "wait", "smash"]}
    return Change(f"have the {spec.foe} attack, wait and smash in turn", tactic)


def remedies(spec: DuelSpec) -> dict[str, list[Change]]:
    def with_hp(factor: float) -> Change:
        hp = max(round(factor * spec.pairing.foe.hp), 1)
        return Change(f"give the {spec.foe} {hp} HP", {f"foes.{spec.foe}.hp": hp})

    paying = [name for name in ("skill_point", "step") if getattr(spec.reward, name) > 0]
    unpaid = {f"reward.{name}": 0 for name in paying}
    return {
        "unbounded_loop": [Change("pay only for how the fight ends", unpaid)],
        "not_worth_entering": [with_hp(factor) for factor in (0.75, 0.5, 0.25)],
        "one_note": [_smashing(spec), *(with_hp(factor) for factor in (1.5, 2, 3))],
    }
