"""The foe's half of a round: the next move of its tactic, if the hero lets it."""

from udom_env.dice.roll import Dice, roll
from udom_env.engine.jit import rule
from udom_env.games.duel.fight.blows import dice_of_hit, foe_attack_margin, next_round
from udom_env.games.duel.fight.records import (
    AT_BAY,
    BLOCKING,
    COUNTERING,
    ENTANGLED,
    FOE_DEFENDS,
    FOE_SMASHES,
    FREE,
    GUARDED,
    HURTING,
    PLAIN,
    POISED,
    PRONE,
    SAFE,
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
