"""Extended Delve as the engine sees it; `udom_env.engine.mechanics` has the contract."""

from udom_env.dice.roll import Dice
from udom_env.engine.bits import spread
from udom_env.engine.jit import rule
from udom_env.engine.records import Vec
from udom_env.games.delve.extended.advice import advise
from udom_env.games.delve.extended.doors import derive
from udom_env.games.delve.extended.fog import redraw
from udom_env.games.delve.extended.scene import scene_act, scene_proceed
from udom_env.games.delve.extended.state import NONE, TRAPPED, Rules, State, Tally
from udom_env.games.delve.extended.trips import after_scene, choose, suffer_trap
from udom_env.games.delve.mechanics import SCENE, start, turn
from udom_env.games.delve.mechanics import offer as plain_offer
from udom_env.games.delve.observe import FIRST_MONSTER
from udom_env.games.delve.observe import observe as plain_observe
from udom_env.games.delve.state import CHOOSING, PASSED

__all__ = ["SCENE", "State", "Tally", "advise", "derive", "redraw", "start", "turn"]


@rule
def offer(rules: Rules, state: State, mask: Vec[bool]) -> None:
    plain_offer(rules, state, mask)
    if state.scene.unseen:
        mask[rules.sneak] = True
    if state.scene.stage == CHOOSING:
        spread(state.searchable, rules.secret_count, mask, rules.first_search, 1)
        spread(state.breachable, rules.barrier_count, mask, rules.first_breach, 1)


@rule
def act(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    if state.scene.stage == CHOOSING:
        choose(rules, state, dice, tally, action)
    else:
        scene_act(rules, state.scene, dice, tally, action)


@rule
def proceed(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    if state.scene.stage < PASSED:
        scene_proceed(rules, state.scene, dice)
    elif state.scene.stage == TRAPPED:
        suffer_trap(rules, state, dice)
    else:
        after_scene(rules, state, tally)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    """`extended.tables.features` names what follows the plain features, in the same order."""
    plain_observe(rules, state, observation)
    at = FIRST_MONSTER + rules.monster_count + 3 * rules.room_count
    if rules.sneak != NONE:
        observation[at] = state.scene.unseen
        observation[at + 1] = state.scene.guarded
        at += 2
    secrets, barriers = rules.secret_count, rules.barrier_count
    spread(state.found, secrets, observation, at, 1)
    spread(state.missed, secrets, observation, at + secrets, 1)
    at += 2 * secrets
    if state.breaching:
        observation[at + state.breaching - 1] = 1
    spread(state.breached, barriers, observation, at + barriers, 1)
    if rules.fog:
        spread(state.seen, rules.room_count, observation, at + 2 * barriers, 1)
    else:
        spread(state.sprung, rules.trap_count, observation, at + 2 * barriers, 1)
