"""Inside one room: checks by the best living PC, tricks, and what a monster's blow carries."""

from udom_env.dice.roll import Dice, passes
from udom_env.engine.jit import rule
from udom_env.games.delve.extended.scene import scene_proceed as extended_proceed
from udom_env.games.delve.extended.scene import sneak
from udom_env.games.delve.mutants.party import best_check, check_by
from udom_env.games.delve.mutants.state import Rules, Scene, Tally, Trick
from udom_env.games.delve.scene import (
    arrive,
    attack,
    end_scene,
    flee,
    maneuver,
    slay,
    suffer,
    try_obstacle,
)
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    FIGHTING,
    FORCE,
    PASSED,
    RETREAT,
    STAND,
    STRIKING,
)


@rule
def scene_act(rules: Rules, scene: Scene, dice: Dice, tally: Tally, action: int) -> None:
    party, foe, kills = scene.party, rules.against_monster[scene.monster], tally.kills
    if action >= rules.first_use:
        use_in_scene(rules, scene, tally, action - rules.first_use)
    elif action == ATTACK:
        attack(rules, scene, tally)
    elif action == RETREAT:
        flee(rules, scene, tally)
    elif action == STAND:
        scene.stage = STRIKING
    elif action == rules.sneak:
        sneak(scene, dice, tally, best_check(rules, party, foe).table)
    elif scene.stage == FIGHTING:
        maneuver(rules, scene, dice, tally, check_by(rules, party, foe, action - FORCE).table)
    else:
        obstacle = rules.against_obstacle[scene.obstacle - 1]
        try_obstacle(scene, dice, check_by(rules, party, obstacle, action - FORCE).table)
    if tally.kills > kills:
        scene.guarded = 0
    if scene.toughness == 0:
        scene.blunted = 0
    if scene.toughness == 0 or action < rules.first_use:
        scene.unseen = 0


@rule
def helps_in_scene(rules: Rules, scene: Scene, trick: Trick) -> bool:
    if scene.stage == AT_OBSTACLE:
        return trick.bypass
    can_weaken = trick.weaken > 0 and scene.power > rules.min_power
    can_blunt = trick.blunt > scene.blunted and scene.power > 0
    return trick.slip or trick.wound > 0 or can_weaken or can_blunt


@rule
def spend(rules: Rules, scene: Scene, tally: Tally, number: int) -> None:
    scene.party.uses[number] -= 1
    scene.morale -= rules.tricks[number].cost
    if number < rules.mutation_count:
        tally.mutations += 1
    else:
        tally.charges += 1


@rule
def use_in_scene(rules: Rules, scene: Scene, tally: Tally, number: int) -> None:
    """A trick needs no check, and does not take the party's round."""
    trick = rules.tricks[number]
    spend(rules, scene, tally, number)
    if scene.stage == AT_OBSTACLE:
        end_scene(scene, PASSED)
    elif trick.wound >= scene.toughness:
        slay(rules, scene, tally)
    elif trick.slip:
        scene.monster = scene.power = scene.toughness = 0
        arrive(scene)
    else:
        scene.toughness -= trick.wound
        scene.power = max(scene.power - trick.weaken, rules.min_power)
        scene.blunted = max(scene.blunted, trick.blunt)


@rule
def scene_proceed(rules: Rules, scene: Scene, dice: Dice) -> None:
    if scene.stage == STRIKING:
        strike(rules, scene, dice)
    else:
        extended_proceed(rules, scene, dice)


@rule
def strike(rules: Rules, scene: Scene, dice: Dice) -> None:
    effects, morale = rules.monster_effects[scene.monster], scene.morale
    is_hurt = scene.toughness < rules.monsters[scene.monster].toughness
    if effects.regenerates and is_hurt and passes(dice, effects.regenerate):
        scene.toughness += 1
    suffer(rules, scene, dice, max(scene.power - scene.blunted, 0), FIGHTING)
    scene.blunted = 0
    if scene.morale:
        scene.drained += min(morale - scene.morale, effects.drain)
