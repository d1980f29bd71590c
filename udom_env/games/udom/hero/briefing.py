"""Middie dice and gear, for a player who only reads."""

from udom_env.api import joined
from udom_env.games.udom.hero.gear import Arms
from udom_env.games.udom.hero.schema import UdomSpec


def middie_rules(spec: UdomSpec) -> str:
    return (
        f"A roll is the middle result of three dice (of two, the {spec.middie.two_entries}). A "
        "check's margin is one side's roll less the other's, and it passes at "
        f"{spec.middie.least_margin} or more."
    )


def arms_words(arms: Arms) -> str:
    return f"hit {arms.hit:+}, guard {arms.guard:+}, damage {arms.damage}, critical {arms.critical}"


def armor_words(spec: UdomSpec, name: str | None, on_the_surface: bool = True) -> str:
    if name is None:
        return "no armor"
    armor = spec.armors[name]
    traits = joined(
        f"armor {armor.hp}",
        armor.burden and f"-{armor.burden} to stealth and chase",
        on_the_surface and armor.organic and "leather to goo",
        on_the_surface and armor.plate and "plate",
        by=", ",
    )
    return f"{name} ({traits})"


def weapon_words(spec: UdomSpec, name: str) -> str:
    return f"{name} ({arms_words(spec.weapon(name))})"
