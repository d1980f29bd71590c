"""A fight's records."""

from typing import Annotated, NamedTuple

from udom_env.api import (
    I8,
    I16,
    I32,
    Flag,
    OneHot,
    Record,
    Scalar,
    Vec,
    bounded,
    one_of,
    rule,
    set_of,
    shown,
)
from udom_env.dice.middie import MAX_SIZE
from udom_env.games.udom.hero.gear import FOE_MOVES
from udom_env.games.udom.hero.limits import (
    MAX_ABILITIES,
    MAX_BONUS,
    MAX_ENTRIES,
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
    critical: I16
    most: I16  # of the damage of a plain hit
    row: I16  # of `Combat.damage`


class Combat(Record):
    least_margin: I8
    must_exceed: Flag
    while_intact: Flag
    defend: I8
    opening: I8
    exposed: I8
    heavy_dice: I8
    # A row for the dice of bare hands, and of each weapon or foe. In it, at 1 the dice table of a
    # plain hit, at 2 that with a die more, and so on.
    damage: Annotated[Vec[I32], (1 + 2 * MAX_ENTRIES) * DAMAGE_ROW]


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
    deeds: Annotated[Vec[I8], MAX_ACTIONS]  # by action
    doing: Annotated[Vec[I16], CHOKE + 1]  # by deed, a bit for each action that does it


class FightSizes(NamedTuple):
    """The most of each thing in any of a file's fights."""

    hp: int
    armor: int
    foe_hp: int
    foe_armor: int
    beats: int  # in a tactic
    abilities: int  # in a style


class Fight(Record):
    """Its spec is a `FightSizes`. When it is over, all but `stage`, `hp` and `armor` are zero."""

    hp: I16 = bounded("hp")
    armor: I16 = bounded("armor")
    foe_hp: I16 = bounded("foe_hp")
    foe_armor: I16 = bounded("foe_armor")
    # The abilities that are used up, counted from the style's first.
    spent: I16 = set_of(lambda sizes: [str(slot + 1) for slot in range(sizes.abilities)])
    dice: I16 = bounded(MAX_DICE)  # of damage, about to be rolled
    stage: I16 = bounded(DOWN)
    # The place in the foe's tactic of this round's move.
    beat: I16 = one_of(lambda sizes: [str(beat + 1) for beat in range(sizes.beats)])
    hold: I16 = one_of(HOLDS)
    stance: I16 = bounded(SAFE)
    blow: I8 = bounded(PAST_ARMOR)
    opening: Flag
    disarmed: Flag
    sundered: Flag


@rule
def is_shaken(bout: Bout, fight: Fight) -> bool:
    """Down to half its HP, or disarmed. A shaken foe has no resolve."""
    return (2 * fight.foe_hp <= bout.foe_hp) | fight.disarmed


# Of a fight that is going on. Their values are functions of (bout, fight).
FOE_FEATURES = (
    shown(Fight, "foe_hp"),
    shown(Fight, "foe_armor"),
    shown(Fight, "opening"),
    Scalar("foe shaken", is_shaken),
    shown(Fight, "disarmed", "foe disarmed"),
    shown(Fight, "sundered", "foe sundered"),
    OneHot("foe {}", HOLDS, "hold"),
    OneHot("foe will {}", FOE_MOVES, lambda bout, fight: bout.tactic[fight.beat]),
    shown(Fight, "beat", "beat {}"),
    shown(Fight, "spent", "ability {} spent"),
)
