"""Middie dice as they lay on the table. They are drawn to fit a result, and never change it."""

import numpy as np

from udom_env.api import DiceSum, Roll
from udom_env.dice.faces import faces_such_that, faces_summing_to
from udom_env.dice.middie import Pool, kept_place, middle
from udom_env.games.udom.hero.system import Middie


def opposed_rolls(
    rules: Middie,
    labels: tuple[str, str],
    pools: tuple[Pool, Pool],
    margin: int,
    bonus: int,
    generator: np.random.Generator,
    needs: int = 0,
) -> tuple[Roll, Roll]:
    """Both sides of a check whose margin, before the bonus, is known. It may need a wide one."""
    own, theirs = (dict(middle(pool, rules.two_entries).ways) for pool in pools)
    weights = np.array([ways * theirs.get(result - margin, 0) for result, ways in own.items()])
    result = int(generator.choice(list(own), p=weights / weights.sum()))
    added = f" {'-' if bonus < 0 else '+'} {abs(bonus)} = {result + bonus}" if bonus else ""
    needs = max(needs, rules.least_margin)
    verdict = f"counts {result - margin}: margin {margin + bonus}, needs {needs}"
    return (
        _roll(rules, labels[0], pools[0], result, f"counts {result}{added}", generator),
        _roll(rules, labels[1], pools[1], result - margin, verdict, generator),
    )


def _roll(
    rules: Middie,
    label: str,
    pool: Pool,
    result: int,
    reading: str,
    generator: np.random.Generator,
) -> Roll:
    place = kept_place(len(pool), rules.two_entries)
    shifts = np.array([entry.faces.start - 1 for entry in pool])
    counts = [len(entry.faces) for entry in pool]
    fall = faces_such_that(counts, lambda it: np.sort(it + shifts)[:, place] == result, generator)
    sides = [0 if entry.fixed else entry.size for entry in pool]
    return Roll(label, (fall + shifts).tolist(), sides, reading)


def damage_roll(
    label: str, dice: DiceSum, more_dice: int, total: int, generator: np.random.Generator
) -> Roll:
    count = dice.dice + more_dice
    shown = min(total - dice.bonus, count * dice.sides)  # a total below 0 has counted as 0
    faces = faces_summing_to(range(1, dice.sides + 1), count, shown, generator)
    bonus = f" {'+' if dice.bonus > 0 else '-'} {abs(dice.bonus)}" if dice.bonus else ""
    working = f"{' + '.join(map(str, faces))}{bonus} = " if count > 1 or bonus else ""
    return Roll(label, faces, [dice.sides] * count, f"{working}{total}")
