"""From heroes and foes to the records that a fight's compiled rules read."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from udom_env.dice.exact import Distribution
from udom_env.dice.middie import critical_dice
from udom_env.dice.tables import DiceTables
from udom_env.engine.game import Feature
from udom_env.games.duel.fight.pairing import Pairing
from udom_env.games.duel.fight.records import (
    DAMAGE_ROW,
    DOWN,
    ENTANGLED,
    HOLDS,
    PAST_ARMOR,
    PLAIN_ACTIONS,
    SAFE,
)
from udom_env.hero.gear import FOE_MOVES, Arms
from udom_env.hero.schema import UdomSpec


class FightTables:
    """Fills a game's `Combat` record, as its bouts are filled one by one.

    Records are rows of record arrays. Call `finish` after the last bout.
    """

    def __init__(self, spec: UdomSpec, combat: Any, dice: DiceTables) -> None:
        self._spec, self._combat, self._dice = spec, combat, dice
        self._most_dice: dict[int, int] = {spec.fight.unarmed.damage.size: 1}
        self._most = dict.fromkeys(("foe_hp", "foe_armor", "beats", "slots"), 0)

    def fill(self, bout: Any, pairing: Pairing) -> None:
        spec, hero, foe = self._spec, pairing.hero, pairing.foe
        margins = {name: spec.middie.margins(*pools) for name, pools in pairing.checks.items()}
        margins["run"] = spec.margins(hero, "chase", foe.athletics)
        for name, margin in margins.items():
            bout[name] = self._dice.add(margin)
        foe_arms = [spec.arms_of(foe, disarmed) for disarmed in (False, True)]
        bout["blade"], bout["foe_blades"] = _blade(pairing.weapon), list(map(_blade, foe_arms))
        for arms in foe_arms:
            self._allow_for(pairing.weapon, margins["attack"], spec.fight.opening - arms.guard)
            self._allow_for(arms, margins["foe_attack"], spec.fight.exposed - pairing.weapon.guard)
        once = [name for name, ability in pairing.abilities.items() if ability.once]
        bout["allowed"] = action_bits(pairing, [*PLAIN_ACTIONS, *hero.abilities])
        bout["once"] = action_bits(pairing, once)
        bout["deeds"][: len(pairing.actions)] = pairing.deeds
        bout["armored"] = spec.armor_of(hero).hp > 0
        bout["foe_hp"], bout["foe_armor"] = foe.hp, spec.armor_of(foe).hp
        bout["foe_talks"], bout["foe_armed"] = foe.talks, foe.weapon is not None
        bout["resolve"], bout["beats"] = foe.resolve, len(foe.tactic)
        bout["tactic"][: len(foe.tactic)] = [FOE_MOVES.index(move) for move in foe.tactic]
        sizes = (foe.hp, spec.armor_of(foe).hp, len(foe.tactic), len(pairing.abilities))
        for (name, most), size in zip(self._most.items(), sizes, strict=True):
            self._most[name] = max(most, size)

    def finish(self, largest: Any, most_hp: int, most_armor: int) -> tuple[Feature, ...]:
        """Also fills the `Fight` in `Tables.largest`. Returns what `observe_fight` writes."""
        spec, combat, most = self._spec, self._combat, self._most
        combat["least_margin"] = spec.middie.least_margin
        combat["must_exceed"] = spec.criticals == "exceed"
        combat["while_intact"] = spec.armor.stops_criticals == "while_intact"
        for name in ("defend", "opening", "exposed", "heavy_dice"):
            combat[name] = getattr(spec.fight, name)
        combat["beats"], combat["slots"] = most["beats"], most["slots"]
        combat["fist_die"] = spec.fight.unarmed.damage.size
        for die, most_dice in self._most_dice.items():
            for count in range(1, most_dice + 1):
                combat["damage"][die * DAMAGE_ROW + count] = self._dice.add(_sum_of(count, die))
        counts = {"hp": most_hp, "armor": most_armor}
        counts |= {"foe_hp": most["foe_hp"], "foe_armor": most["foe_armor"]}
        combat["scale"] = scales = tuple(max(count, 1) for count in counts.values())
        counts |= {"spent": 2 ** most["slots"] - 1, "dice": max(self._most_dice.values())}
        counts |= {"stage": DOWN, "beat": max(most["beats"] - 1, 0), "hold": ENTANGLED}
        counts |= {"stance": SAFE, "blow": PAST_ARMOR, "opening": 1, "disarmed": 1, "sundered": 1}
        for name, count in counts.items():
            largest[name] = count
        return (
            *map(Feature, ("hp", "armor", "foe hp", "foe armor"), scales),
            *map(Feature, ("opening", "foe shaken", "foe disarmed", "foe sundered")),
            *(Feature(f"foe {hold}") for hold in HOLDS),
            *(Feature(f"foe will {move}") for move in FOE_MOVES),
            *(Feature(f"beat {beat + 1}") for beat in range(most["beats"])),
            *(Feature(f"ability {slot + 1} spent") for slot in range(most["slots"])),
        )

    def _allow_for(self, arms: Arms, margins: Distribution, most_bonus: int) -> None:
        """Make sure of a damage table for the hardest hit."""
        margin, die = margins.ways[-1][0] + arms.hit + most_bonus, arms.damage.size
        count = 1 + critical_dice(margin, arms.critical, False) + self._spec.fight.heavy_dice
        self._most_dice[die] = max(self._most_dice.get(die, 0), count)


def action_bits(pairing: Pairing, names: Iterable[str]) -> int:
    """A bit for each of these that is an action with the weapon in hand."""
    wanted = set(names)
    return sum(1 << number for number, name in enumerate(pairing.actions) if name in wanted)


def _blade(arms: Arms) -> tuple[int, int, int, int]:
    return arms.hit, arms.guard, arms.damage.size, arms.critical


@cache
def _sum_of(count: int, die: int) -> Distribution:
    one = Distribution.die(range(1, die + 1))
    return one if count == 1 else _sum_of(count - 1, die) + one
