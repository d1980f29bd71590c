"""A Duel file at a glance, and how many states it has."""

from udom_env.api import Place, Size, Summary
from udom_env.dice.middie import critical_dice, pool_text
from udom_env.games.udom.duel.fight.tables import Pairing
from udom_env.games.udom.duel.schema import DuelSpec
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.gear import Arms, Foe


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
            "Hero": f"{spec.hero.name}, {spec.full_hp - spec.wounds} HP, {_kit(spec, hero)}",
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


_MOVES_A_ROUND = 8  # states between one decision and the next, for each decision


def estimate_size(spec: DuelSpec) -> Size:
    pairing = spec.pairing
    known = [it for name, it in pairing.abilities.items() if name in pairing.hero.abilities]
    effects = {ability.effect for ability in known}
    hp, armor = pairing.foe.hp, spec.armor_of(pairing.foe).hp
    foe_healths = hp * (armor + 1) if "choke" in effects else hp + armor
    holds = 1 + len(effects & {"reach", "trip", "entangle"})
    flags = len(effects & {"sunder", "disarm"}) + sum(ability.once for ability in known)
    decisions = (spec.full_hp + spec.full_armor) * foe_healths * len(pairing.foe.tactic)
    # Each number of damage dice is a state of its own.
    arms, guarded = spec.arms_of(pairing.foe), armor > 0 and "sunder" not in effects
    moves = _MOVES_A_ROUND + _most_criticals(spec, "attack", pairing.weapon, arms, guarded)
    moves += _most_criticals(spec, "foe_attack", arms, pairing.weapon, spec.full_armor > 0)
    return Size(decisions * holds * 2**flags * moves, by_scenes=False)


def _most_criticals(spec: DuelSpec, check: str, arms: Arms, against: Arms, armored: bool) -> int:
    if armored and spec.armor.stops_criticals == "always":
        return 0
    widest = spec.middie.margins(*spec.pairing.checks[check]).ways[-1][0]
    return critical_dice(widest + arms.hit - against.guard, arms.critical, must_exceed=False)
