"""Starting a fight, and the moves that the foe and the dice make."""

from udom_env.api import Dice, clear, roll, rule
from udom_env.games.udom.duel.fight.blows import (
    dice_of_hit,
    foe_attack_margin,
    hurt_hero,
    next_round,
    wound_foe,
)
from udom_env.games.udom.duel.fight.hero import strike
from udom_env.games.udom.duel.fight.records import (
    AT_BAY,
    BLOCKING,
    COUNTERING,
    ENTANGLED,
    FOE_DEFENDS,
    FOE_MOVING,
    FOE_SMASHES,
    FREE,
    GUARDED,
    HURTING,
    NO_FAILURE,
    PLAIN,
    POISED,
    PRONE,
    RIPOSTE,
    SAFE,
    WOUNDING,
    Bout,
    Combat,
    Fight,
)


@rule
def foe_moves(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> None:
    if fight.hold == PRONE and fight.stance != SAFE:
        fight.hold = FREE
    if fight.stance == SAFE:
        next_round(bout, fight)
    elif fight.hold == ENTANGLED:
        if roll(dice, bout.foe_breaks_free) >= combat.least_margin:
            fight.hold = FREE
        next_round(bout, fight)
    elif bout.tactic[fight.beat] >= FOE_DEFENDS:
        next_round(bout, fight)
    elif fight.hold == AT_BAY:
        if roll(dice, bout.foe_closes_in) >= combat.least_margin:
            fight.hold = FREE  # and its blow is the next move
        else:
            next_round(bout, fight)
    elif fight.stance == BLOCKING:
        fight.opening = True
        next_round(bout, fight)
    else:
        foe_strikes(combat, bout, fight, dice)


@rule
def foe_strikes(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> None:
    margin = foe_attack_margin(combat, bout, fight, dice)
    if margin >= combat.least_margin:
        blade = bout.foe_blades[int(fight.disarmed)]
        count = dice_of_hit(combat, blade, margin, bout.armored, fight.armor)
        fight.dice = count + combat.heavy_dice * (bout.tactic[fight.beat] == FOE_SMASHES)
        fight.stage, fight.stance = HURTING, PLAIN
    elif fight.stance == POISED:
        fight.stage, fight.stance = COUNTERING, SAFE
    else:
        fight.opening = fight.stance == GUARDED
        next_round(bout, fight)


@rule
def start_fight(bout: Bout, fight: Fight, hp: int, armor: int) -> None:
    clear(fight)
    fight.hp, fight.armor = hp, armor
    fight.foe_hp, fight.foe_armor = bout.foe_hp, bout.foe_armor


@rule
def fight_chance_step(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> int:
    """One move, in a stage between DECIDING and WON. Returns the hero's check that failed."""
    if fight.stage == FOE_MOVING:
        foe_moves(combat, bout, fight, dice)
    elif fight.stage == WOUNDING:
        wound_foe(combat, bout, fight, dice)
    elif fight.stage == HURTING:
        hurt_hero(combat, bout, fight, dice)
    else:
        fight.stage = FOE_MOVING
        return strike(combat, bout, fight, dice, RIPOSTE)
    return NO_FAILURE
