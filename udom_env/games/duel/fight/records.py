"""A fight's records."""

from typing import Annotated

from udom_env.dice.middie import MAX_SIZE
from udom_env.engine.records import F32, I8, I16, I32, Flag, Record, Vec
from udom_env.hero.limits import (
    MAX_ABILITIES,
    MAX_BONUS,
    MAX_DAMAGE_DIE,
    MAX_EXTRA_DICE,
    MAX_TACTIC,
)

# Actions: these four, then each ability of the style in hand.
ATTACK, DEFEND, PARLEY, RUN, FIRST_ABILITY = range(5)
PLAIN_ACTIONS = ("attack", "defend", "parley", "run")
MAX_ACTIONS = FIRST_ABILITY + MAX_ABILITIES

# What an action does is its *deed*: one of the four above, or an effect, in the order of EFFECTS.
BLOCK, BASH, RIPOSTE, REACH, TRIP, BRACE = range(FIRST_ABILITY, FIRST_ABILITY + 6)
CLEAVE, SUNDER, MENACE, ENTANGLE, DISARM, CHOKE = range(BRACE + 1, BRACE + 7)

# The foe's moves, in the order of FOE_MOVES. The first two are blows.
FOE_ATTACKS, FOE_SMASHES, FOE_DEFENDS, FOE_WAITS = range(4)

# Stages. The hero decides in the first, the dice move in the next four, and the rest are endings.
DECIDING, WOUNDING, FOE_MOVING, HURTING, COUNTERING, WON, TALKED_DOWN, FLED, DOWN = range(9)
ENDINGS = ("won", "talked down", "fled", "down")

# How the hero meets the foe's move. When SAFE, the foe has no move left this round.
PLAIN, GUARDED, EXPOSED, BLOCKING, POISED, SAFE = range(6)

FREE, PRONE, AT_BAY, ENTANGLED = range(4)
HOLDS = ("free", "prone", "at bay", "entangled")

# What the hero's pending damage is dealt with.
WITH_WEAPON, WITH_FIST, PAST_ARMOR = range(3)

# What a move returns: which of the hero's checks failed, if any.
NO_FAILURE, FAILED_STYLE, FAILED_SOCIAL, FAILED_CHASE = range(4)

MAX_DICE = 1 + MAX_SIZE + 3 * MAX_BONUS + MAX_EXTRA_DICE
DAMAGE_ROW = MAX_DICE + 1


class Blade(Record):
    hit: I8
    guard: I8
    die: I16
    critical: I32


class FightScales(Record):
    """What each count is divided by in the observation."""

    hp: F32
    armor: F32
    foe_hp: F32
    foe_armor: F32


class Combat(Record):
    least_margin: I8
    must_exceed: Flag
    while_intact: Flag
    defend: I8
    opening: I8
    exposed: I8
    heavy_dice: I8
    beats: I8  # in the longest tactic
    slots: I8  # the most abilities in a style
    fist_die: I16
    scale: FightScales
    # At die * DAMAGE_ROW + count, the dice table of so many dice added up.
    damage: Annotated[Vec[I32], (MAX_DAMAGE_DIE + 1) * DAMAGE_ROW]


class Bout(Record):
    """A game may change a copy's `parley`, `run`, `allowed` and `armored` as its hero changes."""

    # Dice tables of margins. Only `run` includes a bonus.
    attack: I32
    parley: I32
    run: I32
    menace: I32
    foe_attack: I32
    foe_breaks_free: I32
    foe_closes_in: I32
    blade: Blade
    foe_blades: Annotated[Vec[Blade], 2]  # as it starts, and once disarmed
    allowed: I16  # a bit for each action that the hero knows
    once: I16  # a bit for each action that can be taken once in a fight
    foe_hp: I16
    foe_armor: I16
    armored: Flag
    foe_talks: Flag
    foe_armed: Flag
    resolve: I8
    beats: I8
    tactic: Annotated[Vec[I8], MAX_TACTIC]
    deeds: Annotated[Vec[I8], MAX_ACTIONS]


class Fight(Record):
    """When it is over, all but `stage`, `hp` and `armor` are zero."""

    hp: I16
    armor: I16
    foe_hp: I16
    foe_armor: I16
    spent: I16  # a bit for each ability that is used up, from the style's first
    dice: I16  # of damage, about to be rolled
    stage: I16
    beat: I16  # the place in the foe's tactic of this round's move
    hold: I16
    stance: I16
    blow: I8
    opening: Flag
    disarmed: Flag
    sundered: Flag
