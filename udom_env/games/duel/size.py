"""How many states a duel has, roughly."""

from udom_env.dice.middie import critical_dice
from udom_env.engine.game import Size
from udom_env.games.duel.schema import DuelSpec
from udom_env.hero.gear import Arms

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
