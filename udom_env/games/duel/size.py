"""How many states a duel has, roughly."""

from udom_env.engine.game import Size
from udom_env.games.duel.schema import DuelSpec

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
    return Size(decisions * holds * 2**flags * _MOVES_A_ROUND, by_scenes=False)
