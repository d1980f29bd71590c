"""A fight in words. States are `Fight` rows of record arrays."""

from collections.abc import Iterator
from typing import Any

from udom_env.api import NO_ACTION
from udom_env.games.udom.duel.fight import records
from udom_env.games.udom.duel.fight.records import Fight
from udom_env.games.udom.duel.fight.tables import Pairing

_INTENTS = {"attack": "attack", "smash": "smash", "defend": "defend", "wait": "hold back"}
_WITHOUT_A_ROLL = {
    records.DEFEND: "The hero defends.",
    records.BLOCK: "The hero sets to block.",
    records.RIPOSTE: "The hero waits for a chance to riposte.",
    records.REACH: "The hero keeps {foe} at reach.",
    records.CHOKE: "The hero chokes {foe}.",
}
_SUCCESSES = {
    records.PARLEY: "{foe} stands down",
    records.MENACE: "{foe} gives way",
    records.RUN: "gets away",
    records.TRIP: "{foe} falls prone",
    records.ENTANGLE: "{foe} is entangled",
    records.SUNDER: "a hit, which ruins the armor of {foe}",
    records.DISARM: "{foe} is disarmed",
    records.BASH: "{foe} reels and loses its move",
}


def fight_situation(pairing: Pairing, fight: Fight) -> str:
    """For a fight in which the hero decides."""
    foe = pairing.foe
    marks = [_health(fight.foe_hp, foe.hp, fight.foe_armor), *conditions(fight)]
    intent = "struggle" if fight.hold == records.ENTANGLED else _INTENTS[foe.tactic[fight.beat]]
    hero = _health(fight.hp, pairing.spec.hp_of(pairing.hero), fight.armor)
    opening = ", with an opening" if fight.opening else ""
    return f"{hero}{opening}. Facing {_foe(pairing)} ({', '.join(marks)}), about to {intent}."


def conditions(fight: Fight) -> list[str]:
    flags = {
        records.HOLDS[fight.hold]: fight.hold != records.FREE,
        "disarmed": fight.disarmed,
        "sundered": fight.sundered,
    }
    return [name for name, holds in flags.items() if holds]


def tell_fight(pairing: Pairing, was: Any, action: int, rolled: int, now: Any) -> Iterator[str]:
    """One move. `action` is the fight's own number for it, or NO_ACTION."""
    foe = _foe(pairing)
    if action != NO_ACTION:
        yield _deed(pairing, was, action, now).replace("{foe}", foe)
    elif was.stage == records.COUNTERING:
        result = _hit(pairing, now) if now.stage == records.WOUNDING else "a miss"
        yield f"The hero ripostes: {result}."
    elif was.stage == records.WOUNDING:
        left = "falls" if now.stage == records.WON else f"has {_left(now.foe_hp, now.foe_armor)}"
        yield f"{rolled} damage: {foe} {left}."
    elif was.stage == records.HURTING:
        left = "falls" if now.stage == records.DOWN else f"has {_left(now.hp, now.armor)}"
        yield f"{rolled} damage: the hero {left}."
    elif was.stance != records.SAFE:
        rises = "gets up and " if was.hold == records.PRONE else ""
        yield f"The {pairing.foe_name} {rises}{_foe_move(pairing, was, now)}."


def _deed(pairing: Pairing, was: Any, action: int, now: Any) -> str:
    deed = pairing.deeds[action]
    if deed in _WITHOUT_A_ROLL:
        return _WITHOUT_A_ROLL[deed]
    verbs = {records.ATTACK: "attacks", records.PARLEY: "parleys", records.RUN: "runs"}
    verb = verbs.get(deed, f"uses {pairing.actions[action]}")
    changed = any(was[name] != now[name] for name in ("hold", "disarmed", "sundered"))
    if now.stage == records.FOE_MOVING and not changed:
        failures = {records.PARLEY: "{foe} will not listen", records.RUN: "{foe} cuts off the way"}
        return f"The hero {verb}: {failures.get(deed, 'it fails' if deed else 'a miss')}."
    stopped = ", which stops the smash" if deed == records.BRACE else ""
    return f"The hero {verb}: {_SUCCESSES.get(deed) or _hit(pairing, now)}{stopped}."


def _foe_move(pairing: Pairing, was: Any, now: Any) -> str:
    move = pairing.foe.tactic[was.beat]
    if was.hold == records.ENTANGLED:
        return "struggles in vain" if now.hold == records.ENTANGLED else "breaks free"
    if move in ("defend", "wait"):
        return "keeps its guard up" if move == "defend" else "holds back"
    if was.hold == records.AT_BAY:
        return "cannot get close" if now.hold == records.AT_BAY else "closes in"
    if was.stance == records.BLOCKING:
        result = "blocked"
    else:
        result = _hit(pairing, now) if now.stage == records.HURTING else "a miss"
    opening = ", which leaves an opening" if now.opening else ""
    return f"{'smashes' if move == 'smash' else 'attacks'}: {result}{opening}"


def _hit(pairing: Pairing, fight: Fight) -> str:
    theirs = pairing.spec.arms_of(pairing.foe, fight.disarmed)
    usual = (theirs if fight.stage == records.HURTING else pairing.weapon).damage.dice
    return "a hit" if fight.dice == 1 else f"a hit for {usual + fight.dice - 1} dice"


def _foe(pairing: Pairing) -> str:
    return f"the {pairing.foe_name}"


def _left(hp: int, armor: int) -> str:
    return f"{hp} HP and {armor} armor left" if armor else f"{hp} HP left"


def _health(hp: int, full: int, armor: int) -> str:
    return f"HP {hp}/{full}" + (f", armor {armor}" if armor else "")
