"""Mutations, items and effects in words."""

from collections.abc import Iterator
from typing import Any

from udom_env.engine.narration import Move
from udom_env.games.delve.extended.positions import marked, names_of
from udom_env.games.delve.mutants.positions import living, uses_left
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import AT_OBSTACLE, CHOOSING, ROUTED, STRIKING


def full_morale(spec: DelveSpec, state: Any) -> int:
    return int(state.full_morale - (state.scene.drained if spec.has_mutants else 0))


def situation(spec: DelveSpec, state: Any) -> str:
    """Sentences to add, each after a space."""
    left = uses_left(spec, state).items()
    ready = ", ".join(name + f" ({uses})" * (uses > 1) for name, uses in left if uses)
    tunnelling = spec.has_mutants and state.tunnel
    return f" Ready: {ready}." * bool(ready) + " In a tunnel." * bool(tunnelling)


def victim(spec: DelveSpec, move: Move) -> str:
    survivors = living(spec, move.after)
    return next((pc.name for pc in living(spec, move.before) if pc not in survivors), "One PC")


def tell_trick(spec: DelveSpec, move: Move, name: str) -> Iterator[str]:
    trick, was, now = spec.kit.tricks[name], move.before.scene, move.after.scene
    owners = [pc.name for pc in living(spec, move.before) if pc.mutation == name]
    user = owners[uses_left(spec, move.after)[name]] if owners else "The party"
    yield f"{user} uses {name}{f', for {trick.cost} Morale' if trick.cost else ''}."
    if was.stage == AT_OBSTACLE:
        yield "The party is past the obstacle."
    elif was.stage == CHOOSING:
        if now.morale > was.morale - trick.cost:
            yield f"Morale rises to {now.morale}."
        for door in marked(names_of(spec.secrets), move.after.found & ~move.before.found):
            yield f"The party finds a secret door from {door}."
        if move.after.tunnel:
            yield "A way opens where there was none."
    elif now.toughness:
        if trick.wound or now.power < was.power:
            yield f"{_foe(spec, was)} is down to Power {now.power}, Toughness {now.toughness}."
        if now.blunted > was.blunted:
            dice = max(now.power - now.blunted, 0)
            yield f"The next blow will roll {dice} Milton {'Die' if dice == 1 else 'Dice'}."
    elif not move.events.kills:
        yield f"The party slips past {list(spec.monsters)[was.monster]}."


def tell_effects(spec: DelveSpec, move: Move) -> Iterator[str]:
    """Of a monster's blow, of a room just explored, and of a death."""
    before, after = move.before, move.after
    was, now = before.scene, after.scene
    if was.stage == STRIKING and now.toughness > was.toughness:
        yield f"{_foe(spec, was)} regenerates: Toughness {now.toughness}."
    if now.drained > was.drained:
        yield f"The blow drains full Morale to {full_morale(spec, after)}."
    if was.stage == ROUTED:
        ended = spec.kit.friction(living(spec, before)) - spec.kit.friction(living(spec, after))
        if refund := ended - (was.unpaid - now.unpaid):
            yield f"A clash is over, which gives back {refund} full Morale."
    effects = list(spec.rooms.values())[before.room].effects
    if move.events.rooms and effects:
        if effects.drain:
            yield f"The room drains full Morale to {after.full_morale}."
        if effects.restore:
            yield f"The room restores Morale to {now.morale}."
        if effects.refresh and spec.kit.mutations:
            yield "The room makes every mutation ready again."


def _foe(spec: DelveSpec, scene: Any) -> str:
    name: str = list(spec.monsters)[scene.monster]
    return name[0].upper() + name[1:]
