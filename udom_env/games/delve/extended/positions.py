"""What a position adds for special doors, traps and sneaking."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from udom_env.dungeon.map import Step
from udom_env.engine.bits import bits_of, flags_of
from udom_env.files.fields import FaultAt, Names, OneOrMore, Section
from udom_env.games.delve.doorways import Doorway
from udom_env.games.delve.extended.state import wide_bits_of
from udom_env.games.delve.extended.tables import trap_bits
from udom_env.games.delve.schema import DelveSpec

Listed = Annotated[list[str], OneOrMore, Field(default_factory=list)]


class Marks(Section):
    model_config = Section.model_config | {"coerce_numbers_to_str": True}

    found: Listed
    missed: Listed
    breached: Listed
    sprung: Listed
    seen: Listed
    door: str | None = None
    unseen: bool = False
    guarded: bool | None = None  # left out, whether the party is fighting the room's monster


def marked(names: Sequence[str], bits: Any) -> list[str]:
    return [names[number] for number in np.flatnonzero(flags_of(bits, len(names))).tolist()]


def names_of(doorways: Iterable[Doorway]) -> list[str]:
    return [doorway.name for doorway in doorways]


def describe_marks(spec: DelveSpec, state: Any) -> dict[str, Any]:
    secrets, barriers = names_of(spec.secrets), names_of(spec.barriers)
    return {
        "found": marked(secrets, state.found),
        "missed": marked(secrets, state.missed),
        "breached": marked(barriers, state.breached),
        "sprung": marked(trap_bits(spec), state.sprung),
        "door": barriers[state.breaching - 1] if state.breaching else None,
        "unseen": bool(state.scene.unseen),
        "guarded": bool(state.scene.guarded),
    } | ({"seen": marked(spec.map.names, state.seen)} if spec.fog else {})


def _numbers(kind: str, known: Sequence[str], key: str, given: Iterable[str]) -> set[int]:
    names = Names(kind, known)
    return {known.index(names.resolve(name, (key,))) for name in given}


def parse_doors(spec: DelveSpec, marks: Marks, state: Any) -> tuple[set[Step], set[Step]]:
    """Gives the steps through doors that are not yet found, and that are not yet breached."""
    secrets, barriers = names_of(spec.secrets), names_of(spec.barriers)
    found = _numbers("secret door", secrets, "found", marks.found)
    missed = _numbers("secret door", secrets, "missed", marks.missed)
    breached = _numbers("door with an obstacle", barriers, "breached", marks.breached)
    if both := found & missed:
        raise FaultAt(("missed",), f"{secrets[min(both)]!r} is found")
    if spec.extended:
        state.found, state.missed = bits_of(found), bits_of(missed)
        state.breached = wide_bits_of(breached)
    return _steps_but(spec.secrets, found), _steps_but(spec.barriers, breached)


def _steps_but(doorways: Sequence[Doorway], done: set[int]) -> set[Step]:
    return {step for n, doorway in enumerate(doorways) if n not in done for step in doorway.steps}


def parse_traps(spec: DelveSpec, marks: Marks, entered: Collection[str], state: Any) -> None:
    """A room that the party has entered is seen and its trap is sprung, listed so or not."""
    if marks.seen and not spec.fog:
        raise FaultAt(("seen",), "needs rules with 'fog: true'")
    names = spec.map.names
    entered = {*entered, *(names[it] for it in _numbers("room", names, "seen", marks.seen))}
    given = [*marks.sprung, *(name for name in spec.trapped if name in entered)]
    sprung = _numbers("trapped room", spec.trapped, "sprung", given)
    if spec.extended:
        state.sprung = bits_of(trap_bits(spec).index(spec.trapped[it]) for it in sprung)
    if spec.fog:
        entered.update(spec.trapped[number] for number in sprung)
        state.seen = bits_of(number for number, name in enumerate(names) if name in entered)


def parse_breach(
    spec: DelveSpec, door: str, explored: set[int], keys: set[str], hidden: set[Step], state: Any
) -> None:
    (number,) = _numbers("door with an obstacle", names_of(spec.barriers), "door", [door])
    doorway = spec.barriers[number]
    step = doorway.steps[doorway.near not in explored]
    if flags_of(state.breached, len(spec.barriers))[number]:
        raise FaultAt(("door",), f"{doorway.name!r} is already breached")
    lock = spec.map.locks[step]
    if step[0] not in explored or step in hidden or not (lock.opens and lock.keys <= keys):
        raise FaultAt(("door",), f"the party cannot get at {doorway.name!r}")
    state.room, state.breaching = step[0], 1 + number
    state.scene.obstacle = 1 + len(spec.rooms) + number


def parse_sneaking(spec: DelveSpec, marks: Marks, phase: str, state: Any) -> None:
    """After the rest of the position."""
    scene, monsters = state.scene, list(spec.monsters.items())
    name, room = list(spec.rooms.items())[state.room]
    explored, cleared = (
        name in marked(spec.map.names, it) for it in (state.explored, state.cleared)
    )
    in_room = phase not in ("choosing", "over") and marks.door is None
    has_guard = in_room and not cleared and spec.has_guard(room)
    guarded = has_guard and phase != "at obstacle"
    if marks.guarded not in (None, guarded):
        if not has_guard or guarded or explored:
            raise FaultAt(("guarded",), f"must be {str(guarded).lower()} here")
        guarded = True
    if marks.unseen and (phase != "facing" or explored or not monsters[scene.monster][1].avoidable):
        cause = "needs the phase 'facing', with an avoidable monster in an unexplored room"
        raise FaultAt(("unseen",), cause)
    if spec.extended:
        scene.unseen, scene.guarded = marks.unseen, guarded
