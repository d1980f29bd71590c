"""A campaign's actions, whose turn it is, and what the dice do next."""

from collections.abc import Callable

from udom_env.api import DICE, OVER, PLAYER, Action, Actions, Dice, Vec, empty, roll, rule
from udom_env.games.meltingmoor.delve import doors, trips
from udom_env.games.meltingmoor.delve.actions import ACTIONS as DELVE_ACTIONS
from udom_env.games.meltingmoor.delve.actions import RETIRE
from udom_env.games.meltingmoor.delve.scene import scene_turn
from udom_env.games.meltingmoor.delve.state import ENDED as OUTSIDE
from udom_env.games.meltingmoor.delve.state import PASSED
from udom_env.games.meltingmoor.frontier.creation import (
    pick_trait,
    recruit,
    take_mutation,
    take_trait,
)
from udom_env.games.meltingmoor.frontier.delving import (
    can_set_out,
    delve_act,
    delve_chance_step,
    set_out,
)
from udom_env.games.meltingmoor.frontier.parts import MAX_FACTIONS
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.seasons import close_season, deal, establish, repair
from udom_env.games.meltingmoor.frontier.state import (
    CLOSING,
    DEALING,
    DELVING,
    ENDED,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PICKING_POSITIVE,
    PLANNING,
    RECKONING,
    Counters,
    Params,
    State,
)
from udom_env.games.meltingmoor.frontier.war import (
    after_battle,
    battle_act,
    battle_chance_step,
    mark_battle_actions,
    reckon,
    wage_war,
)

REST = RETIRE  # a campaign rests where a delve would retire
_mark_delve_actions = DELVE_ACTIONS.mark_legal


def _delve_names(spec: FrontierSpec) -> list[str]:
    """No two actions may share a name, so any of Delve's that the campaign uses is qualified."""
    own = {"rest", *(action.name for action in ACTIONS.kinds)}
    names = [f"{it} in the dungeon" if it in own else it for it in DELVE_ACTIONS.names(spec.world)]
    names[REST] = "rest"
    return names


@rule
def _act_as_in_delve(
    params: Params, state: State, dice: Dice, counters: Counters, action: int
) -> None:
    if state.phase == DELVING:
        delve_act(params, state, dice, counters, action)
    elif state.phase == PLANNING:
        state.phase = CLOSING
    else:
        battle_act(params, state, dice, counters, action)


@rule
def _mark_as_in_delve(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    if state.phase == DELVING:
        _mark_delve_actions(params.dungeons[state.dungeon], state.delve, mask)
    elif state.phase < PLANNING:
        mark_battle_actions(params, state, mask)
    mask[REST] = state.phase == PLANNING


@rule
def _can_establish(params: Params, state: State) -> bool:
    return state.pouches >= params.enterprise_cost and state.enterprises < params.enterprise_limit


@rule
def _can_repair(params: Params, state: State) -> bool:
    return state.pouches >= params.castle_cost and state.castles < params.castle_limit


@rule
def _can_wage_war(params: Params, state: State) -> bool:
    return params.can_war and state.victories < params.enemy_count and state.army > 0


@rule
def _can_recruit(params: Params, state: State) -> bool:
    return params.can_recruit and state.delve.dead > 0 and state.pouches >= params.recruit_cost


@rule
def _can_deal(params: Params, state: State, number: int) -> bool:
    return params.can_deal and state.pouches >= params.factions[number].price


def _in_phase(phase: int) -> Callable[[Params, State], bool]:
    return lambda params, state: state.phase == phase


_planning = _in_phase(PLANNING)

ACTIONS: Actions = Actions(
    Action("{}", _act_as_in_delve, each=_delve_names, mark=_mark_as_in_delve),
    Action("establish enterprise", establish, _can_establish, when=_planning),
    Action("repair castle", repair, _can_repair, when=_planning),
    Action("wage war", wage_war, _can_wage_war, when=_planning),
    Action("recruit", recruit, _can_recruit, when=_planning),
    Action("delve {}", set_out, can_set_out, each="dungeons", when=_planning),
    Action("deal with {}", deal, _can_deal, each="factions", when=_planning),
    Action(
        "be {}",
        pick_trait,
        each=lambda spec: spec.offered("negative"),
        when=_in_phase(PICKING_NEGATIVE),
    ),
    Action(
        "be {}",
        pick_trait,
        each=lambda spec: spec.offered("positive") if spec.creation.given == "chosen" else (),
        when=_in_phase(PICKING_POSITIVE),
    ),
    Action(
        "take {}",
        take_mutation,
        lambda params, state, number: state.delve.scene.party.uses[number] == 0,
        each=lambda spec: spec.offered("mutations"),
        when=_in_phase(PICKING_MUTATION),
    ),
    when_over=REST,
)


@rule
def start(params: Params, state: State) -> None:
    trips.start(params.dungeons[0], state.delve)
    state.delve.scene.stage = OUTSIDE
    empty(state.delve.open)
    state.phase = PICKING_NEGATIVE
    for number in range(MAX_FACTIONS):
        state.favour[number] = params.factions[number].favour


@rule
def turn(params: Params, state: State) -> int:
    if state.phase == DELVING:
        return scene_turn(state.delve.scene)
    if state.phase < PLANNING:
        return scene_turn(state.battle.scene)
    return PLAYER if state.phase < DEALING else OVER if state.phase == ENDED else DICE


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    if state.phase == CLOSING:
        close_season(params, state, counters)
    elif state.phase == RECKONING:
        reckon(params, state, counters)
    elif state.phase == DEALING:
        take_trait(params, state, counters, roll(dice, params.positives))
    elif not DELVING < state.phase < PLANNING:
        delve_chance_step(params, state, dice, counters)
    elif state.battle.scene.stage < PASSED:
        battle_chance_step(params.war, state.battle.scene, dice)
    else:
        after_battle(params, state, counters)


@rule
def derive(params: Params, state: State) -> None:
    doors.derive(params.dungeons[state.dungeon], state.delve)
    if state.delve.scene.stage == OUTSIDE:
        empty(state.delve.open)
