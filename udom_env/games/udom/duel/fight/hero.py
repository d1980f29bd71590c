"""The hero's half of a round. Each deed returns the check that it failed, if any."""

from udom_env.api import Dice, roll, rule
from udom_env.games.udom.duel.fight.blows import attack_margin, dice_of_hit, end_fight
from udom_env.games.udom.duel.fight.records import (
    AT_BAY,
    ATTACK,
    BASH,
    BLOCK,
    BLOCKING,
    BRACE,
    CHOKE,
    CLEAVE,
    DEFEND,
    DISARM,
    ENTANGLE,
    ENTANGLED,
    EXPOSED,
    FAILED_CHASE,
    FAILED_SOCIAL,
    FAILED_STYLE,
    FIRST_ABILITY,
    FLED,
    FOE_DEFENDS,
    FOE_MOVING,
    FOE_SMASHES,
    FREE,
    GUARDED,
    MENACE,
    NO_FAILURE,
    PARLEY,
    PAST_ARMOR,
    POISED,
    PRONE,
    REACH,
    RIPOSTE,
    RUN,
    SAFE,
    SUNDER,
    TALKED_DOWN,
    TRIP,
    WITH_FIST,
    WOUNDING,
    Bout,
    Combat,
    Fight,
    is_shaken,
)


@rule
def blow_coming(bout: Bout, fight: Fight) -> bool:
    return (bout.tactic[fight.beat] < FOE_DEFENDS) & (fight.hold != ENTANGLED)


@rule
def smash_coming(bout: Bout, fight: Fight) -> bool:
    return (bout.tactic[fight.beat] == FOE_SMASHES) & (fight.hold != ENTANGLED)


@rule
def legal_actions(bout: Bout, fight: Fight) -> int:
    """A bit for each, where the hero decides. Worked out together, as branches are slow."""
    doing = bout.doing
    barred = (
        doing[PARLEY] * (not bout.foe_talks)
        | (doing[BLOCK] | doing[RIPOSTE]) * (not blow_coming(bout, fight))
        | doing[BRACE] * (not smash_coming(bout, fight))
        | doing[REACH] * (fight.hold != FREE)
        | doing[TRIP] * ((fight.hold == PRONE) | (fight.hold == ENTANGLED))
        | doing[SUNDER] * ((bout.foe_armor == 0) | fight.sundered)
        | doing[ENTANGLE] * (fight.hold == ENTANGLED)
        | doing[DISARM] * ((not bout.foe_armed) | fight.disarmed)
        | doing[CHOKE] * (fight.hold != ENTANGLED)
    )
    return bout.allowed & ~(fight.spent << FIRST_ABILITY) & ~barred


@rule
def fight_legal(bout: Bout, fight: Fight, action: int) -> bool:
    return legal_actions(bout, fight) >> action & 1 == 1


@rule
def fight_act(combat: Combat, bout: Bout, fight: Fight, dice: Dice, action: int) -> int:
    """Take a legal action."""
    deed, failed = bout.deeds[action], NO_FAILURE
    fight.spent |= (bout.once & 1 << action) >> FIRST_ABILITY
    fight.stage = FOE_MOVING
    if deed == DEFEND:
        fight.stance = GUARDED
    elif deed == PARLEY:
        failed = talk_down(combat, bout, fight, roll(dice, bout.parley), FAILED_SOCIAL)
    elif deed == RUN:
        failed = run(combat, bout, fight, dice)
    elif deed == BLOCK:
        fight.stance = BLOCKING
    elif deed == RIPOSTE:
        fight.stance = POISED
    elif deed == REACH:
        fight.hold = AT_BAY
    elif deed == MENACE:
        failed = talk_down(combat, bout, fight, roll(dice, bout.menace), FAILED_STYLE)
    elif deed == CHOKE:
        fight.stage, fight.dice, fight.blow = WOUNDING, 1, PAST_ARMOR
    else:
        failed = strike(combat, bout, fight, dice, deed)
    fight.opening = False
    return failed


@rule
def talk_down(combat: Combat, bout: Bout, fight: Fight, margin: int, failure: int) -> int:
    resolve = 0 if is_shaken(bout, fight) else bout.resolve
    if margin - resolve < combat.least_margin:
        return failure
    end_fight(fight, TALKED_DOWN)
    return NO_FAILURE


@rule
def run(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> int:
    """A foe that is prone or entangled cannot give chase."""
    gives_chase = (fight.hold == FREE) | (fight.hold == AT_BAY)
    if gives_chase and roll(dice, bout.run) < combat.least_margin:
        return FAILED_CHASE
    end_fight(fight, FLED)
    return NO_FAILURE


@rule
def strike(combat: Combat, bout: Bout, fight: Fight, dice: Dice, deed: int) -> int:
    """Any deed that takes an attack roll."""
    margin = attack_margin(combat, bout, fight, dice)
    if (deed == CLEAVE) | (deed == BRACE):
        fight.stance = EXPOSED
    if margin < combat.least_margin:
        return FAILED_STYLE
    if deed == TRIP:
        fight.hold, fight.stance = PRONE, SAFE
    elif deed == ENTANGLE:
        fight.hold = ENTANGLED
    elif deed == SUNDER:
        fight.foe_armor, fight.sundered = 0, True
        fight.stage, fight.dice = WOUNDING, 1
    elif deed == DISARM:
        # It takes what would be a critical hit on bare skin.
        if dice_of_hit(combat, bout.blade, margin, False, 0) == 1:
            return FAILED_STYLE
        fight.disarmed = True
    elif deed == BASH:
        fight.stage, fight.dice, fight.blow, fight.stance = WOUNDING, 1, WITH_FIST, SAFE
    else:
        armored = (bout.foe_armor > 0) & (not fight.sundered)
        count = dice_of_hit(combat, bout.blade, margin, armored, fight.foe_armor)
        fight.stage, fight.dice = WOUNDING, count + combat.heavy_dice * (deed != ATTACK)
        if deed == BRACE:
            fight.stance = SAFE
    return NO_FAILURE
