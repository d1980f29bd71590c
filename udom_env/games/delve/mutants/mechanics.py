"""Delve with mutants as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import assign, has
from udom_env.engine.jit import rule
from udom_env.engine.lanes import scaled
from udom_env.engine.memory import clear, unsigned
from udom_env.engine.records import Vec
from udom_env.games.delve.extended.fog import redraw as extended_redraw
from udom_env.games.delve.extended.mechanics import SCENE, turn
from udom_env.games.delve.extended.mechanics import observe as extended_observe
from udom_env.games.delve.extended.mechanics import offer as extended_offer
from udom_env.games.delve.extended.state import NONE, TRAPPED
from udom_env.games.delve.extended.trips import suffer_trap
from udom_env.games.delve.mutants.advice import advise
from udom_env.games.delve.mutants.party import rest
from udom_env.games.delve.mutants.scene import helps_in_scene, scene_act, scene_proceed
from udom_env.games.delve.mutants.state import Rules, State, Tally
from udom_env.games.delve.mutants.trips import (
    after_scene,
    choose,
    derive,
    helps_between_rooms,
    start,
)
from udom_env.games.delve.observe import FULL_MORALE
from udom_env.games.delve.state import CHOOSING, ENTERING, PASSED, RETIRE, RETREAT

__all__ = ["SCENE", "State", "Tally", "advise", "derive", "redraw", "start", "turn"]


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    scene = state.scene
    extended_offer(rules, state, mask)
    if state.tunnel:
        mask[RETREAT] = mask[RETIRE] = False
    elif scene.stage < ENTERING:
        for number in range(rules.trick_count):
            trick = rules.tricks[number]
            if scene.party.uses[number] and scene.morale > trick.cost:
                mask[rules.first_use + number] = (
                    helps_between_rooms(rules, state, trick)
                    if scene.stage == CHOOSING
                    else helps_in_scene(rules, scene, trick)
                )


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if state.scene.stage == CHOOSING:
        trips = tally.new_trips
        choose(rules, state, dice, tally, action)
        _follow_up(rules, state, tally.new_trips > trips, entered=True)
    else:
        scene_act(rules, state.scene, dice, tally, action)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    stage, trips = state.scene.stage, tally.new_trips
    if stage < PASSED:
        scene_proceed(rules, state.scene, dice)
    elif stage == TRAPPED:
        suffer_trap(rules, state, dice)
    else:
        after_scene(rules, state, dice, tally)
    _follow_up(rules, state, tally.new_trips > trips, entered=stage == TRAPPED)


@rule
def _follow_up(rules: Rules, state: State, rested: bool, entered: bool) -> None:
    """What the layer below leaves undone when it starts a trip or goes into a room."""
    if rested:
        rest(rules, state.scene.party)
    if entered and rules.can_slip and state.scene.toughness > 0:
        state.scene.guarded = 1  # the room's own monster, as a wandering one comes a move later


@rule
def redraw(rules: Rules, state: State, dice: Dice) -> None:
    """The planner guesses that an unseen room has no items and no effects."""
    extended_redraw(rules, state, dice)
    for number in range(rules.room_count):
        if rules.fog and not has(state.seen, number):
            clear(rules.room_effects[number])
            assign(rules.room_effects[number].neighbours, rules.all_rooms)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    """`mutants.tables.features` names what follows the extended features, in the same order."""
    scene, at = state.scene, rules.feature_count
    extended_observe(rules, state, observation)
    observation[FULL_MORALE] = scaled(state.full_morale - scene.drained, rules.scale.morale)
    for number in range(rules.party_size):
        observation[unsigned(at + number)] = scene.party.members[number].alive
    at += rules.party_size
    for number in range(rules.trick_count):
        uses, trick = scene.party.uses[unsigned(number)], rules.tricks[unsigned(number)]
        observation[unsigned(at + number)] = scaled(uses, trick.most_uses)
    at += rules.trick_count
    if rules.bluntest:
        observation[at] = scene.blunted / rules.bluntest
        at += 1
    if rules.longest_tunnel:
        observation[at] = state.tunnel / rules.longest_tunnel
        at += 1
    if rules.can_slip and rules.sneak == NONE:
        observation[at] = scene.guarded
