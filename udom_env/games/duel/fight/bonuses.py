"""What is added to each margin. Rules compile these, and the dice on show are read by them."""

from udom_env.games.duel.fight.records import (
    AT_BAY,
    EXPOSED,
    FOE_DEFENDS,
    FREE,
    GUARDED,
    PRONE,
    Bout,
    Combat,
    Fight,
)


def attack_bonus(combat: Combat, bout: Bout, fight: Fight) -> int:
    afoot = (fight.hold == FREE) | (fight.hold == AT_BAY)
    defending = afoot & (bout.tactic[fight.beat] == FOE_DEFENDS)
    hit = bout.blade.hit + combat.opening * (fight.opening | (fight.hold == PRONE))
    return hit - bout.foe_blades[int(fight.disarmed)].guard - combat.defend * defending


def foe_attack_bonus(combat: Combat, bout: Bout, fight: Fight) -> int:
    guard = bout.blade.guard + combat.defend * (fight.stance == GUARDED)
    guard -= combat.exposed * (fight.stance == EXPOSED)
    return bout.foe_blades[int(fight.disarmed)].hit - guard


def is_shaken(bout: Bout, fight: Fight) -> bool:
    """Down to half its HP, or disarmed. A shaken foe has no resolve."""
    return (2 * fight.foe_hp <= bout.foe_hp) | fight.disarmed
