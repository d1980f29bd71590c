"""Starting a fight, and the moves that the dice make. `hero` has the hero's own."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.memory import clear
from udom_env.games.duel.fight.blows import hurt_hero, wound_foe
from udom_env.games.duel.fight.foe import foe_moves
from udom_env.games.duel.fight.hero import strike
from udom_env.games.duel.fight.records import (
    FOE_MOVING,
    HURTING,
    NO_FAILURE,
    RIPOSTE,
    WOUNDING,
    Bout,
    Combat,
    Fight,
)


@rule
def start_fight(bout: Bout, fight: Fight, hp: int, armor: int) -> None:
    clear(fight)
    fight.hp, fight.armor = hp, armor
    fight.foe_hp, fight.foe_armor = bout.foe_hp, bout.foe_armor


@rule
def fight_proceed(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> int:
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
