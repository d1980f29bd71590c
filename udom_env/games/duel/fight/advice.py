"""How a scripted style fights: by a few rules of thumb that a person could keep on a card."""

from udom_env.engine.jit import rule
from udom_env.engine.records import I16, Flag, Record
from udom_env.games.duel.fight.hero import blow_coming, fight_legal, shaken, smash_coming
from udom_env.games.duel.fight.records import (
    ATTACK,
    BASH,
    BLOCK,
    BRACE,
    CHOKE,
    CLEAVE,
    DEFEND,
    DISARM,
    ENTANGLE,
    FIRST_ABILITY,
    MAX_ACTIONS,
    PARLEY,
    REACH,
    RUN,
    SUNDER,
    TRIP,
    Bout,
    Fight,
)

_AGAINST_A_SMASH = 1 << BLOCK | 1 << BRACE | 1 << BASH | 1 << TRIP | 1 << ENTANGLE
_IN_A_LULL = 1 << CHOKE | 1 << CLEAVE | 1 << REACH | 1 << DISARM


class FightStyle(Record):
    runs_below: I16  # HP and armor together
    talks_first: Flag
    talks_when_shaken: Flag
    reads_the_foe: Flag  # meets a smash, and uses abilities when no blow is coming


@rule
def advise_fight(bout: Bout, fight: Fight, style: FightStyle) -> int:
    """A legal action."""
    if fight.hp + fight.armor < style.runs_below and fight_legal(bout, fight, RUN):
        return RUN
    talks = style.talks_first or (style.talks_when_shaken and shaken(bout, fight))
    if talks and fight_legal(bout, fight, PARLEY):
        return PARLEY
    if not style.reads_the_foe:
        return ATTACK
    if smash_coming(bout, fight):
        otherwise = DEFEND if fight_legal(bout, fight, DEFEND) else ATTACK
        return _ability_among(bout, fight, _AGAINST_A_SMASH, otherwise)
    wanted = 0 if blow_coming(bout, fight) else _IN_A_LULL
    wanted |= (1 << SUNDER) * (fight.foe_armor > bout.blade.die // 2)
    return _ability_among(bout, fight, wanted, ATTACK)


@rule
def _ability_among(bout: Bout, fight: Fight, deeds: int, otherwise: int) -> int:
    for action in range(FIRST_ABILITY, MAX_ACTIONS):
        if deeds >> bout.deeds[action] & 1 and fight_legal(bout, fight, action):
            return action
    return otherwise
