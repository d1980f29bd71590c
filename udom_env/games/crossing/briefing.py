"""Crossing for a player who only reads."""

from collections.abc import Iterator
from typing import Any

from udom_env.games.crossing.narrate import trail_of
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface_briefing import journey_details, stretch_words, surface_rules
from udom_env.hero.briefing import armor_words
from udom_env.text.wording import listed, percent, scoring

_PAID_FOR = {
    "arrival": "reaching the far cave",
    "tin": "each tin of gel brought into either cave",
    "death": "dying",
    "watch": "each watch",
}


def rules(spec: CrossingSpec) -> Iterator[str]:
    hero = spec.sheet
    yield scoring(spec.reward, _PAID_FOR)
    yield (
        "The game is one journey, under a sky that drops hungry goo. It ends in either cave, or "
        f"at 0 HP. The hero has {spec.hp_of(hero)} HP, and wears {armor_words(spec, hero.armor)}."
    )
    yield from surface_rules(
        spec, spec.route.values(), spec.slate, lambda *check: percent(spec.chance(hero, *check))
    )
    yield from listed("Forbidden", spec.forbid)
    yield from listed("The route", (stretch_words(spec, *it) for it in spec.route.items()))


def details(spec: CrossingSpec, state: Any) -> Iterator[str]:
    return journey_details(trail_of(spec), state.journey)
