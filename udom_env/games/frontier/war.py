"""Wars and raids. Each battle is one of Delve's fights, under the war's own tables."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank, clear
from udom_env.games.delve.scene import meet, scene_act
from udom_env.games.delve.state import NOBODY, PASSED, ROUTED
from udom_env.games.delve.state import Tally as FightTally
from udom_env.games.frontier.limits import MAX_FACTIONS
from udom_env.games.frontier.seasons import do_deed, earn, full_army, standing
from udom_env.games.frontier.state import (
    AT_WAR,
    CLOSING,
    ENDED,
    MOURNING,
    PLANNING,
    RAIDED,
    RECKONING,
    VICTORY,
    Rules,
    State,
    Tally,
)

_FIGHT_TALLY = FightTally.dtype


@rule
def wage_war(rules: Rules, state: State, tally: Tally) -> None:
    """The enemies are fought in order, and one that is not beaten recovers."""
    tally.wars += 1
    state.phase = AT_WAR
    state.battle.scene.morale, state.army = state.army, 0
    meet(rules.war, state.battle.scene, state.victories)


@rule
def reckon(rules: Rules, state: State, tally: Tally) -> None:
    """Settle with one faction whose clock is full. With none left, the season is over."""
    for number in range(MAX_FACTIONS):
        if number < rules.faction_count and state.clocks[number] == rules.factions[number].clock:
            _strike_clock(rules, state, tally, number)
            return
    state.season += 1
    state.army = min(state.army, full_army(rules, state))
    state.phase = PLANNING if state.season < rules.seasons else ENDED


@rule
def _strike_clock(rules: Rules, state: State, tally: Tally, number: int) -> None:
    """A friend sends a gift. Anyone else who has raiders sends them."""
    faction, regard = rules.factions[number], standing(rules, state, number)
    state.clocks[number] = 0
    if regard > 0:
        earn(state, tally, regard * faction.gift)
    elif faction.raiders != NOBODY:
        scene = state.battle.scene
        tally.raids += 1
        state.phase, state.raider = RAIDED, number
        scene.morale, state.army = state.army + state.delve.full_morale, 0
        meet(rules.war, scene, faction.raiders)
        scene.toughness -= regard * faction.anger


@rule
def battle_act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    events = blank(_FIGHT_TALLY)
    scene_act(rules.war, state.battle.scene, dice, events, action)
    earn(state, tally, events.pouches)


@rule
def after_battle(rules: Rules, state: State, tally: Tally) -> None:
    ending, morale = state.battle.scene.stage, state.battle.scene.morale
    clear(state.battle.scene)
    if state.phase == RAIDED:
        state.army = max(morale - state.delve.full_morale, 0)  # it stood in front of the party
        if ending != PASSED:
            _plunder(rules, state, tally)
        state.phase, state.raider = RECKONING, 0
    else:
        state.army, state.phase = morale, CLOSING
        if ending == PASSED:
            tally.victories += 1
            tally.glory += rules.glory[state.victories]
            state.victories += 1
            do_deed(rules, state, VICTORY)
    if ending == ROUTED:
        razed = min(rules.rout_razes, state.castles)
        state.castles -= razed
        tally.castles -= razed
        if rules.rout_kills:
            state.resume, state.phase = state.phase, MOURNING


@rule
def _plunder(rules: Rules, state: State, tally: Tally) -> None:
    faction = rules.factions[state.raider]
    burnt = min(faction.burns, state.enterprises)
    state.enterprises -= burnt
    tally.enterprises -= burnt
    earn(state, tally, -faction.steals)
