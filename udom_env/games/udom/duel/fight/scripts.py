"""How a scripted style fights: by a few rules of thumb that a person could keep on a card."""

from udom_env.api import I16, Flag, Record, rule
from udom_env.games.udom.duel.fight.hero import blow_coming, fight_legal, smash_coming
from udom_env.games.udom.duel.fight.records import (
    AT_BAY,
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
    is_shaken,
)

_AGAINST_A_SMASH = 1 << BLOCK | 1 << BRACE | 1 << BASH | 1 << TRIP | 1 << ENTANGLE
_IN_A_LULL = 1 << CHOKE | 1 << CLEAVE | 1 << REACH | 1 << DISARM


class FightStyle(Record):
    runs_below: I16  # HP and armor together
    talks_first: Flag
    talks_when_shaken: Flag
    reads_the_foe: Flag  # meets a smash, and uses abilities when no blow is coming
    waits_for_openings: Flag  # if it reads the foe: defends against every blow until it has one


@rule
def scripted_fight_action(bout: Bout, fight: Fight, style: FightStyle) -> int:
    """A legal action."""
    if fight.hp + fight.armor < style.runs_below and fight_legal(bout, fight, RUN):
        return RUN
    talks = style.talks_first or (style.talks_when_shaken and is_shaken(bout, fight))
    if talks and fight_legal(bout, fight, PARLEY):
        return PARLEY
    if not style.reads_the_foe:
        return ATTACK
    guarded = DEFEND if fight_legal(bout, fight, DEFEND) else ATTACK
    within_reach = fight.hold != AT_BAY
    if smash_coming(bout, fight):
        return _ability_among(bout, fight, _AGAINST_A_SMASH, guarded if within_reach else ATTACK)
    threatened = blow_coming(bout, fight) and within_reach
    if threatened and style.waits_for_openings and not fight.opening:
        return _ability_among(bout, fight, 1 << REACH, guarded)
    wanted = 1 << ENTANGLE if threatened else _IN_A_LULL
    wanted |= (1 << SUNDER) * (fight.foe_armor > bout.blade.most // 2)
    return _ability_among(bout, fight, wanted, ATTACK)


@rule
def _ability_among(bout: Bout, fight: Fight, deeds: int, otherwise: int) -> int:
    for action in range(FIRST_ABILITY, MAX_ACTIONS):
        if deeds >> bout.deeds[action] & 1 and fight_legal(bout, fight, action):
            return action
    return otherwise
