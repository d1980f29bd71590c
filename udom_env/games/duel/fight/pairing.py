"""One hero against one foe, in the file's own terms. Nothing here needs Numba."""

from dataclasses import dataclass
from functools import cached_property

from udom_env.dice.middie import Pool
from udom_env.games.duel.fight.records import FIRST_ABILITY, PLAIN_ACTIONS
from udom_env.hero.character import Build
from udom_env.hero.gear import EFFECTS, Ability, Foe, Weapon
from udom_env.hero.schema import UdomSpec


@dataclass(frozen=True)
class Pairing:
    spec: UdomSpec
    hero: Build
    foe_name: str

    @property
    def foe(self) -> Foe:
        return self.spec.foes[self.foe_name]

    @property
    def weapon(self) -> Weapon:
        return self.spec.weapons[self.hero.weapon]

    @property
    def abilities(self) -> dict[str, Ability]:
        """Those of the style in hand, known or not."""
        return self.spec.styles[self.weapon.style].abilities if self.weapon.style else {}

    @property
    def actions(self) -> tuple[str, ...]:
        return (*PLAIN_ACTIONS, *self.abilities)

    @property
    def deeds(self) -> list[int]:
        effects = [FIRST_ABILITY + EFFECTS.index(it.effect) for it in self.abilities.values()]
        return [*range(FIRST_ABILITY), *effects]

    @cached_property
    def checks(self) -> dict[str, tuple[Pool, Pool]]:
        """For each of a bout's tables, the pool that makes the check and the one against it."""
        spec, hero, foe = self.spec, self.hero, self.foe
        attack = spec.attack_pool(hero)
        return {
            "attack": (attack, foe.defense),
            "parley": (spec.pool(hero, "social"), foe.first_impression),
            "run": (spec.pool(hero, "chase"), foe.athletics),
            "menace": (attack, foe.toughness),
            "foe_attack": (foe.attack, spec.pool(hero, "combat")),
            "foe_breaks_free": (foe.toughness, attack),
            "foe_closes_in": (foe.athletics, attack),
        }
