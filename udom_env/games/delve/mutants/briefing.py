"""Members, mutations, items and effects, for a player who only reads."""

from collections.abc import Iterator

from udom_env.games.delve.mutants.effects import Trick
from udom_env.games.delve.mutants.kit import PC
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.schema import DelveSpec
from udom_env.text.wording import joined, listed

_TRICKS = {
    "slip": "gets past a monster, which still guards its own room's prizes",
    "wound": "takes {} Toughness",
    "weaken": "takes {} Power",
    "blunt": "takes {} dice from the next blow",
    "bypass": "passes an obstacle",
    "tunnel": "between rooms, leads to a room that is not open, at a distance in doors of up to {}",
    "reveal": "finds the secret doors at hand",
    "restore": "between rooms, gives back {} Morale",
    "cost": "costs {} Morale",
}


def party(spec: DelveSpec) -> Iterator[str]:
    if not spec.has_mutants:
        return
    yield who_rolls(spec)
    yield from (f"- {pc.name}: {_member(spec, pc)}" for pc in spec.pcs)
    clashes = (f"{one.name} and {other.name}" for one, other in spec.kit.clashing(spec.pcs))
    cost = spec.kit.traits.clash_cost
    yield from listed(f"Clashes, each costing {cost} full Morale until one PC dies", clashes)


def who_rolls(spec: DelveSpec) -> str:
    victim = "a random PC" if spec.rout.victim == "random" else "the last living PC listed"
    worth = "1 to 2d6" if spec.check.system == "2d6" else "two faces to each of their dice"
    return (
        f"The living PC with the best score makes each check, and each point adds {worth}. A rout "
        f"kills {victim}. The PCs:"
    )


def _member(spec: DelveSpec, pc: PC) -> str:
    scores = zip(APPROACHES, spec.kit.best_scores([pc]), strict=True)
    return joined(*(f"{name} {score:+}" for name, score in scores), pc.mutation, by=", ")


def effects(spec: DelveSpec) -> Iterator[str]:
    kit = spec.kit
    if kit.tricks:
        yield (
            '"use" needs no check and does not take the round. A mutation works once a trip, while '
            "its PC lives. An item's charges never come back."
        )
        yield from (f"- {name} (mutation): {_trick(it)}" for name, it in kit.mutations.items())
        for name, item in kit.items.items():
            yield f"- {name} (item, charges {item.charges}): {_trick(item)}"
    may_be_hidden = spec.fog and spec.has_mutants
    if may_be_hidden or any(monster.effects for monster in spec.monsters.values()):
        yield (
            "A monster with regenerate has that chance to regain 1 Toughness as it strikes. With "
            "drain, up to that much of each blow comes off full Morale for good."
        )
    if may_be_hidden or any(room.effects for room in spec.rooms.values()):
        yield (
            "Each time that a room is explored, its drain lowers full Morale, its restore gives "
            "back Morale, and refresh makes mutations ready again."
        )


def _trick(trick: Trick) -> str:
    return "; ".join(
        text.format(it) for key, text in _TRICKS.items() if (it := getattr(trick, key))
    )
