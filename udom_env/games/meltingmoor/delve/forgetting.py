"""When `spent` may forget rooms: only where wandering cannot pay, and lost Morale cannot help."""

from typing import NamedTuple

from udom_env.games.meltingmoor.delve.parts import Room
from udom_env.games.meltingmoor.delve.schema import DelveSpec


class Forgets(NamedTuple):
    on_last_trip: bool
    earlier: bool


def when_forgetting_is_exact(spec: DelveSpec) -> Forgets:
    """A party with more Morale must be able to do as well as one with less.

    It can play as that one would. Where that one is routed it can flee and leave, or on the last
    trip retire, and the conditions see to it that a rout is never better than that.
    """
    pay, can_flee = spec.reward, "flee" not in spec.forbid
    bounties = {name: pay.kill + pay.pouch * it.pouches for name, it in spec.monsters.items()}
    comes_back = spec.trips is None or spec.retreat.to == "corridor"
    farmed = bounties if comes_back else spec.wanderers
    pays = max(pay.room, pay.step, pay.trip, -pay.pouch, *(bounties[it] for it in farmed)) > 0
    if pays or spec.house_rules or spec.exit.restock or spec.kit.can("tunnel"):
        return Forgets(False, False)
    # A party that outlives a trap may have to go on into the room, and then flee, leave and retire.
    way_out = 3 * pay.step + pay.trip + pay.room + min(pay.goal, 0)
    fights_on = not (pay.step or pay.room) and min(bounties.values(), default=0) >= 0
    if pay.death > way_out or not (can_flee or fights_on):
        return Forgets(False, False)
    trapped = [room for room in spec.rooms.values() if room.trap]
    binds = any(
        spec.drains or it.effects or (it.goal and not _has_own_danger(it)) for it in trapped
    )
    death_helps = spec.kit.friction(spec.pcs) > 0
    return Forgets(True, can_flee and "leave" not in spec.forbid and not (binds or death_helps))


def _has_own_danger(room: Room) -> bool:
    return bool(room.monster or room.obstacle)


def is_prize(spec: DelveSpec, room: Room) -> bool:
    """Whether clearing it can bring anything."""
    pouches = spec.most_pouches_in(room) + sum(spec.monsters[it].pouches for it in room.monster)
    pays = spec.reward.pouch * pouches > 0 or (spec.reward.kill > 0 and bool(room.monster))
    return pays or room.feat or room.goal or bool(room.gives or room.items)


def is_remembered(spec: DelveSpec, room: Room) -> bool:
    """Whether counting it as cleared could open a door or end the game."""
    return bool(room.gives) or room.goal or (spec.ends_when_cleared and not spec.goals)
