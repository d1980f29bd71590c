"""One hero against one foe: in the file's own terms, and as the records that rules read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from udom_env.api import DiceSum, DiceTables, Distribution
from udom_env.dice.middie import Pool, critical_dice
from udom_env.games.udom.duel.fight.records import (
    DAMAGE_ROW,
    FIRST_ABILITY,
    MAX_DICE,
    PLAIN_ACTIONS,
    FightSizes,
)
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.gear import EFFECTS, FOE_MOVES, Ability, Arms, Foe, Weapon
from udom_env.games.udom.hero.schema import UdomSpec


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
        return self.spec.weapon(self.hero.weapon)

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


def fight_sizes(
    spec: UdomSpec, hp: int, armor: int, weapons: Iterable[str], foe_names: Iterable[str]
) -> FightSizes:
    foes = [spec.foes[name] for name in foe_names]
    styles = [spec.styles[it] for name in weapons if (it := spec.weapon(name).style) and foes]
    return FightSizes(
        hp,
        armor,
        foe_hp=max((foe.hp for foe in foes), default=0),
        foe_armor=max((spec.armor_of(foe).hp for foe in foes), default=0),
        beats=max((len(foe.tactic) for foe in foes), default=0),
        abilities=max((len(style.abilities) for style in styles), default=0),
    )


class FightTables:
    """Fills a game's `Combat` record, as its bouts are filled one by one.

    Records are rows of record arrays. Call `finish` after the last bout.
    """

    def __init__(self, spec: UdomSpec, combat: Any, dice: DiceTables) -> None:
        self._spec, self._combat, self._dice = spec, combat, dice
        self._most_dice: dict[DiceSum, int] = {spec.fight.unarmed.damage: 1}  # by row

    def fill(self, bout: Any, pairing: Pairing) -> None:
        spec, hero, foe = self._spec, pairing.hero, pairing.foe
        margins = {name: spec.middie.margins(*pools) for name, pools in pairing.checks.items()}
        margins["run"] = spec.margins(hero, "chase", foe.athletics)
        for name, margin in margins.items():
            bout[name] = self._dice.add(margin)
        foe_arms = [spec.arms_of(foe, disarmed) for disarmed in (False, True)]
        for arms in foe_arms:
            self._allow_for(pairing.weapon, margins["attack"], spec.fight.opening - arms.guard)
            self._allow_for(arms, margins["foe_attack"], spec.fight.exposed - pairing.weapon.guard)
        bout["blade"] = self._blade(pairing.weapon)
        bout["foe_blades"] = list(map(self._blade, foe_arms))
        once = [name for name, ability in pairing.abilities.items() if ability.once]
        bout["allowed"] = action_bits(pairing, [*PLAIN_ACTIONS, *hero.abilities])
        bout["once"] = action_bits(pairing, once)
        bout["deeds"][: len(pairing.actions)] = pairing.deeds
        for action, deed in enumerate(pairing.deeds):
            bout["doing"][deed] |= 1 << action
        bout["armored"] = spec.armor_of(hero).hp > 0
        bout["foe_hp"], bout["foe_armor"] = foe.hp, spec.armor_of(foe).hp
        bout["foe_talks"], bout["foe_armed"] = foe.talks, foe.weapon is not None
        bout["resolve"], bout["beats"] = foe.resolve, len(foe.tactic)
        bout["tactic"][: len(foe.tactic)] = [FOE_MOVES.index(move) for move in foe.tactic]

    def finish(self) -> None:
        spec, combat = self._spec, self._combat
        combat["least_margin"] = spec.middie.least_margin
        combat["must_exceed"] = spec.criticals == "exceed"
        combat["while_intact"] = spec.armor.stops_criticals == "while_intact"
        for name in ("defend", "opening", "exposed", "heavy_dice"):
            combat[name] = getattr(spec.fight, name)
        for row, (dice, most_dice) in enumerate(self._most_dice.items()):
            for more in range(most_dice):
                table = self._dice.add(dice.distribution(more))
                combat["damage"][row * DAMAGE_ROW + 1 + more] = table

    def _blade(self, arms: Arms) -> tuple[int, ...]:
        critical, row = min(arms.critical, MAX_DICE), list(self._most_dice).index(arms.damage)
        return arms.hit, arms.guard, critical, arms.damage.most, row  # no margin reaches MAX_DICE

    def _allow_for(self, arms: Arms, margins: Distribution, most_bonus: int) -> None:
        """Make sure of a damage table for the hardest hit."""
        margin = margins.ways[-1][0] + arms.hit + most_bonus
        count = 1 + critical_dice(margin, arms.critical, False) + self._spec.fight.heavy_dice
        self._most_dice[arms.damage] = max(self._most_dice.get(arms.damage, 0), count)


def action_bits(pairing: Pairing, names: Iterable[str]) -> int:
    """A bit for each of these that is an action with the weapon in hand."""
    wanted = set(names)
    return sum(1 << number for number, name in enumerate(pairing.actions) if name in wanted)
