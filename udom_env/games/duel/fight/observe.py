"""A fight's part of an observation. `FightTables.features` names the floats in the same order."""

from udom_env.engine.jit import rule
from udom_env.engine.lanes import scaled
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.duel.fight.hero import shaken
from udom_env.games.duel.fight.records import HOLDS, WON, Bout, Combat, Fight
from udom_env.hero.gear import FOE_MOVES

HP, ARMOR, FOE_HP, FOE_ARMOR, OPENING, SHAKEN, DISARMED, SUNDERED, FIRST_HOLD = range(9)
FIRST_MOVE = FIRST_HOLD + len(HOLDS)
FIRST_BEAT = FIRST_MOVE + len(FOE_MOVES)


@rule
def observe_fight(combat: Combat, bout: Bout, fight: Fight, row: Vec[float], first: int) -> None:
    """Fill the zeroed floats from `first` on."""
    scale, fighting = combat.scale, fight.stage < WON
    row[unsigned(first + HP)] = scaled(fight.hp, scale.hp)
    row[unsigned(first + ARMOR)] = scaled(fight.armor, scale.armor)
    row[unsigned(first + FOE_HP)] = scaled(fight.foe_hp, scale.foe_hp)
    row[unsigned(first + FOE_ARMOR)] = scaled(fight.foe_armor, scale.foe_armor)
    row[unsigned(first + OPENING)] = fight.opening
    row[unsigned(first + SHAKEN)] = fighting & shaken(bout, fight)
    row[unsigned(first + DISARMED)] = fight.disarmed
    row[unsigned(first + SUNDERED)] = fight.sundered
    row[unsigned(first + FIRST_HOLD + fight.hold)] = fighting
    row[unsigned(first + FIRST_MOVE + bout.tactic[fight.beat])] = fighting
    row[unsigned(first + FIRST_BEAT + fight.beat)] = fighting
    for slot in range(combat.slots):
        row[unsigned(first + FIRST_BEAT + combat.beats + slot)] = fight.spent >> slot & 1
