"""Delve's actions. Frontier and the generated levels have them all too."""

from udom_env.api import Action, Actions, Vec, rule, spread, spread_word
from udom_env.games.meltingmoor.delve.doors import search, try_door
from udom_env.games.meltingmoor.delve.house.running import mark_house_actions, take_house_action
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.scene import (
    attack,
    can_use_approach,
    sneak,
    stand,
    use_approach,
)
from udom_env.games.meltingmoor.delve.state import (
    CHOOSING,
    DOORS,
    EXTENDED,
    FACING,
    FIGHTING,
    HOUSE,
    MUTANTS,
    Params,
    State,
)
from udom_env.games.meltingmoor.delve.tricks import usable, use
from udom_env.games.meltingmoor.delve.trips import enter, retire, retreat


@rule
def is_free(params: Params, state: State) -> bool:
    """Between rooms, and not half-way through a tunnel."""
    if MUTANTS and state.tunnel:
        return False
    return state.scene.stage == CHOOSING


@rule
def _can_retreat(params: Params, state: State) -> bool:
    is_inside = state.scene.stage != CHOOSING
    return is_free(params, state) & params.can_leave | is_inside & params.can_flee


@rule
def _mark_rooms(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    spread(state.open, params.room_count, mask, first, int(state.scene.stage == CHOOSING))


@rule
def _mark_secrets(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    spread(state.searchable, params.secret_count, mask, first, int(state.scene.stage == CHOOSING))


@rule
def _mark_barriers(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    spread(state.breachable, params.barrier_count, mask, first, int(state.scene.stage == CHOOSING))


@rule
def _mark_tricks(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    spread_word(usable(params, state), params.trick_count, mask, first)


ACTIONS = Actions(
    Action("retreat", retreat, _can_retreat),
    Action("retire", retire, is_free),
    Action("attack", attack, lambda params, scene: scene.stage == FIGHTING, on="scene"),
    Action("{}", use_approach, can_use_approach, each=APPROACHES, on="scene"),
    Action("stand", stand, lambda params, scene: scene.stage == FACING, on="scene"),
    Action("enter {}", enter, each="rooms", mark=_mark_rooms),
    Action(
        "sneak",
        sneak,
        lambda params, scene: scene.unseen,
        present="can_sneak",
        on="scene",
        only=EXTENDED,
    ),
    Action("search {}", search, each="secret_names", mark=_mark_secrets, only=DOORS),
    Action("breach {}", try_door, each="barrier_names", mark=_mark_barriers, only=DOORS),
    Action("use {}", use, each="kit.tricks", mark=_mark_tricks, only=MUTANTS),
    Action(
        "{}",
        take_house_action,
        each="house_rules.actions",
        mark=mark_house_actions,
        kind="house",
        only=HOUSE,
    ),
)

# For scripts and narration. Focus and Flow follow FORCE, and room i is entered with ENTER + i.
RETREAT, RETIRE, ATTACK, FORCE, STAND, ENTER = map(
    ACTIONS.number, ("retreat", "retire", "attack", "{}", "stand", "enter {}")
)
sneak_action, first_search, first_breach, first_use = map(
    ACTIONS.first, ("sneak", "search {}", "breach {}", "use {}")
)
