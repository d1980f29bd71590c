"""A game of Delve as it lies on the table."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from udom_env.dice.faces import faces_such_that, faces_summing_to
from udom_env.engine.bits import flags_of
from udom_env.engine.display import Board, Gauge, Roll
from udom_env.engine.narration import Move
from udom_env.games.delve.parts import APPROACHES, Approaches
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import CHOOSING, ENDED, FIGHTING, FLOW, FORCE, HARMING, STRIKING


def board(spec: DelveSpec, state: Any) -> Board:
    def rooms(bits: Any) -> list[int]:
        return np.flatnonzero(flags_of(bits, len(spec.rooms))).tolist()

    scene = state.scene
    gauges = [Gauge("Morale", int(scene.morale), int(state.full_morale))]
    if scene.toughness:
        name, monster = list(spec.monsters.items())[scene.monster]
        highest = monster.power + spec.maneuver.max_rise
        gauges.append(Gauge(f"{name}: Toughness", int(scene.toughness), monster.toughness, True))
        gauges.append(Gauge(f"{name}: Power", int(scene.power), highest, True))
    facts = {"PCs": f"{spec.party.size - state.dead} of {spec.party.size}"}
    if spec.trips:
        facts["Trip"] = f"{spec.trips - state.trips_left} of {spec.trips}"
    marks: dict[int, Literal["open", "explored"]] = dict.fromkeys(rooms(state.open), "open")
    marks |= dict.fromkeys(rooms(state.explored), "explored")
    here = None if scene.stage in (CHOOSING, ENDED) else int(state.room)
    return Board(gauges, facts, here, marks, rooms(state.cleared))


def rolls(spec: DelveSpec, move: Move, generator: np.random.Generator) -> Iterator[Roll]:
    scene, obstacle = move.before.scene, list(spec.rooms.values())[move.before.room].obstacle
    if scene.stage == STRIKING and scene.power:
        yield _milton(spec, int(scene.power), move.rolled, generator)
    elif scene.stage == HARMING and obstacle and obstacle.harm:
        yield _milton(spec, obstacle.harm, move.rolled, generator)
    elif FORCE <= move.action <= FLOW:
        against = (
            list(spec.monsters.values())[scene.monster] if scene.stage == FIGHTING else obstacle
        )
        assert against is not None
        yield _check(spec, APPROACHES[move.action - FORCE], against, bool(move.rolled), generator)


def _milton(spec: DelveSpec, count: int, loss: int, generator: np.random.Generator) -> Roll:
    faces = faces_summing_to(spec.milton_die, count, loss, generator)
    worth = " + ".join(str(spec.milton_die[face - 1]) for face in faces)
    reading = f"{worth} = {loss}" if count > 1 else f"counts {loss}"
    return Roll("Milton Dice", faces, [len(spec.milton_die)] * count, reading)


def _check(
    spec: DelveSpec,
    approach: str,
    against: Approaches,
    passed: bool,
    generator: np.random.Generator,
) -> Roll:
    bonus, target = getattr(spec.party, approach) + getattr(against, approach), spec.check.target
    faces = faces_such_that((6, 6), lambda it: (it.sum(1) + bonus >= target) == passed, generator)
    reading = f"{sum(faces)} {'-' if bonus < 0 else '+'} {abs(bonus)} = {sum(faces) + bonus}"
    return Roll(f"{approach.title()} check", faces, (6, 6), f"{reading}, needs {target}")
