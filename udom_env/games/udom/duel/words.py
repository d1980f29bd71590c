"""A duel as people are told it and shown it."""

from collections.abc import Iterator

import numpy as np

from udom_env.api import Board, Gauge, Move, Roll, joined, listed
from udom_env.games.udom.duel.fight.briefing import (
    fight_details,
    fight_rules,
    foe_words,
    hero_words,
)
from udom_env.games.udom.duel.fight.display import fight_facts, fight_rolls, foe_gauges
from udom_env.games.udom.duel.fight.narrate import fight_situation, tell_fight
from udom_env.games.udom.duel.fight.records import DECIDING, DOWN, FLED, TALKED_DOWN, WON
from udom_env.games.udom.duel.rules import State
from udom_env.games.udom.duel.schema import DuelSpec
from udom_env.games.udom.hero.briefing import middie_rules

_ENDINGS = {WON: "beaten", TALKED_DOWN: "talked down", FLED: "escaped from", DOWN: "fallen to"}


def situation(spec: DuelSpec, state: State) -> str:
    fight = state.fight
    if fight.stage == DECIDING:
        return fight_situation(spec.pairing, fight)
    left = f", with {fight.hp} of {spec.full_hp} HP left" if fight.hp else ""
    return f"The game is over: the hero has {_ENDINGS[fight.stage]} the {spec.foe}{left}."


def tell(spec: DuelSpec, move: Move[State]) -> Iterator[str]:
    return tell_fight(spec.pairing, move.before.fight, move.action, move.rolled, move.after.fight)


def board(spec: DuelSpec, state: State) -> Board:
    fight, pairing = state.fight, spec.pairing
    gauges = [Gauge("HP", int(fight.hp), spec.full_hp)]
    if spec.full_armor:
        gauges.append(Gauge("Armor", int(fight.armor), spec.full_armor))
    if fight.stage >= WON:
        return Board(gauges, {}, None, {0: "explored"}, [0] if fight.stage == WON else [])
    return Board(gauges + foe_gauges(pairing, fight), fight_facts(pairing, fight), 0, {0: "open"})


def rolls(spec: DuelSpec, move: Move[State], generator: np.random.Generator) -> Iterator[Roll]:
    return fight_rolls(spec.pairing, move.before.fight, move.action, move.rolled, generator)


def rules(spec: DuelSpec) -> Iterator[str]:
    pairing = spec.pairing
    known = {name: it for name, it in pairing.abilities.items() if name in spec.options}
    yield spec.reward.in_words()
    yield f"The game is one fight. {middie_rules(spec)}"
    yield from fight_rules(spec, known)
    yield from listed("Forbidden", spec.forbid)
    yield joined(f"The hero: {hero_words(pairing)}.", spec.hero.prose, pairing.weapon.prose)
    yield joined(f"The {spec.foe}: {foe_words(spec, spec.foe, known)}.", pairing.foe.prose)


def details(spec: DuelSpec, state: State) -> Iterator[str]:
    return fight_details(spec.pairing, state.fight)
