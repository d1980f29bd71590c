"""The planner's compiled search."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from udom_env.compile.intrinsics import blank, clear, clear_rows, copy, dot, same, word_count, words
from udom_env.compile.jit import kernel, rule
from udom_env.compile.records import I8, Array, Record, Vec
from udom_env.core.game import OVER, PLAYER
from udom_env.core.mechanics import HAS_SCRIPTS, game, legal_action_mask
from udom_env.dice.roll import Dice, RngState, scramble
from udom_env.dice.tables import Face
from udom_env.runtime.env_runtime import draw_legal
from udom_env.runtime.loops import play_legal_action

FIRST_ROUND = 8  # rollouts of each action; later rounds add half as many again
FAIR_TRIAL = 128  # rollouts before an action can be dropped, so that rare disasters show
DROP_AT = 3.0  # standard errors behind the leader
OVERRULE_AT = 1.0  # standard errors ahead of the style's own action
FARTHEST = 2_000  # steps in a rollout
CORNERS = 64
IDLE_TRIALS, IDLE_STEPS = 24, 32  # rollouts, and steps in each, to see if an action just comes back


class Returns(Record):
    """How often a rollout has been in each group of settings."""

    to: Annotated[Vec[I8], CORNERS]


class Search(NamedTuple):
    params: Any
    reward_weights: Any
    style: Any
    dice: Dice
    mask: Any  # one row of scratch
    max_steps: int


@kernel
def plan(
    all_rules: Array,
    faces: Vec[Face],
    styles: Array,
    states: Array,
    masks: Array,
    seed: int,
    budget: int,
    mask: Array,
    samples: Any,
    values: Any,
) -> None:
    """Race each state's legal actions, each followed by the style, for about `budget` steps.

    `values` gets each action's mean return, and the winner's place in `masks` becomes 2.
    The dice depend only on the seed and on what the player knows of the state.
    """
    rules, dice = all_rules[0], Dice(blank(RngState), faces, False)
    search = Search(rules.params, rules.reward_weights, styles[0], dice, mask, rules.max_steps)
    state = blank(game.State)
    for row in range(len(states)):
        racing, value, salt = masks[row], values[row], seed
        copy(state, states[row])
        search.dice.rng.generator = seed
        game.resample_hidden(search.params, state, dice)  # from here on, it cannot see the truth
        for word in range(word_count(state)):
            salt = scramble(salt ^ words(state)[word])
        leader = advised = _base_action(search, state)
        done, spent, rivals = 0, 0, 1
        while rivals and spent < budget and done < samples.shape[1]:
            stop = min(max(FIRST_ROUND, done * 3 // 2), samples.shape[1])
            for action in range(len(racing)):
                for sample in range(done, stop if racing[action] else done):
                    samples[action, sample], steps = _roll_out(search, state, action, salt ^ sample)
                    spent += steps
            done = stop
            leader, rivals = _judge(samples, done, racing, leader, value)
        lead = _mean_gap(samples, done, leader, -1)[0]
        for action in range(len(racing)):
            value[action] += lead
        gap, error = _mean_gap(samples, done, leader, advised)
        doubt = OVERRULE_AT if done >= FAIR_TRIAL else DROP_AT
        if HAS_SCRIPTS and leader != advised:
            unproven = racing[advised] and gap <= doubt * error
            leader = advised if unproven or _is_idle(search, state, leader, salt) else leader
        racing[leader] = 2


@kernel
def rehearse(
    all_rules: Array, faces: Vec[Face], styles: Array, seed: int, mask: Array, returns: Array
) -> int:
    """Play the style from the start, once for each place in `returns`. Returns the steps taken."""
    rules, dice = all_rules[0], Dice(blank(RngState), faces, False)
    search = Search(rules.params, rules.reward_weights, styles[0], dice, mask, rules.max_steps)
    start, spent = blank(game.State), 0
    game.start(search.params, start)
    action = _base_action(search, start)
    for sample in range(len(returns)):
        returns[sample], steps = _roll_out(search, start, action, scramble(seed) ^ sample)
        spent += steps
    return spent


@rule
def _base_action(search: Search, state: Any) -> int:
    """What the rollout policy does: it follows the style, or is random in a game with none."""
    clear_rows(search.mask, 0, len(search.mask))
    legal_action_mask(search.params, state, search.mask)
    if HAS_SCRIPTS:
        return game.scripted_action(search.params, state, search.style, search.mask)
    return draw_legal(search.dice.rng, search.mask)


@rule
def _judge(samples: Any, count: int, racing: Array, leader: int, gaps: Any) -> tuple[int, int]:
    """Find the leader and drop those clearly behind. Returns it, and how many rivals remain."""
    for action in range(len(racing)):
        if racing[action] and _mean_gap(samples, count, action, leader)[0] > 1e-9:
            leader = action
    rivals = 0
    for action in range(len(racing)):
        if racing[action]:
            gaps[action], error = _mean_gap(samples, count, action, leader)
            # With no difference at all by now, more rollouts are unlikely to find one.
            close = gaps[action] + DROP_AT * error > 1e-9
            racing[action] = action == leader or close or count < FAIR_TRIAL
            rivals += racing[action] and action != leader
    return leader, rivals


@rule
def _mean_gap(samples: Any, count: int, action: int, other: int) -> tuple[float, float]:
    """The mean by which an action beats another (or -1 for nothing), and its standard error."""
    total = squares = 0.0
    for sample in range(count):
        gap = samples[action, sample] - (samples[other, sample] if other >= 0 else 0.0)
        total += gap
        squares += gap * gap
    mean = total / count
    return mean, np.sqrt(max(squares / count - mean * mean, 0.0) / count)


@rule
def _roll_out(search: Search, start: Any, action: int, seed: int) -> tuple[float, int]:
    params, dice = search.params, search.dice
    state, counters, returns = blank(game.State), blank(game.Counters), blank(Returns)
    copy(state, start)
    dice.rng.generator = scramble(seed)
    game.resample_hidden(params, state, dice)
    while True:
        play_legal_action(params, state, dice, counters, action)
        is_late = counters.legal_actions >= min(search.max_steps, FARTHEST)
        if is_late or game.turn(params, state) == OVER:
            return dot(counters, search.reward_weights), counters.legal_actions
        if game.turn(params, state) == PLAYER:
            dice.rng.generator = _dice_for(state, returns, seed, dice.rng.generator)
        action = _base_action(search, state)


@rule
def _is_idle(search: Search, start: Any, first_action: int, seed: int) -> bool:
    """Whether an action always leads back here with nothing gained.

    It then ties with the style's own action, and if luck favoured it, it would be taken for ever.
    """
    params, dice = search.params, search.dice
    state, counters = blank(game.State), blank(game.Counters)
    dice.rng.generator = scramble(seed)
    for _ in range(IDLE_TRIALS):
        copy(state, start)
        clear(counters)
        action = first_action
        while counters.legal_actions == 0 or not same(state, start):
            if game.turn(params, state) == OVER or counters.legal_actions == IDLE_STEPS:
                return False
            play_legal_action(params, state, dice, counters, action)
            action = (
                first_action if game.turn(params, state) == OVER else _base_action(search, state)
            )
        if dot(counters, search.reward_weights) > 0:
            return False
    return True


@rule
def _dice_for(state: Any, returns: Returns, seed: int, generator: int) -> int:
    """Rollouts of rival actions that meet again between scenes go on with the same dice.

    That takes most of the luck out of their difference.
    """
    setting = 0
    for word in range(word_count(state)):
        if not game.scene_words[0] <= word < game.scene_words[1]:
            setting = (setting << 11 | setting >> 53 & 2047) ^ words(state)[word]
    setting = scramble(setting)
    corner = setting & (CORNERS - 1)
    if returns.to[corner] == 100:
        return generator
    returns.to[corner] += 1  # so that coming back to a setting brings new dice
    return scramble(scramble(seed ^ setting) ^ returns.to[corner])
