"""For a file with mutations, items, effects or members: its PCs, their kit, and its limits."""

from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING

from udom_env.api import FaultAt, Names, fold
from udom_env.games.meltingmoor.delve.kit import PC, Kit, Member, Traits, with_shipped
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.validation import resolve_each
from udom_env.games.meltingmoor.limits import (
    MAX_CHARGES,
    MAX_MEMBERS,
    MAX_MODIFIERS,
    MAX_SCORE,
    MAX_TRICKS,
)

if TYPE_CHECKING:
    from udom_env.games.meltingmoor.delve.schema import DelveSpec

_WHEN = "in a file with mutations, items, effects or members"


def list_pcs(spec: "DelveSpec") -> tuple[PC, ...]:
    """The members, and then as many nameless PCs as `party.size` asks for."""
    party = spec.party
    nameless = [(f"PC {n + 1}", Member()) for n in range(len(party.members), party.size)]
    members = [*party.members.items(), *nameless]
    pcs = []
    for (name, member), mutation in zip_longest(members, party.mutations):
        own = {key: it for key in APPROACHES if (it := getattr(member, key)) is not None}
        scores = tuple(own.get(key, getattr(party, key)) for key in APPROACHES)
        pcs.append(PC(name, scores, member.negative, member.positive, mutation))
    return tuple(pcs)


def gather_kit(spec: "DelveSpec") -> Kit:
    """Only the mutations that a PC has, and the items that the party has or can find."""
    copies = Counter([*spec.party.items, *(it for r in spec.rooms.values() for it in r.items)])
    copies = Counter({name: n for name, n in copies.items() if spec.items[name].has_a_use})
    charges = {name: min(spec.items[name].charges * n, MAX_CHARGES) for name, n in copies.items()}
    return Kit(
        {name: spec.mutations[name] for name in spec.party.mutations},
        {name: item for name, item in spec.items.items() if name in copies},
        {**Counter(spec.party.mutations), **charges},
        spec.traits or Traits(),
    )


def list_modifiers(spec: "DelveSpec") -> list[int]:
    """Each different number that something in the dungeon adds to a check."""
    opponents = [
        *spec.monsters.values(),
        *spec.numbered_obstacles,
        *(room.trap for room in spec.rooms.values()),
        *(doorway.door.secret for doorway in spec.secrets),
    ]
    return sorted({0, *(getattr(it, key) for it in opponents if it for key in APPROACHES)})


def fill_in(spec: "DelveSpec") -> None:
    """Copy in the catalogue and its spellings, so that stored rules outlast a change to it."""
    catalogue = with_shipped(spec.mutations, spec.items, spec.traits or Traits())
    spec.mutations, spec.items, spec.traits = catalogue.mutations, catalogue.items, catalogue.traits
    party, items = spec.party, Names("item", spec.items)
    resolve_each(party.mutations, Names("mutation", spec.mutations), ("party", "mutations"))
    resolve_each(party.items, items, ("party", "items"))
    for name, room in spec.rooms.items():
        resolve_each(room.items, items, ("rooms", name, "items"))
    for kind in ("negative", "positive"):
        traits = Names(f"{kind} trait", getattr(spec.traits, kind))
        for name, member in party.members.items():
            if given := getattr(member, kind):
                setattr(member, kind, traits.resolve(given, ("party", "members", name, kind)))
    _check_party(spec)
    _check_dungeon(spec)


def _check_party(spec: "DelveSpec") -> None:
    party = spec.party
    if party.members and "size" not in party.model_fields_set:
        party.size = len(party.members)
    if party.size > MAX_MEMBERS:
        raise FaultAt(("party", "size"), f"must be at most {MAX_MEMBERS} {_WHEN}")
    for key in ("members", "mutations"):
        if (count := len(getattr(party, key))) > party.size:
            raise FaultAt(("party", key), f"lists {count}, but party.size is {party.size}")
    for key in APPROACHES:
        if abs(getattr(party, key)) > MAX_SCORE:
            raise FaultAt(("party", key), f"must be from -{MAX_SCORE} to {MAX_SCORE} {_WHEN}")
    nameless = {fold(pc.name) for pc in spec.pcs[len(party.members) :]}
    for name in party.members:
        if fold(name) in nameless:
            raise FaultAt(("party", "members", name), "is what a later, nameless PC is called")
    if (cost := spec.kit.friction(spec.pcs)) >= party.morale:
        cause = f"their clashes cost {cost} Morale, which leaves none of party.morale"
        raise FaultAt(("party", "members"), f"{cause} ({party.morale})")


def _check_dungeon(spec: "DelveSpec") -> None:
    for kind, count, limit in (
        ("mutations and items in play", len(spec.kit.tricks), MAX_TRICKS),
        ("different modifiers to checks", len(list_modifiers(spec)), MAX_MODIFIERS),
    ):
        if count > limit:
            raise FaultAt(("rooms",), f"there are {count} {kind}; the limit is {limit} {_WHEN}")
    for name, monster in spec.monsters.items():
        if monster.effects and monster.effects.regenerate == 1 and "flee" in spec.forbid:
            cause = "undoes every attack, and fleeing is forbidden: the party could be stuck"
            raise FaultAt(("monsters", name, "effects", "regenerate"), cause)
