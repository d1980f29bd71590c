"""Duel in words."""

from collections.abc import Iterator
from typing import Any

from udom_env.engine.narration import Move
from udom_env.games.duel.fight.narrate import fight_situation, tell_fight
from udom_env.games.duel.fight.records import DECIDING, DOWN, FLED, TALKED_DOWN, WON
from udom_env.games.duel.schema import DuelSpec

_ENDINGS = {WON: "beaten", TALKED_DOWN: "talked down", FLED: "escaped from", DOWN: "fallen to"}


def situation(spec: DuelSpec, state: Any) -> str:
    fight = state.fight
    if fight.stage == DECIDING:
        return fight_situation(spec.pairing, fight)
    left = f", with {fight.hp} of {spec.full_hp} HP left" if fight.hp else ""
    return f"The game is over: the hero has {_ENDINGS[fight.stage]} the {spec.foe}{left}."


def tell(spec: DuelSpec, move: Move) -> Iterator[str]:
    return tell_fight(spec.pairing, move.before.fight, move.action, move.rolled, move.after.fight)
