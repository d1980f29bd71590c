"""Inside one room: a fight, then an obstacle. A scene ends as PASSED, FLED, ROUTED or RECALLED."""

from udom_env.api import (
    DICE,
    IN_SCENE,
    OVER,
    PLAYER,
    Dice,
    either,
    empty,
    passes,
    roll,
    rule,
    unsigned,
)
from udom_env.games.meltingmoor.delve.house.records import ATTACKED, MANEUVERED, STARTED, STRUCK
from udom_env.games.meltingmoor.delve.party import check_by, passes_best_check
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    BLUNTING,
    CAMPAIGN,
    CHOOSING,
    ENDED,
    ENTERING,
    EXTENDED,
    FACING,
    FIGHTING,
    FLED,
    HARMING,
    HOUSE,
    MOST_SPOILS,
    MUTANTS,
    NOBODY,
    PASSED,
    ROUTED,
    RULING,
    STRIKING,
    Counters,
    Params,
    Scene,
)


@rule
def scene_turn(scene: Scene) -> int:
    if scene.stage < ENTERING:
        return PLAYER if scene.stage == CHOOSING else PLAYER + IN_SCENE
    if scene.stage < PASSED:
        return DICE + IN_SCENE
    return OVER if scene.stage == ENDED else DICE


@rule
def scene_chance_step(params: Params, scene: Scene, dice: Dice) -> None:
    if scene.stage == ENTERING:
        encounter(params, scene, dice)
    elif scene.stage == STRIKING:
        strike(params, scene, dice)
    else:
        suffer(params, scene, dice, params.obstacles[scene.obstacle - 1].harm, AT_OBSTACLE)


@rule
def encounter(params: Params, scene: Scene, dice: Dice) -> None:
    table = params.encounters
    if EXTENDED:
        table, scene.table = params.encounter_tables[scene.table], 0
    monster = roll(dice, table)
    if monster == NOBODY:
        if HOUSE:
            empty(scene.facts)
        arrive(scene)
    else:
        meet(params, scene, monster, True)


@rule
def meet(params: Params, scene: Scene, monster: int, is_unexpected: bool) -> None:
    """Start a fight with the monster as listed. An avoidable one may not have seen the party."""
    listed = params.monsters[unsigned(monster)]
    scene.monster, scene.power, scene.toughness = monster, listed.power, listed.toughness
    next_round(params, scene)
    if EXTENDED and listed.avoidable and is_unexpected:
        scene.stage, scene.unseen = FACING, 1
    trigger(params, scene, STARTED, RULING)


@rule
def trigger(params: Params, scene: Scene, moment: int, stage: int) -> bool:
    """Have the next chance step run this moment's house rules. Returns whether there are any."""
    if HOUSE and params.house.entries[moment]:
        scene.stage, scene.statement = stage, params.house.entries[moment]
        return True
    return False


@rule
def next_round(params: Params, scene: Scene) -> None:
    scene.stage = FACING if params.before_strike else STRIKING


@rule
def stand(params: Params, scene: Scene, dice: Dice, counters: Counters) -> None:
    scene.stage = STRIKING
    if EXTENDED:
        scene.unseen = 0


@rule
def sneak(params: Params, scene: Scene, dice: Dice, counters: Counters) -> None:
    counters.sneaks += 1
    if passes_best_check(params, scene, dice, params.monsters[scene.monster]):
        get_past(scene)
    else:
        stand(params, scene, dice, counters)


@rule
def strike(params: Params, scene: Scene, dice: Dice) -> None:
    monster, morale, milton_dice = params.monsters[scene.monster], scene.morale, scene.power
    if MUTANTS:
        is_hurt = scene.toughness < monster.toughness
        if monster.regenerates and is_hurt and passes(dice, monster.regeneration):
            scene.toughness += 1
    if BLUNTING:
        milton_dice, scene.blunted = max(scene.power - scene.blunted, 0), 0
    suffer(params, scene, dice, milton_dice, FIGHTING)
    if scene.morale:
        if MUTANTS:
            scene.drained += min(morale - scene.morale, monster.drain)
        trigger(params, scene, STRUCK, RULING)


@rule
def suffer(params: Params, scene: Scene, dice: Dice, milton_dice: int, next_stage: int) -> None:
    """Lose as much Morale as the dice show. With none left, the party is routed."""
    scene.morale -= roll(dice, params.milton[unsigned(milton_dice)])
    scene.stage = next_stage
    if scene.morale <= 0:
        scene.morale = 0
        end_scene(scene, ROUTED)


@rule
def attack(params: Params, scene: Scene, dice: Dice, counters: Counters) -> None:
    scene.toughness -= 1
    if scene.toughness > 0:
        next_round(params, scene)
        trigger(params, scene, ATTACKED, RULING)
    else:
        slay(params, scene, counters)


@rule
def slay(params: Params, scene: Scene, counters: Counters) -> None:
    pouches = params.monsters[scene.monster].pouches
    counters.kills += 1
    gain(scene, counters, pouches)
    if params.drop_gold:
        scene.spoils = min(scene.spoils + pouches, MOST_SPOILS)
    win(params, scene)


@rule
def win(params: Params, scene: Scene) -> None:
    """On to the room's next monster, if it has one."""
    if HOUSE and scene.lineup:
        waiting = params.lineups[scene.lineup]
        scene.lineup, scene.blunted = scene.lineup + 1 if waiting.left > 1 else 0, 0
        if EXTENDED:
            scene.unseen = 0
        meet(params, scene, waiting.monster, False)
        return
    if EXTENDED:
        scene.guarded = 0
    get_past(scene)


@rule
def gain(scene: Scene, counters: Counters, pouches: int) -> None:
    if CAMPAIGN:
        scene.haul += pouches
    else:
        counters.pouches += pouches


@rule
def use_approach(
    params: Params, scene: Scene, dice: Dice, counters: Counters, approach: int
) -> None:
    """In a fight this is a maneuver, which gambles a round to change the monster's Power."""
    if scene.stage == FIGHTING:
        monster = params.monsters[scene.monster]
        counters.maneuvers += 1
        weakened = max(scene.power - params.weaken, params.min_power)
        angered = min(scene.power + params.backfire, monster.max_power)
        passed = passes(dice, check_by(params, scene, monster, approach))
        scene.power = either(passed, weakened, angered)
        next_round(params, scene)
        trigger(params, scene, MANEUVERED, RULING)
    elif passes(dice, check_by(params, scene, params.obstacles[scene.obstacle - 1], approach)):
        end_scene(scene, PASSED)
    else:
        scene.stage = HARMING


@rule
def can_use_approach(params: Params, scene: Scene, approach: int) -> bool:
    return (scene.stage == FIGHTING) & params.can_maneuver | (scene.stage == AT_OBSTACLE)


@rule
def flee(params: Params, scene: Scene, counters: Counters) -> None:
    counters.retreats += 1
    counters.flights += 1
    if not params.to_corridor:
        scene.morale = 0  # it recovers outside, so what was left does not matter
    end_scene(scene, FLED)


@rule
def get_past(scene: Scene) -> None:
    end_fight(scene)
    arrive(scene)


@rule
def arrive(scene: Scene) -> None:
    scene.stage = AT_OBSTACLE if scene.obstacle else PASSED


@rule
def end_fight(scene: Scene) -> None:
    scene.monster = scene.power = scene.toughness = 0
    if EXTENDED:
        scene.unseen = 0
    if BLUNTING:
        scene.blunted = 0
    if HOUSE:
        scene.lineup = 0
        empty(scene.facts)


@rule
def end_scene(scene: Scene, ending: int) -> None:
    end_fight(scene)
    scene.stage, scene.obstacle = ending, 0
