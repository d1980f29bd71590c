"""Reading a state from Python, whichever fields its file's compile flags give it."""

from collections.abc import Collection

from udom_env.api import members_of
from udom_env.games.meltingmoor.delve.kit import PC
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import CHOOSING, ENDED, State


def marked(names: Collection[str], state: State, field: str) -> list[str]:
    """The members of a set, which a state need not have if the file has no names for it."""
    return members_of(state[field], names) if names else []


def is_in_a_room(spec: DelveSpec, state: State) -> bool:
    return state.scene.stage not in (CHOOSING, ENDED) and not (spec.roams and state.roaming)


def monsters_waiting(spec: DelveSpec, state: State) -> int:
    lineup = int(state.scene.lineup) if spec.waiting_count else 0
    return lineup and spec.lineup_end(state.room) - lineup


def living(spec: DelveSpec, state: State) -> list[PC]:
    return [pc for n, pc in enumerate(spec.pcs) if state.scene.party["members"]["alive"][n]]


def uses_left(spec: DelveSpec, state: State) -> dict[str, int]:
    return {name: int(state.scene.party["uses"][n]) for n, name in enumerate(spec.kit.tricks)}


def door_at(spec: DelveSpec, state: State) -> str | None:
    return spec.barriers[state.breaching - 1].name if spec.barriers and state.breaching else None


def full_morale(spec: DelveSpec, state: State) -> int:
    return int(state.full_morale - (state.scene.drained if spec.has_mutants else 0))
