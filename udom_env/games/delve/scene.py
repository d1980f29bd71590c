"""Inside one room: a fight, then an obstacle. A scene ends as PASSED, FLED or ROUTED."""

from udom_env.dice.roll import Dice, passes, roll
from udom_env.engine.jit import rule
from udom_env.engine.lanes import either
from udom_env.engine.memory import unsigned
from udom_env.games.delve.state import (
    AT_OBSTACLE,
    ATTACK,
    ENTERING,
    FACING,
    FIGHTING,
    FLED,
    FORCE,
    HARMING,
    NOBODY,
    PASSED,
    RETREAT,
    ROUTED,
    STAND,
    STRIKING,
    Rules,
    Scene,
    Tally,
)


@rule
def scene_act(rules: Rules, scene: Scene, dice: Dice, tally: Tally, action: int) -> None:
    if action == ATTACK:
        attack(rules, scene, tally)
    elif action == RETREAT:
        flee(rules, scene, tally)
    elif action == STAND:
        scene.stage = STRIKING
    elif scene.stage == FIGHTING:
        maneuver(rules, scene, dice, tally, rules.monsters[scene.monster].checks[action - FORCE])
    else:
        try_obstacle(scene, dice, rules.obstacles[scene.obstacle - 1].checks[action - FORCE])


@rule
def scene_proceed(rules: Rules, scene: Scene, dice: Dice) -> None:
    if scene.stage == ENTERING:
        meet(rules, scene, roll(dice, rules.encounters))
    elif scene.stage == STRIKING:
        suffer(rules, scene, dice, scene.power, FIGHTING)
    else:
        suffer(rules, scene, dice, rules.obstacles[scene.obstacle - 1].harm, AT_OBSTACLE)


@rule
def meet(rules: Rules, scene: Scene, monster: int) -> None:
    """Start a fight with the monster as listed, if there is one."""
    if monster == NOBODY:
        arrive(scene)
    else:
        listed = rules.monsters[unsigned(monster)]
        scene.monster, scene.power, scene.toughness = monster, listed.power, listed.toughness
        next_round(rules, scene)


@rule
def next_round(rules: Rules, scene: Scene) -> None:
    scene.stage = FACING if rules.before_strike else STRIKING


@rule
def suffer(rules: Rules, scene: Scene, dice: Dice, milton_dice: int, next_stage: int) -> None:
    """Lose as much Morale as the dice show. With none left, the party is routed."""
    scene.morale -= roll(dice, rules.milton[unsigned(milton_dice)])
    scene.stage = next_stage
    if scene.morale <= 0:
        scene.morale = 0
        end_scene(scene, ROUTED)


@rule
def attack(rules: Rules, scene: Scene, tally: Tally) -> None:
    scene.toughness -= 1
    if scene.toughness > 0:
        next_round(rules, scene)
    else:
        slay(rules, scene, tally)


@rule
def slay(rules: Rules, scene: Scene, tally: Tally) -> None:
    pouches = rules.monsters[scene.monster].pouches
    tally.kills += 1
    tally.pouches += pouches
    if rules.drop_gold:
        scene.spoils += pouches
    scene.monster = scene.power = scene.toughness = 0
    arrive(scene)


@rule
def maneuver(rules: Rules, scene: Scene, dice: Dice, tally: Tally, check: int) -> None:
    """Gamble a round to change the monster's Power."""
    monster = rules.monsters[scene.monster]
    tally.maneuvers += 1
    weakened = max(scene.power - rules.weaken, rules.min_power)
    angered = min(scene.power + rules.backfire, monster.max_power)
    scene.power = either(passes(dice, check), weakened, angered)
    next_round(rules, scene)


@rule
def arrive(scene: Scene) -> None:
    scene.stage = AT_OBSTACLE if scene.obstacle else PASSED


@rule
def try_obstacle(scene: Scene, dice: Dice, check: int) -> None:
    if passes(dice, check):
        end_scene(scene, PASSED)
    else:
        scene.stage = HARMING


@rule
def flee(rules: Rules, scene: Scene, tally: Tally) -> None:
    tally.retreats += 1
    tally.flights += 1
    if not rules.to_corridor:
        scene.morale = 0  # it recovers outside, so what was left does not matter
    end_scene(scene, FLED)


@rule
def end_scene(scene: Scene, ending: int) -> None:
    scene.stage = ending
    scene.monster = scene.power = scene.toughness = scene.obstacle = 0
