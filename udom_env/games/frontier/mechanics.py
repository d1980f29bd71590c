"""Frontier as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice, roll
from udom_env.engine.bits import empty
from udom_env.engine.jit import rule
from udom_env.engine.mechanics import DICE, OVER, PLAYER, SceneFields
from udom_env.engine.records import Vec
from udom_env.games.delve.mechanics import offer as battle_offer
from udom_env.games.delve.mechanics import turn as delve_turn
from udom_env.games.delve.mutants.mechanics import derive as delve_derive
from udom_env.games.delve.mutants.mechanics import offer as delve_offer
from udom_env.games.delve.mutants.mechanics import start as delve_start
from udom_env.games.delve.scene import scene_proceed
from udom_env.games.delve.state import ENDED as OUTSIDE
from udom_env.games.delve.state import PASSED
from udom_env.games.frontier.advice import advise
from udom_env.games.frontier.creation import offer_creation, recruit, take_mutation, take_trait
from udom_env.games.frontier.delving import delve_act, delve_proceed, is_emptied, set_out
from udom_env.games.frontier.limits import MAX_FACTIONS
from udom_env.games.frontier.observe import observe
from udom_env.games.frontier.seasons import close_season, deal, establish, repair
from udom_env.games.frontier.state import (
    CLOSING,
    DEALING,
    DELVE_INTO,
    DELVING,
    ENDED,
    ESTABLISH,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PLANNING,
    RECKONING,
    RECRUIT,
    REPAIR,
    REST,
    WAGE_WAR,
    Rules,
    State,
    Tally,
)
from udom_env.games.frontier.war import after_battle, battle_act, reckon, wage_war

__all__ = ["State", "Tally", "advise", "observe"]

# A delve moves the purse and the clocks too, so only the planner can treat it as a scene.
SCENE = SceneFields(record="delve", stake="delve.scene.morale", ceiling="delve.full_morale")


@rule
def start(rules: Rules, state: State) -> None:
    delve_start(rules.dungeons[0], state.delve)
    state.delve.scene.stage = OUTSIDE
    empty(state.delve.open)
    state.phase = PICKING_NEGATIVE
    for number in range(MAX_FACTIONS):
        state.favour[number] = rules.factions[number].favour


@rule
def turn(state: State) -> int:
    if state.phase == DELVING:
        return delve_turn(state.delve)
    if state.phase < PLANNING:
        return delve_turn(state.battle)
    return PLAYER if state.phase < DEALING else OVER if state.phase == ENDED else DICE


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    if state.phase == DELVING:
        delve_offer(rules.dungeons[state.dungeon], state.delve, mask)
        mask[REST] = False
    elif state.phase < PLANNING:
        battle_offer(rules.war, state.battle, mask)
    elif state.phase == PLANNING:
        _offer_plans(rules, state, mask)
    elif state.phase < DEALING:
        offer_creation(rules, state, mask)
    else:
        mask[REST] = True


@rule
def _offer_plans(rules: Rules, state: State, mask: Vec[bool]) -> None:
    first, purse = rules.first_action, state.pouches
    has_enemy = state.victories < rules.enemy_count
    mask[REST] = True
    mask[first + ESTABLISH] = (
        purse >= rules.enterprise_cost and state.enterprises < rules.enterprise_limit
    )
    mask[first + REPAIR] = purse >= rules.castle_cost and state.castles < rules.castle_limit
    mask[first + WAGE_WAR] = rules.can_war and has_enemy and state.army > 0
    mask[first + RECRUIT] = (
        rules.can_recruit and state.delve.dead > 0 and purse >= rules.recruit_cost
    )
    for number in range(rules.dungeon_count):
        mask[first + DELVE_INTO + number] = rules.can_delve and not is_emptied(rules, state, number)
    for number in range(rules.faction_count):
        mask[rules.first_deal + number] = rules.can_deal and purse >= rules.factions[number].price


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if state.phase == DELVING:
        delve_act(rules, state, dice, tally, action)
    elif state.phase < PLANNING:
        battle_act(rules, state, dice, tally, action)
    elif state.phase == PLANNING:
        _plan(rules, state, tally, action)
    elif state.phase == PICKING_MUTATION:
        take_mutation(rules, state, tally, action - rules.first_mutation)
    else:
        take_trait(rules, state, tally, rules.traits[action - rules.first_negative])


@rule
def _plan(rules: Rules, state: State, tally: Tally, action: int) -> None:
    """The season's one thing, or a recruit ahead of it."""
    plan, state.phase = action - rules.first_action, CLOSING
    if action >= rules.first_deal:
        deal(rules, state, tally, action - rules.first_deal)
    elif plan >= DELVE_INTO:
        set_out(rules, state, tally, plan - DELVE_INTO)
    elif plan == RECRUIT:
        recruit(rules, state, tally)
    elif plan == WAGE_WAR:
        wage_war(rules, state, tally)
    elif plan == REPAIR:
        repair(rules, state, tally)
    elif plan == ESTABLISH:
        establish(rules, state, tally)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    if state.phase == CLOSING:
        close_season(rules, state, tally)
    elif state.phase == RECKONING:
        reckon(rules, state, tally)
    elif state.phase == DEALING:
        take_trait(rules, state, tally, roll(dice, rules.positives))
    elif not DELVING < state.phase < PLANNING:
        delve_proceed(rules, state, dice, tally)
    elif state.battle.scene.stage < PASSED:
        scene_proceed(rules.war, state.battle.scene, dice)
    else:
        after_battle(rules, state, tally)


@rule
def derive(rules: Rules, state: State) -> None:
    delve_derive(rules.dungeons[state.dungeon], state.delve)
    if state.delve.scene.stage == OUTSIDE:
        empty(state.delve.open)
