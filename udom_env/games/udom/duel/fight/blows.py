"""Attacks: what is added to their margins, and the damage that they do."""

from udom_env.api import Dice, clear, roll, rule, unsigned
from udom_env.dice.middie import critical_dice
from udom_env.games.udom.duel.fight.records import (
    AT_BAY,
    DAMAGE_ROW,
    DECIDING,
    DOWN,
    EXPOSED,
    FOE_DEFENDS,
    FOE_MOVING,
    FREE,
    GUARDED,
    PAST_ARMOR,
    PLAIN,
    PRONE,
    WITH_FIST,
    WITH_WEAPON,
    WON,
    Blade,
    Bout,
    Combat,
    Fight,
)


@rule
def attack_bonus(combat: Combat, bout: Bout, fight: Fight) -> int:
    afoot = (fight.hold == FREE) | (fight.hold == AT_BAY)
    defending = afoot & (bout.tactic[fight.beat] == FOE_DEFENDS)
    hit = bout.blade.hit + combat.opening * (fight.opening | (fight.hold == PRONE))
    return hit - bout.foe_blades[int(fight.disarmed)].guard - combat.defend * defending


@rule
def foe_attack_bonus(combat: Combat, bout: Bout, fight: Fight) -> int:
    guard = bout.blade.guard + combat.defend * (fight.stance == GUARDED)
    guard -= combat.exposed * (fight.stance == EXPOSED)
    return bout.foe_blades[int(fight.disarmed)].hit - guard


@rule
def attack_margin(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> int:
    return roll(dice, bout.attack) + attack_bonus(combat, bout, fight)


@rule
def foe_attack_margin(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> int:
    return roll(dice, bout.foe_attack) + foe_attack_bonus(combat, bout, fight)


@rule
def dice_of_hit(combat: Combat, blade: Blade, margin: int, armored: bool, armor_left: int) -> int:
    """One die, and one more for each critical number in the margin, unless armor stops those."""
    if armored and (armor_left > 0 or not combat.while_intact):
        return 1
    return 1 + critical_dice(margin, blade.critical, combat.must_exceed)


@rule
def wound_foe(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> None:
    row = 0 if fight.blow == WITH_FIST else bout.blade.row
    damage = _roll_damage(combat, dice, row, fight.dice)
    soaked = 0 if fight.blow == PAST_ARMOR else min(damage, fight.foe_armor)
    fight.foe_armor -= soaked
    fight.foe_hp -= damage - soaked
    fight.dice, fight.blow, fight.stage = 0, WITH_WEAPON, FOE_MOVING
    if fight.foe_hp <= 0:
        end_fight(fight, WON)


@rule
def hurt_hero(combat: Combat, bout: Bout, fight: Fight, dice: Dice) -> None:
    damage = _roll_damage(combat, dice, bout.foe_blades[int(fight.disarmed)].row, fight.dice)
    soaked = min(damage, fight.armor)
    fight.armor -= soaked
    fight.hp = max(fight.hp - (damage - soaked), 0)
    fight.dice = 0
    next_round(bout, fight)
    if fight.hp == 0:
        end_fight(fight, DOWN)


@rule
def _roll_damage(combat: Combat, dice: Dice, row: int, count: int) -> int:
    return roll(dice, combat.damage[unsigned(row * DAMAGE_ROW + count)])


@rule
def next_round(bout: Bout, fight: Fight) -> None:
    fight.beat = 0 if fight.beat + 1 == bout.beats else fight.beat + 1
    fight.stage, fight.stance = DECIDING, PLAIN


@rule
def end_fight(fight: Fight, ending: int) -> None:
    hp, armor = fight.hp, fight.armor
    clear(fight)
    fight.stage, fight.hp, fight.armor = ending, hp, armor
