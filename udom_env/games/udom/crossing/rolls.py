"""A journey's dice as they lay on the table. They are drawn to fit what happened."""

from collections.abc import Iterator

import numpy as np

from udom_env.api import Move, Roll
from udom_env.dice.faces import faces_summing_to
from udom_env.dice.middie import Pool
from udom_env.games.udom.crossing.records import (
    ARRIVED,
    BURN,
    DECIDING,
    DRIED,
    LURKING,
    SCRAPE,
    WAIT,
    WAITING,
    Journey,
)
from udom_env.games.udom.crossing.surface_words import Trail
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.display import opposed_rolls
from udom_env.games.udom.hero.schema import UdomSpec
from udom_env.games.udom.hero.system import Challenge


def check_rolls(
    spec: UdomSpec,
    hero: Build,
    challenge: Challenge,
    against: tuple[str, Pool],
    passed: bool,
    generator: np.random.Generator,
) -> tuple[Roll, Roll]:
    """Both sides of a check of which only the outcome is known."""
    (label, theirs), bonus = against, spec.bonus(hero, challenge)
    margins = spec.margins(hero, challenge, theirs).ways
    fitting = [it for it in margins if (it[0] >= spec.middie.least_margin) == passed]
    results, ways = np.array(fitting).T
    margin = int(generator.choice(results, p=ways / ways.sum())) - bonus
    pools = spec.pool(hero, challenge), theirs
    return opposed_rolls(spec.middie, (challenge.title(), label), pools, margin, bonus, generator)


def journey_rolls(
    trail: Trail, move: Move[Journey], generator: np.random.Generator
) -> Iterator[Roll]:
    """The move is as for `tell_journey`."""
    spec, was, now = trail.spec, move.before, move.after
    kinds, passed = list(spec.goo.kinds.values()), bool(move.rolled)
    lying = was.goo.mass and not was.goo.clings and was.goo.dryness != DRIED
    covered = trail.plate or was.task == WAITING
    if was.stage == DECIDING and move.action == SCRAPE:
        grip = "Goo's grip", kinds[was.goo.kind].grip
        yield from check_rolls(spec, trail.hero, "hardship", grip, passed, generator)
    elif (
        was.stage == DECIDING and lying and move.action not in (WAIT, BURN) and now.stage < ARRIVED
    ):
        speed = "Goo's speed", kinds[was.goo.kind].speed
        yield from check_rolls(spec, trail.hero, "chase", speed, passed, generator)
    elif was.stage == LURKING and now.goo != was.goo and not was.goo.clings:
        hiding = "Goo's hiding", kinds[now.goo.kind].hiding
        yield from check_rolls(spec, trail.hero, "stealth", hiding, passed, generator)
    elif move.events.hits and now.goo.mass and not was.goo.clings and not covered:
        die, count = kinds[now.goo.kind].blow, int(now.goo.mass)
        faces = faces_summing_to(die.faces, count, move.rolled, generator)
        yield Roll("Direct hit", faces, [die.size] * count, f"{move.rolled} harm")
