"""The exact odds of one roll, check or attack."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from udom_env.dice.exact import DiceSum, Distribution, pools
from udom_env.dice.middie import Pool, damage, middle, pool_text

if TYPE_CHECKING:
    from udom_env.games.udom.hero.gear import Arms
    from udom_env.games.udom.hero.schema import UdomSpec

FORMAT = 1


@dataclass(frozen=True)
class Odds:
    title: str
    distribution: Distribution
    charted: tuple[str, Distribution]  # what a person wants to see, under its heading
    success: Fraction | None = None
    others: dict[str, Distribution] = field(default_factory=dict)
    facts: dict[str, Fraction] = field(default_factory=dict)  # means, by label

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"format": FORMAT, "roll": self.title}
        data |= {"distribution": _fractions(self.distribution), "mean": str(self.distribution.mean)}
        if self.success is not None:
            data["success"] = str(self.success)
        return data | {key: _fractions(it) for key, it in self.others.items()}


def milton_odds(count: int, faces: Sequence[int]) -> Odds:
    *_, total = pools(faces, count)
    title = f"{count} Milton {'Die' if count == 1 else 'Dice'} ({' '.join(map(str, faces))})"
    return Odds(title, total, ("total", total), facts={"Mean": total.mean})


def check_odds(dice: DiceSum, target: int) -> Odds:
    total = dice._replace(bonus=0).distribution().mapped(dice.bonus.__add__)
    title, facts = f"{dice}, which passes at {target} or more", {"Mean": total.mean}
    return Odds(title, total, ("total", total), total.at_least(target), facts=facts)


def middie_odds(rules: "UdomSpec", pool: Pool, against: Pool | None, bonus: int) -> Odds:
    """The distribution is of one's own result, with or without an opponent."""
    own = middle(pool, rules.middie.two_entries).mapped(bonus.__add__)
    if against is None:
        return Odds(_side(pool, bonus), own, ("result", own), facts={"Mean": own.mean})
    theirs = middle(against, rules.middie.two_entries)
    margin = rules.middie.margins(pool, against).mapped(bonus.__add__)
    return Odds(
        f"{_side(pool, bonus)} against {pool_text(against)}, ties to the {rules.middie.ties}",
        own,
        ("margin", margin),
        margin.at_least(rules.middie.least_margin),
        {"against": theirs, "margin": margin},
        {"Mean margin": margin.mean},
    )


def attack_odds(
    rules: "UdomSpec", pool: Pool, arms: "Arms", defense: Pool, guard: int, armor: tuple[int, int]
) -> Odds:
    """`armor` is its HP when whole, and those that are left. A miss does 0 damage."""
    whole, left = armor
    stopped = (left if rules.armor.stops_criticals == "while_intact" else whole) > 0
    margin = rules.middie.margins(pool, defense).mapped((arms.hit - guard).__add__)
    critical = None if stopped else arms.critical
    dealt = damage(margin, arms.damage, critical, rules.middie.ties, rules.criticals)
    past_armor = dealt.mapped(lambda amount: max(amount - left, 0))
    criticals = "criticals stopped by armor" if stopped else f"critical {arms.critical}"
    return Odds(
        f"{_side(pool, arms.hit)} against {_side(defense, guard)}, "
        f"for {arms.damage} with {criticals}",
        dealt,
        ("damage", dealt),
        margin.at_least(rules.middie.least_margin),
        {"margin": margin, "past_armor": past_armor},
        {"Mean damage": dealt.mean} | ({f"Past {left} armor": past_armor.mean} if left else {}),
    )


def _side(pool: Pool, bonus: int) -> str:
    return pool_text(pool) + (f" {bonus:+}" if bonus else "")


def _fractions(distribution: Distribution) -> dict[str, str]:
    return {str(result): str(chance) for result, chance in distribution.chances.items()}
