"""A Duel file at a glance. Nothing here needs Numba."""

from udom_env.dice.middie import pool_text
from udom_env.engine.display import Place, Summary
from udom_env.games.duel.fight.pairing import Pairing
from udom_env.games.duel.schema import DuelSpec
from udom_env.hero.character import Build
from udom_env.hero.gear import Foe


def summary(spec: DuelSpec) -> Summary:
    pairing = spec.pairing
    hero, foe, weapon, arms = pairing.hero, pairing.foe, pairing.weapon, spec.arms_of(pairing.foe)
    bonuses = {
        "attack": weapon.hit - arms.guard,
        "foe_attack": arms.hit - weapon.guard,
        "parley": -foe.resolve,
        "run": spec.bonus(hero, "chase"),
    }
    odds = {name: _odds(pairing, name, bonus) for name, bonus in bonuses.items()}
    skills = [
        f"{skill} {rank} ({spec.points_used(hero, skill)} points used, "
        f"{hero.points.get(skill, 0)} left)"
        for skill, rank in hero.ranks.items()
    ]
    idle = [name for name in hero.abilities if name not in pairing.abilities]
    return Summary(
        {
            "Hero": f"{spec.hero.build}, {spec.full_hp - spec.wounds} HP, {_kit(spec, hero)}",
            "Skills": ", ".join(skills) or "none",
            "Actions": ", ".join(spec.options),
            "Foe": f"{spec.foe}, {foe.hp} HP, {_kit(spec, foe)}",
            "Its tactic": ", ".join(foe.tactic),
            "Attack": odds["attack"],
            "Its attack": odds["foe_attack"],
            "Parley": odds["parley"] if foe.talks else "it does not talk",
            "Run": odds["run"],
        },
        [f"the ability {name!r} cannot be used with the weapon {hero.weapon!r}" for name in idle],
    )


def places(spec: DuelSpec) -> list[Place]:
    foe = spec.foes[spec.foe]
    lines = [f"{foe.hp} HP", _kit(spec, foe), ", ".join(foe.tactic)]
    return [Place(spec.foe, lines, [], entrance=True)]


def _kit(spec: DuelSpec, bearer: Build | Foe) -> str:
    armor = f", {bearer.armor} (+{spec.armor_of(bearer).hp})" if bearer.armor else ""
    return (bearer.weapon or "no weapon") + armor


def _odds(pairing: Pairing, check: str, bonus: int) -> str:
    own, against = pairing.checks[check]
    chance = float(pairing.spec.middie.chance(own, against, bonus))
    added = f" {bonus:+}" if bonus else ""
    return f"{pool_text(own)}{added} against {pool_text(against)}: {chance:.0%}"
