"""What mutants add to a file's tables."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from udom_env.dice.exact import Distribution, coin
from udom_env.dice.tables import DiceTables
from udom_env.engine.bits import bits_of
from udom_env.engine.game import Feature
from udom_env.games.delve.extended.tables import first_search
from udom_env.games.delve.limits import MAX_MEMBERS
from udom_env.games.delve.mutants.kit import PC, Kit
from udom_env.games.delve.mutants.roster import list_modifiers
from udom_env.games.delve.mutants.state import SCORE_ZERO
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.schema import DelveSpec


def actions(kit: Kit) -> list[str]:
    return [f"use {name}" for name in kit.tricks]


def first_use(spec: DelveSpec) -> int:
    return first_search(spec) + len(spec.secrets) + len(spec.barriers)


def used_by(spec: DelveSpec, action: int) -> str | None:
    number = action - first_use(spec)
    return list(spec.kit.tricks)[number] if number >= 0 else None


def features(spec: DelveSpec) -> list[Feature]:
    kit = spec.kit
    return [
        *(Feature(f"alive: {pc.name}") for pc in spec.pcs),
        *(Feature(f"uses: {name}", kit.most_uses[name]) for name in kit.tricks),
        *[Feature("blunted", greatest(kit, "blunt"))] * kit.can("blunt"),
        *[Feature("tunnel", greatest(kit, "tunnel"))] * kit.can("tunnel"),
        *[Feature("guarded")] * (kit.can("slip") and not spec.can_sneak),
    ]


def greatest(kit: Kit, effect: str) -> int:
    return max((getattr(trick, effect) for trick in kit.tricks.values()), default=0)


def most_spared(spec: DelveSpec) -> int:
    """A bound on the blows that tricks and rooms can prevent or make good in one trip."""
    kit, rooms = spec.kit, [room.effects for room in spec.rooms.values() if room.effects]
    tricks = sum(kit.most_uses[name] * (1 + it.restore) for name, it in kit.tricks.items())
    return tricks * (2 + len(rooms)) + sum(room.restore for room in rooms)


def charges_of(kit: Kit, items: Sequence[str]) -> list[int]:
    """By trick, what these items come with."""
    charges = {name: items.count(name) * item.charges for name, item in kit.items.items()}
    return [min(charges.get(name, 0), kit.most_uses[name]) for name in kit.tricks]


def set_party(kit: Kit, pcs: Iterable[PC | None], items: Sequence[str], party: Any) -> None:
    """Fill a zeroed Party, with every mutation ready. A dead PC is None."""
    party["uses"][: len(kit.tricks)] = charges_of(kit, items)
    for pc, member in zip(pcs, party["members"], strict=False):
        if pc is None:
            continue
        member["alive"] = 1
        member["scores"][: len(pc.scores)] = [SCORE_ZERO + score for score in pc.scores]
        member["negative"], member["positive"] = map(kit.traits.number, (pc.negative, pc.positive))
        if pc.mutation:
            member["mutation"] = 1 + list(kit.mutations).index(pc.mutation)
            party["uses"][member["mutation"] - 1] += 1


def extend_rules(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    kit = spec.kit
    rules.first_use = first_use(spec)
    rules.random_victim = spec.rout.victim == "random"
    rules.lots[1:] = [dice.add(Distribution.die(range(n + 1))) for n in range(MAX_MEMBERS)]
    set_party(kit, spec.pcs, spec.party.items, rules.party)
    _set_kit(kit, rules)
    _set_checks(spec, rules, dice)
    _set_effects(spec, kit, rules, dice)


def _set_kit(kit: Kit, rules: Any) -> None:
    rules.trick_count, rules.mutation_count = len(kit.tricks), len(kit.mutations)
    rules.can_slip, rules.clash_cost = kit.can("slip"), kit.traits.clash_cost
    rules.bluntest, rules.longest_tunnel = greatest(kit, "blunt"), greatest(kit, "tunnel")
    for (name, trick), record in zip(kit.tricks.items(), rules.tricks, strict=False):
        numbers = dict(trick) | {"most_uses": kit.most_uses[name]}
        for key in record.dtype.names:
            record[key] = numbers[key]
    for trait, record in zip(kit.traits.all.values(), rules.traits[1:], strict=False):
        record["shifts"] = [getattr(trait, approach) for approach in APPROACHES]
    for pair in kit.traits.clashes:
        one, other = map(kit.traits.number, pair)
        rules.traits["clashes"][one] |= 1 << other
        rules.traits["clashes"][other] |= 1 << one


def _set_checks(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    """For every score that any party could have, not only for this file's."""
    modifiers, scores = list_modifiers(spec), range(-SCORE_ZERO, SCORE_ZERO + 1)
    chances = [
        spec.check.chance(approach, score, modifier)
        for modifier, approach, score in product(modifiers, APPROACHES, scores)
    ]
    rising = sorted({Fraction(0), *chances})
    checks = {chance: (dice.add(coin(chance)), rank) for rank, chance in enumerate(rising)}
    rules.checks[: len(chances)] = [checks[chance] for chance in chances]
    for records, opponents in (
        (rules.against_monster, spec.monsters.values()),
        (rules.against_obstacle, spec.numbered_obstacles),
        (rules.against_trap, [room.trap for room in spec.rooms.values()]),
        (rules.against_secret, [doorway.door.secret for doorway in spec.secrets]),
    ):
        for opponent, record in zip(opponents, records, strict=False):
            if opponent:
                record["modifiers"] = [modifiers.index(getattr(opponent, it)) for it in APPROACHES]


def _set_effects(spec: DelveSpec, kit: Kit, rules: Any, dice: DiceTables) -> None:
    rules.all_rooms = bits_of(range(len(spec.rooms)))
    for monster, record in zip(spec.monsters.values(), rules.monster_effects, strict=False):
        if effects := monster.effects:
            record["regenerate"] = dice.add(coin(effects.regenerate))
            record["regenerates"], record["drain"] = effects.regenerate > 0, effects.drain
    for number, room in enumerate(spec.rooms.values()):
        record = rules.room_effects[number]
        # Under fog, a tunnel that went by doors would give away the map.
        record["neighbours"] = rules.all_rooms if spec.fog else bits_of(spec.map.doors[number])
        record["has_items"] = bool(room.items)
        record["charges"][: len(kit.tricks)] = charges_of(kit, room.items)
        for key, amount in room.effects or ():
            record[key] = amount


def extend_largest(spec: DelveSpec, state: Any) -> None:
    scene, kit = state.scene, spec.kit
    set_party(kit, spec.pcs, (), scene.party)
    scene.party["uses"][: len(kit.tricks)] = [kit.most_uses[name] for name in kit.tricks]
    scene.guarded |= kit.can("slip")
    scene.blunted, state.tunnel = greatest(kit, "blunt"), greatest(kit, "tunnel")
    drains = any(it.effects and it.effects.drain for it in spec.monsters.values())
    scene.drained = spec.morale_cap * drains
