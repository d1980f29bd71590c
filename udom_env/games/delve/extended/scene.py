"""Inside one room: its own encounter table, and sneaking past a monster."""

from udom_env.dice.roll import Dice, passes, roll
from udom_env.engine.jit import rule
from udom_env.games.delve.extended.state import Rules, Scene, Tally
from udom_env.games.delve.scene import arrive, meet
from udom_env.games.delve.scene import scene_act as plain_act
from udom_env.games.delve.scene import scene_proceed as plain_proceed
from udom_env.games.delve.state import ATTACK, ENTERING, FACING, NOBODY, STRIKING


@rule
def scene_act(rules: Rules, scene: Scene, dice: Dice, tally: Tally, action: int) -> None:
    scene.unseen = 0
    if action == rules.sneak:
        monster = rules.monsters[scene.monster]
        sneak(scene, dice, tally, monster.checks[monster.best_approach])
    else:
        plain_act(rules, scene, dice, tally, action)
    if action == ATTACK and scene.toughness == 0:
        scene.guarded = 0


@rule
def scene_proceed(rules: Rules, scene: Scene, dice: Dice) -> None:
    if scene.stage == ENTERING:
        come_upon(rules, scene, roll(dice, rules.encounter_tables[scene.table]))
        scene.table = 0
    else:
        plain_proceed(rules, scene, dice)


@rule
def come_upon(rules: Rules, scene: Scene, monster: int) -> None:
    """An avoidable monster has not yet seen the party."""
    meet(rules, scene, monster)
    if monster != NOBODY and rules.monsters[monster].avoidable:
        scene.stage = FACING
        scene.unseen = 1


@rule
def sneak(scene: Scene, dice: Dice, tally: Tally, check: int) -> None:
    tally.sneaks += 1
    if passes(dice, check):
        scene.monster = scene.power = scene.toughness = 0
        arrive(scene)
    else:
        scene.stage = STRIKING
