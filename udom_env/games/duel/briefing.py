"""Duel for a player who only reads."""

from collections.abc import Iterator
from typing import Any

from udom_env.games.duel.fight.briefing import fight_details, fight_rules, foe_words, hero_words
from udom_env.games.duel.schema import DuelSpec
from udom_env.hero.briefing import middie_rules
from udom_env.text.wording import listed, scoring

_PAID_FOR = {
    "win": "beating the foe",
    "parley": "talking it down",
    "escape": "getting away",
    "death": "dying",
    "wound": "each HP lost",
    "skill_point": "each failed check in a skill",
    "step": "each move",
}


def rules(spec: DuelSpec) -> Iterator[str]:
    pairing = spec.pairing
    known = {name: it for name, it in pairing.abilities.items() if name in spec.options}
    yield scoring(spec.reward, _PAID_FOR)
    yield f"The game is one fight. {middie_rules(spec)}"
    yield from fight_rules(spec, known)
    yield from listed("Forbidden", spec.forbid)
    yield f"The hero: {hero_words(pairing)}."
    yield f"The {spec.foe}: {foe_words(spec, spec.foe, known)}."


def details(spec: DuelSpec, state: Any) -> Iterator[str]:
    return fight_details(spec.pairing, state.fight)
