"""From a checked file to the tables that compiled code reads."""

from typing import Any

import numpy as np

from udom_env.dice.exact import Distribution, coin, pools
from udom_env.dice.tables import DiceTables
from udom_env.engine.bits import bits_of
from udom_env.engine.game import Feature, Tables
from udom_env.engine.records import Array
from udom_env.games.delve.limits import MAX_STEPS
from udom_env.games.delve.parts import APPROACHES, Approaches
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.size import gold_farm
from udom_env.games.delve.state import ENDED, NOBODY, PHASES, Rules, State, Tally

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


def build(spec: DelveSpec) -> Tables:
    dice, levels, largest = DiceTables(), np.zeros(1, Rules.dtype), _largest_state(spec)
    rules = levels.view(np.recarray)[0]
    _set_numbers(spec, rules)
    _set_dice(spec, rules, dice)
    _set_monsters(spec, rules, dice)
    _set_rooms(spec, rules, dice)
    features = _features(spec, largest.view(np.recarray)[0])
    scales = {feature.name: feature.scale for feature in features}
    counts = ("morale", "trips left", "alive", "power", "toughness", "carried")
    levels["scale"] = tuple(scales[name] for name in counts)
    actions = ("retreat", "retire", "attack", *APPROACHES, "stand")
    doors = tuple(f"enter {name}" for name in spec.rooms)
    return Tables(levels, dice.faces(), largest, actions + doors, features)


def _set_numbers(spec: DelveSpec, rules: Any) -> None:
    rules.max_steps, rules.trips = spec.max_steps, spec.trips or 0
    rules.room_count, rules.monster_count = len(spec.rooms), len(spec.monsters)
    rules.party_size = spec.party.size
    rules.morale, rules.morale_cap = spec.party.morale, spec.morale_cap
    rules.feat_gain, rules.death_loss = spec.advancement.feat, spec.advancement.death
    rules.weaken, rules.backfire = spec.maneuver.weaken, spec.maneuver.backfire
    rules.min_power = spec.maneuver.min_power
    rules.reset_rooms, rules.restock = spec.exit.reset_rooms, spec.exit.restock
    rules.to_corridor = spec.retreat.to == "corridor"
    rules.before_strike = spec.retreat.before_strike
    rules.drop_gold = spec.rout.drop_gold
    for tactic in ("maneuver", "flee", "leave"):
        rules[f"can_{tactic}"] = tactic not in spec.forbid
    pay = {_PAID_FOR[name]: payment for name, payment in spec.reward}
    rules.pay = [pay.get(counter, 0.0) for counter in Tally.dtype.names or ()]


def _set_dice(spec: DelveSpec, rules: Any, dice: DiceTables) -> None:
    for count, pool in enumerate(pools(spec.milton_die, spec.most_dice)):
        rules.milton[count] = dice.add(pool)
    numbers = list(spec.monsters)
    chances = {numbers.index(name): chance for name, chance in spec.encounters.wanderers.items()}
    rules.encounters = dice.add(
        Distribution.weighted({NOBODY: 1 - spec.encounters.chance} | chances)
    )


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
    for room, doors, record in zip(rooms, spec.map.doors, rules.rooms, strict=False):
        record["doors"], record["treasure"], record["feat"] = (
            bits_of(doors),
            room.treasure,
            room.feat,
        )
        record["monster"] = monsters.index(room.monster) if room.monster else NOBODY
        if room.obstacle:
            record["has_obstacle"], record["harm"] = True, room.obstacle.harm
            _set_checks(spec, record, room.obstacle, dice)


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
    return treasure + purse * kills


def _largest_state(spec: DelveSpec) -> Array:
    largest = np.zeros(1, State.dtype)
    state, monsters = largest.view(np.recarray)[0], spec.monsters.values()
    scene, rooms = state.scene, list(spec.rooms.values())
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
    return largest


def _features(spec: DelveSpec, largest: Any) -> tuple[Feature, ...]:
    treasure = max(sum(room.treasure for room in spec.rooms.values()), 1)
    return (
        *(Feature(phase) for phase in PHASES),
        Feature("morale", spec.morale_cap),
        Feature("full morale", spec.morale_cap),
        Feature("trips left", max(int(largest.trips_left), 1)),
        Feature("alive", spec.party.size),
        Feature("power", max(int(largest.scene.power), 1)),
        Feature("toughness", max(int(largest.scene.toughness), 1)),
        Feature("carried", treasure, most=max(int(largest.carried), treasure)),
        *(Feature(f"monster: {name}") for name in spec.monsters),
        *(
            Feature(f"{kind}: {name}")
            for kind in ("in", "explored", "cleared")
            for name in spec.rooms
        ),
    )
