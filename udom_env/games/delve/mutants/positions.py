"""What a position adds for members, mutations and items."""

from typing import Annotated, Any

from pydantic import Field

from udom_env.files.fields import ByName, FaultAt, Name, Names, OneOrMore, Whole
from udom_env.games.delve.extended.positions import Marks
from udom_env.games.delve.mutants.kit import PC
from udom_env.games.delve.mutants.tables import greatest, set_party
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve.state import CHOOSING, ENDED


class MutantMarks(Marks):
    alive: Annotated[list[Name], OneOrMore] | None = None  # left out, the last PCs are the dead
    uses: Annotated[dict[str, Whole], ByName] = Field(default_factory=dict)
    blunted: Whole = 0
    tunnel: Whole = 0


def living(spec: DelveSpec, state: Any) -> list[PC]:
    return [pc for n, pc in enumerate(spec.pcs) if state.scene.party["members"]["alive"][n]]


def uses_left(spec: DelveSpec, state: Any) -> dict[str, int]:
    return {name: int(state.scene.party["uses"][n]) for n, name in enumerate(spec.kit.tricks)}


def describe_mutants(spec: DelveSpec, state: Any) -> dict[str, Any]:
    return {
        "full_morale": int(state.full_morale - state.scene.drained),
        "alive": [pc.name for pc in living(spec, state)],
        "uses": uses_left(spec, state),
        "blunted": int(state.scene.blunted),
        "tunnel": int(state.tunnel),
    }


def parse_party(spec: DelveSpec, marks: MutantMarks, state: Any) -> None:
    """After `dead` is set."""
    names = [pc.name for pc in spec.pcs]
    alive = set(names[: len(names) - state.dead])
    if marks.alive is not None:
        known = Names("member", names)
        alive = {known.resolve(name, ("alive",)) for name in marks.alive}
        if "dead" not in marks.model_fields_set:
            state.dead = len(names) - len(alive)
        if len(alive) != spec.party.size - state.dead:
            raise FaultAt(("alive",), f"must name {spec.party.size - state.dead} PCs, given 'dead'")
        if not alive and state.scene.stage != ENDED:
            raise FaultAt(("alive",), "is empty, so the phase must be 'over'")
    if spec.has_mutants:
        pcs = [pc if pc.name in alive else None for pc in spec.pcs]
        set_party(spec.kit, pcs, spec.party.items, state.scene.party)
    tricks = Names("mutation or item in play", spec.kit.tricks)
    for given, left in marks.uses.items():
        name, uses = tricks.resolve(given, ("uses",)), state.scene.party["uses"]
        number = list(spec.kit.tricks).index(name)
        most = uses[number] if name in spec.kit.mutations else spec.kit.most_uses[name]
        if not 0 <= left <= most:
            raise FaultAt(("uses",), f"{name!r} must be from 0 to {most} here, not {left}")
        uses[number] = left


def parse_tricks(spec: DelveSpec, marks: MutantMarks, state: Any) -> None:
    """After the map and the fight."""
    scene = state.scene
    for key, effect, applies in (
        ("blunted", "blunt", scene.toughness > 0),
        ("tunnel", "tunnel", scene.stage == CHOOSING),
    ):
        most = greatest(spec.kit, effect) if applies else 0
        if not 0 <= getattr(marks, key) <= most:
            raise FaultAt((key,), f"must be from 0 to {most} here, not {getattr(marks, key)}")
    if spec.has_mutants:
        scene.blunted, state.tunnel = marks.blunted, marks.tunnel
