"""What mutants add to a file's overview, its reach and its size. Nothing here needs Numba."""

import math
from collections.abc import Iterator

from udom_env.dungeon.map import Step
from udom_env.games.delve.mutants.kit import PC
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.schema import DelveSpec

_COUNTLESS = 1e30  # keeps the arithmetic finite


def facts(spec: DelveSpec) -> dict[str, str]:
    kit = spec.kit
    clashes = [f"{one.name} and {other.name}" for one, other in kit.clashing(spec.pcs)]
    cost = f", costing {kit.friction(spec.pcs)} Morale"
    return {
        "Members": "; ".join(map(_described, spec.pcs)) if spec.party.members else "",
        "Clashes": "; ".join(clashes) + cost * bool(clashes),
        "Mutations": "; ".join(f"{name} ({it.words})" for name, it in kit.mutations.items()),
        "Items": "; ".join(f"{name} ({it.words})" for name, it in kit.items.items()),
    }


def _described(pc: PC) -> str:
    details = ", ".join(filter(None, [*pc.traits, pc.mutation]))
    return f"{pc.name} ({details})" if details else pc.name


def cautions(spec: DelveSpec) -> Iterator[str]:
    has_foes = any(spec.foes_in(room) for room in spec.rooms.values())
    has_inner_rooms = len(spec.map.entrances) < len(spec.rooms)
    for name, trick in spec.kit.tricks.items():
        uses = (
            trick.in_fights and has_foes,
            trick.bypass and any(spec.numbered_obstacles),
            trick.reveal and spec.secrets,
            trick.tunnel and has_inner_rooms,
            trick.restore,
        )
        if not any(uses):
            yield f"this dungeon has no use for {name!r}"
        elif trick.cost >= spec.morale_cap:
            yield f"the party can never pay the {trick.cost} Morale that {name!r} costs"
    for name, room in spec.rooms.items():
        if room.effects and room.effects.refresh and not spec.kit.mutations:
            yield f"{name!r} refreshes mutations, but the party has none"
    if spec.rout.victim == "random" and not (spec.party.members or spec.party.mutations):
        yield "rout.victim changes nothing without party.members or party.mutations"
    for approach in APPROACHES:
        if spec.party.members and spec.check.system == "middie" and getattr(spec.check, approach):
            yield f"check.{approach} fixes the pool, so the members' {approach.title()} is unused"


def shut_to_tricks(spec: DelveSpec) -> tuple[set[int], set[Step]]:
    """Of the rooms and steps that no roll gets through, those that no trick does either."""
    rooms = set() if spec.kit.can("bypass") else spec.impassable
    if spec.kit.can("tunnel"):
        return rooms, set()
    steps = {
        step
        for doorway in spec.doorways
        for check, effect in ((doorway.door.secret, "reveal"), (doorway.door.obstacle, "bypass"))
        if check and not spec.kit.can(effect) and not spec.best_chance(check)
        for step in doorway.steps
    }
    return rooms, steps


def reach(spec: DelveSpec, blocked: set[int]) -> set[int]:
    """The rooms that a lucky party might enter, as if its tricks never ran out."""
    rooms, steps = shut_to_tricks(spec)
    if spec.kit.can("tunnel"):
        return set(range(len(spec.rooms)))
    return set(spec.map.ways_in(rooms | blocked, steps))


def growth(spec: DelveSpec) -> tuple[float, float]:
    """About how many times more states mutants make between rooms, and inside them."""
    kit = spec.kit
    # An item can be spent only after it is found, which is about half of the time.
    held = math.prod(
        1 + most / (1 if name in (*kit.mutations, *spec.party.items) else 2)
        for name, most in kit.most_uses.items()
    )
    fights = math.prod(1 + kit.most_uses[n] / 2 for n, it in kit.tricks.items() if it.in_fights)
    drain = sum(it.effects.drain for it in spec.monsters.values() if it.effects)
    fulls = min(1 + 2 * drain, spec.party.morale / 2 + 1)
    lots = spec.party.size if spec.pcs and spec.rout.victim == "random" else 1
    tunnels = sum(kit.most_uses[name] for name, it in kit.tricks.items() if it.tunnel)
    maps = math.comb(len(spec.rooms) // 3 + tunnels, min(tunnels, len(spec.rooms) // 3))
    parties = held * fulls * (1 + lots) / 2
    return min(parties * maps, _COUNTLESS), min(parties * fights, _COUNTLESS)
