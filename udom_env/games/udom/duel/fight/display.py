"""A fight as it lies on the table. States are `Fight` rows of record arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from udom_env.api import NO_ACTION, DiceTables, Gauge, Roll, row_of
from udom_env.games.udom.duel.fight import records
from udom_env.games.udom.duel.fight.blows import attack_bonus, foe_attack_bonus
from udom_env.games.udom.duel.fight.narrate import conditions
from udom_env.games.udom.duel.fight.records import Fight, is_shaken
from udom_env.games.udom.duel.fight.tables import FightTables, Pairing
from udom_env.games.udom.hero.display import damage_roll, opposed_rolls


def foe_gauges(pairing: Pairing, fight: Fight) -> list[Gauge]:
    name, foe, armor = pairing.foe_name, pairing.foe, pairing.spec.armor_of(pairing.foe).hp
    gauges = [Gauge(f"{name}: HP", int(fight.foe_hp), foe.hp, True)]
    if armor:
        gauges.append(Gauge(f"{name}: armor", int(fight.foe_armor), armor, True))
    return gauges


def fight_facts(pairing: Pairing, fight: Fight) -> dict[str, str]:
    move = "struggle" if fight.hold == records.ENTANGLED else pairing.foe.tactic[fight.beat]
    facts = {"Foe's move": move, "Foe is": ", ".join(conditions(fight))}
    facts["Opening"] = f"+{pairing.spec.fight.opening}" if fight.opening else ""
    return {label: text for label, text in facts.items() if text}


def fight_rolls(
    pairing: Pairing, was: Any, action: int, rolled: int, generator: np.random.Generator
) -> Iterator[Roll]:
    """The dice of one move. `action` is the fight's own number for it, or NO_ACTION."""
    spec = pairing.spec
    if was.stage in (records.WOUNDING, records.HURTING):
        own = spec.fight.unarmed if was.blow == records.WITH_FIST else pairing.weapon
        arms = spec.arms_of(pairing.foe, was.disarmed) if was.stage == records.HURTING else own
        yield damage_roll("Damage", arms.damage, int(was.dice) - 1, rolled, generator)
    elif check := _check(pairing, was, action):
        table, labels, bonus = check
        plain = rolled - bonus if table == "run" else rolled
        disarming = action != NO_ACTION and pairing.deeds[action] == records.DISARM
        needs = pairing.weapon.critical + (spec.criticals == "exceed") if disarming else 0
        yield from opposed_rolls(
            spec.middie, labels, pairing.checks[table], plain, bonus, generator, needs
        )


def _check(pairing: Pairing, was: Any, action: int) -> tuple[str, tuple[str, str], int] | None:
    """The bout's table that a move rolled on, what each side's dice are called, and the bonus."""
    combat, bout = _records(pairing)
    deed = pairing.deeds[action] if action != NO_ACTION else None
    if was.stage == records.FOE_MOVING:
        if was.stance == records.SAFE:
            return None
        if was.hold == records.ENTANGLED:
            return "foe_breaks_free", ("Foe's Toughness", "Hero's hold"), 0
        if bout.tactic[was.beat] >= records.FOE_DEFENDS:
            return None
        if was.hold == records.AT_BAY:
            return "foe_closes_in", ("Foe's Athletics", "Hero's reach"), 0
        blow = "foe_attack", ("Foe's attack", "Defense"), foe_attack_bonus(combat, bout, was)
        return None if was.stance == records.BLOCKING else blow
    resolve = 0 if is_shaken(bout, was) else pairing.foe.resolve
    if deed == records.PARLEY:
        return "parley", ("Social", "Foe's First Impression"), -resolve
    if deed == records.RUN:
        chase = "run", ("Chase", "Foe's Athletics"), pairing.spec.bonus(pairing.hero, "chase")
        return chase if was.hold in (records.FREE, records.AT_BAY) else None
    if deed == records.MENACE:
        return "menace", ("Menace", "Foe's Toughness"), -resolve
    if deed in (records.DEFEND, records.BLOCK, records.RIPOSTE, records.REACH, records.CHOKE):
        return None
    return "attack", ("Attack", "Foe's Defense"), attack_bonus(combat, bout, was)


def _records(pairing: Pairing) -> tuple[Any, Any]:
    combat, bout = (row_of(np.zeros(1, kind.dtype)) for kind in (records.Combat, records.Bout))
    tables = FightTables(pairing.spec, combat, DiceTables())
    tables.fill(bout, pairing)
    tables.finish()
    return combat, bout
