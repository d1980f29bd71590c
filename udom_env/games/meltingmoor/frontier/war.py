"""Wars and raids. Each battle is one of Delve's fights, under the war's own tables."""

from typing import Any

from udom_env.api import Dice, Vec, blank, clear, rule, with_flags
from udom_env.games.meltingmoor.delve import scene as delve
from udom_env.games.meltingmoor.delve.actions import ATTACK, FORCE, RETREAT, STAND
from udom_env.games.meltingmoor.delve.state import FACING, FIGHTING, NOBODY, PASSED, ROUTED, Scene
from udom_env.games.meltingmoor.delve.state import Counters as FightCounters
from udom_env.games.meltingmoor.frontier.parts import MAX_FACTIONS
from udom_env.games.meltingmoor.frontier.seasons import (
    do_deed,
    earn,
    full_army,
    standing,
    take_haul,
)
from udom_env.games.meltingmoor.frontier.state import (
    AT_WAR,
    BATTLE_FLAGS,
    CLOSING,
    ENDED,
    MOURNING,
    PLANNING,
    RAIDED,
    RECKONING,
    VICTORY,
    Counters,
    Params,
    State,
)

_meet = with_flags(delve.meet, *BATTLE_FLAGS)
battle_chance_step = with_flags(delve.scene_chance_step, *BATTLE_FLAGS)


@rule
def wage_war(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    """The enemies are fought in order, and one that is not beaten recovers."""
    counters.wars += 1
    state.phase = AT_WAR
    state.battle.scene.morale, state.army = state.army, 0
    _meet(params.war, state.battle.scene, state.victories, False)


@rule
def reckon(params: Params, state: State, counters: Counters) -> None:
    """Settle with one faction whose clock is full. With none left, the season is over."""
    for number in range(MAX_FACTIONS):
        if number < params.faction_count and state.clocks[number] == params.factions[number].clock:
            _strike_clock(params, state, counters, number)
            return
    state.season += 1
    state.army = min(state.army, full_army(params, state))
    state.phase = PLANNING if state.season < params.seasons else ENDED


@rule
def _strike_clock(params: Params, state: State, counters: Counters, number: int) -> None:
    """A friend sends a gift. Anyone else who has raiders sends them."""
    faction, regard = params.factions[number], standing(params, state, number)
    state.clocks[number] = 0
    if regard > 0:
        earn(state, counters, regard * faction.gift)
    elif faction.raiders != NOBODY:
        scene = state.battle.scene
        counters.raids += 1
        state.phase, state.raider = RAIDED, number
        scene.morale, state.army = state.army + state.delve.full_morale, 0
        _meet(params.war, scene, faction.raiders, False)
        scene.toughness -= regard * faction.anger


@rule
def mark_battle_actions(params: Params, state: State, mask: Vec[bool]) -> None:
    scene = state.battle.scene
    mask[RETREAT], mask[ATTACK], mask[STAND] = True, scene.stage == FIGHTING, scene.stage == FACING
    for action in range(FORCE, STAND):
        mask[action] = scene.stage == FIGHTING


@rule
def _fight(params: Any, scene: Scene, dice: Dice, action: int) -> None:
    uncounted = blank(FightCounters)  # kills and retreats are counted only in dungeons
    if action == ATTACK:
        delve.attack(params, scene, dice, uncounted)
    elif action == RETREAT:
        delve.flee(params, scene, uncounted)
    elif action == STAND:
        delve.stand(params, scene, dice, uncounted)
    else:
        delve.use_approach(params, scene, dice, uncounted, action - FORCE)


_fight_as_an_army = with_flags(_fight, *BATTLE_FLAGS)


@rule
def battle_act(params: Params, state: State, dice: Dice, counters: Counters, action: int) -> None:
    _fight_as_an_army(params.war, state.battle.scene, dice, action)
    take_haul(state, counters, state.battle.scene)


@rule
def after_battle(params: Params, state: State, counters: Counters) -> None:
    ending, morale = state.battle.scene.stage, state.battle.scene.morale
    clear(state.battle.scene)
    if state.phase == RAIDED:
        state.army = max(morale - state.delve.full_morale, 0)  # it stood in front of the party
        if ending != PASSED:
            _plunder(params, state, counters)
        state.phase, state.raider = RECKONING, 0
    else:
        state.army, state.phase = morale, CLOSING
        if ending == PASSED:
            counters.victories += 1
            counters.glory += params.glory[state.victories]
            state.victories += 1
            do_deed(params, state, VICTORY)
    if ending == ROUTED:
        razed = min(params.rout_razes, state.castles)
        state.castles -= razed
        counters.castles -= razed
        if params.rout_kills:
            state.resume, state.phase = state.phase, MOURNING


@rule
def _plunder(params: Params, state: State, counters: Counters) -> None:
    faction = params.factions[state.raider]
    burnt = min(faction.burns, state.enterprises)
    state.enterprises -= burnt
    counters.enterprises -= burnt
    earn(state, counters, -faction.steals)
