"""From a checked file to the tables that compiled code reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from udom_env.dice.exact import Distribution, coin, pools
from udom_env.dice.tables import DiceTables
from udom_env.engine.bits import bits_of
from udom_env.engine.game import Feature, Tables, pay_row
from udom_env.files.common import MAX_STEPS
from udom_env.games.delve import state as plain
from udom_env.games.delve.extended import state as extended
from udom_env.games.delve.extended import tables as extension
from udom_env.games.delve.limits import MAX_POWER, MAX_TOUGHNESS
from udom_env.games.delve.mutants import state as mutants
from udom_env.games.delve.mutants import tables as mutation
from udom_env.games.delve.parts import APPROACHES, Approaches, Encounters
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.size import gold_farm
from udom_env.games.delve.state import ENDED, NOBODY, PHASES

_MECHANICS = {plain: "mechanics", extended: "extended.mechanics", mutants: "mutants.mechanics"}
_PAID_FOR = {
    "pouch": "pouches",
    "death": "deaths",
    "trip": "new_trips",
    "kill": "kills",
    "room": "rooms",
    "step": "legal_actions",
    "illegal": "illegal_actions",
    "goal": "goals",
}
# Divisors and bounds that say nothing of the dungeon.
UNDER_FOG = (
    Feature("power", 4, most=MAX_POWER),
    Feature("toughness", 8, most=MAX_TOUGHNESS),
    Feature("carried", 16, most=2**51),
)


def build(spec: DelveSpec, dice: DiceTables | None = None) -> Tables:
    layer: Any = mutants if spec.has_mutants else extended if spec.extended else plain
    dice = dice or DiceTables()
    levels, largest = np.zeros(1, layer.Rules.dtype), np.zeros(1, layer.State.dtype)
    rules, state = levels.view(np.recarray)[0], largest.view(np.recarray)[0]
    _set_numbers(spec, rules, layer.Tally.dtype.names)
    _set_dice(spec, rules, dice)
    _set_monsters(spec, rules, dice)
    _set_rooms(spec, rules, dice)
    _set_largest(spec, state)
    if spec.extended:
        tables = [_encounters(spec, spec.encounters_in(it), dice) for it in spec.rooms.values()]
        extension.extend_rules(spec, rules, dice, tables)
        extension.extend_largest(spec, rules, state)
    features = (*_features(spec, state), *map(Feature, extension.features(spec)))
    if spec.extended:
        rules.feature_count = len(features)
    if spec.has_mutants:
        mutation.extend_rules(spec, rules, dice)
        mutation.extend_largest(spec, state)
        features = (*features, *mutation.features(spec))
    scales = {feature.name: feature.scale for feature in features}
    counts = ("morale", "trips left", "alive", "power", "toughness", "carried")
    levels["scale"] = tuple(scales[name] for name in counts)
    actions = (
        *("retreat", "retire", "attack", *APPROACHES, "stand"),
        *(f"enter {name}" for name in spec.rooms),
        *extension.actions(spec),
        *mutation.actions(spec.kit),
    )
    mechanics = _MECHANICS[layer]
    return Tables(levels, dice.faces(), largest, actions, features, mechanics, memory=("seen",))


def _set_numbers(spec: DelveSpec, rules: Any, counters: Sequence[str]) -> None:
    rules.max_steps, rules.trips = spec.max_steps, spec.trips or 0
    rules.room_count, rules.monster_count = len(spec.rooms), len(spec.monsters)
    rules.party_size = spec.party.size
    rules.morale, rules.morale_cap = spec.party.morale, spec.morale_cap
    rules.feat_gain, rules.death_loss = spec.advancement.feat, spec.advancement.death
    rules.weaken, rules.backfire = spec.maneuver.weaken, spec.maneuver.backfire
    rules.min_power = spec.maneuver.min_power
    rules.reset_rooms, rules.restock = spec.exit.reset_rooms, spec.exit.restock
    rules.ends_when_cleared = spec.ends_when_cleared
    rules.to_corridor = spec.retreat.to == "corridor"
    rules.before_strike = spec.retreat.before_strike
    rules.drop_gold = spec.rout.drop_gold
    for tactic in ("maneuver", "flee", "leave"):
        rules[f"can_{tactic}"] = tactic not in spec.forbid
    rules.pay = pay_row(spec.reward, _PAID_FOR, counters)


def _set_dice(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    for count, pool in enumerate(pools(spec.milton_die, spec.most_dice)):
        rules.milton[count] = dice.add(pool)
    rules.encounters = _encounters(spec, spec.encounters, dice)


def _encounters(spec: DelveSpec, encounters: Encounters, dice: DiceTables) -> int:
    numbers = list(spec.monsters)
    chances = {numbers.index(name): chance for name, chance in encounters.wanderers.items()}
    return dice.add(Distribution.weighted({NOBODY: 1 - encounters.chance} | chances))


def _set_checks(spec: DelveSpec, record: Any, against: Approaches, dice: DiceTables) -> None:
    chances = spec.pass_chances(against)
    record["checks"] = [dice.add(coin(chance)) for chance in chances]
    record["best_approach"] = chances.index(max(chances))


def _set_monsters(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    for monster, record in zip(spec.monsters.values(), rules.monsters, strict=False):
        record["power"], record["toughness"] = monster.power, monster.toughness
        record["max_power"] = monster.power + spec.maneuver.max_rise
        record["pouches"] = monster.pouches
        _set_checks(spec, record, monster, dice)


def _set_rooms(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    rooms, monsters = list(spec.rooms.values()), list(spec.monsters)
    rules.entrances = bits_of(spec.map.entrances)
    rules.keyed = bits_of(number for number, room in enumerate(rooms) if room.keyed)
    for number, (room, record) in enumerate(zip(rooms, rules.rooms, strict=False)):
        neighbours = spec.map.doors[number]
        record["doors"] = bits_of(it for it in neighbours if (number, it) not in spec.map.locks)
        record["treasure"], record["feat"] = room.treasure, room.feat
        record["monster"] = monsters.index(room.monster) if room.monster else NOBODY
        record["has_obstacle"] = room.obstacle is not None
    for obstacle, record in zip(spec.numbered_obstacles, rules.obstacles, strict=False):
        if obstacle:
            record["harm"] = obstacle.harm
            _set_checks(spec, record, obstacle, dice)


def most_carried(spec: DelveSpec) -> int:
    """A bound on the pouches that a rout could drop."""
    if not spec.rout.drop_gold:
        return 0
    treasure = sum(room.treasure for room in spec.rooms.values())
    purse = max((monster.pouches for monster in spec.monsters.values()), default=0)
    kills = len(spec.rooms)
    if gold_farm(spec):
        kills = MAX_STEPS
    elif spec.retreat.to == "corridor":
        kills += 2 * spec.morale_cap  # each repeated kill costs Morale, and feats give some back
        kills += mutation.most_spared(spec)
    return treasure + purse * kills


def _set_largest(spec: DelveSpec, state: Any) -> None:
    scene, rooms, monsters = state.scene, spec.rooms, spec.monsters.values()
    scene.stage = ENDED
    scene.morale = state.full_morale = spec.morale_cap
    scene.monster = max(len(monsters) - 1, 0)
    scene.power = max((monster.power + spec.maneuver.max_rise for monster in monsters), default=0)
    scene.toughness = max((monster.toughness for monster in monsters), default=0)
    scene.obstacle = len(rooms)
    scene.spoils = max((monster.pouches for monster in monsters), default=0) * spec.rout.drop_gold
    state.trips_left = (spec.trips or 1) - 1
    state.dead = spec.party.size
    state.room = len(rooms) - 1
    state.carried = most_carried(spec)
    state.explored = state.cleared = bits_of(range(len(rooms)))


def _features(spec: DelveSpec, largest: Any) -> tuple[Feature, ...]:
    treasure = max(sum(room.treasure for room in spec.rooms.values()), 1)
    by_the_key = (
        Feature("power", max(int(largest.scene.power), 1)),
        Feature("toughness", max(int(largest.scene.toughness), 1)),
        Feature("carried", treasure, most=max(int(largest.carried), treasure)),
    )
    return (
        *(Feature(phase) for phase in PHASES),
        Feature("morale", spec.morale_cap),
        Feature("full morale", spec.morale_cap),
        Feature("trips left", max(int(largest.trips_left), 1)),
        Feature("alive", spec.party.size),
        *(UNDER_FOG if spec.fog else by_the_key),
        *(Feature(f"monster: {name}") for name in spec.monsters),
        *(
            Feature(f"{kind}: {name}")
            for kind in ("in", "explored", "cleared")
            for name in spec.rooms
        ),
    )
