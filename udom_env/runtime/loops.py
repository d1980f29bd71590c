"""The compiled loops that play a batch of games. Call them through `Ruleset.compiled`.

Their first arguments are a `Tables`, or those of its parts that they need.
"""

from typing import Any

from udom_env.compile.intrinsics import (
    add,
    as_record,
    assume_no_overlap,
    blank,
    clear,
    clear_rows,
    copy,
    copy_rows,
    dot,
    prefetch,
    unsigned,
    word_count,
)
from udom_env.compile.jit import CompileFlag, kernel, rule
from udom_env.compile.records import Array
from udom_env.core.game import DICE, NO_ACTION, OVER
from udom_env.core.mechanics import BLOCK, HAS_LEVELS, game, legal_action_mask
from udom_env.dice.roll import Dice, RngState
from udom_env.runtime.dealing import LEVELS, VARIANTS, deal
from udom_env.runtime.env_runtime import PLAYING, TERMINATED, TRUNCATED, EnvRuntime, draw_legal
from udom_env.runtime.sorting import Moves, alike, sort_out, take_first
from udom_env.runtime.threads import CHUNK, mark_done, take_chunk, wait_briefly

# Each game has its own variant of the rules. Without it, the rules' numbers stay in registers.
IN_A_RANGE = CompileFlag("in a range")


@kernel
def step_games(
    all_rules: Array,
    faces: Array,
    levels: Array,
    columns: Array,
    odds: Array,
    states: Array,
    counter_records: Array,
    runtimes: Array,
    status: Array,
    masks: Array,
    actions: Array,
    observations: Array,
    rewards: Array,
    counts: Array,
    mask_copies: Array,
    flags: Array,
    progress: Array,
    goal: int,
) -> int:
    """Step every game; one that had ended starts anew. Threads can join in: see `threads`.

    `counts` gets a copy of the counters. `flags` gets terminated and truncated as its last two
    rows, and True in the rest. Those, `mask_copies` and `observations` are skipped if empty.
    Returns how many games are done, or -1, having changed nothing, for an action outside the space.
    """
    wrong = False
    for index in range(len(actions)):
        wrong |= unsigned(actions[index]) >= unsigned(masks.shape[1])
    if wrong:
        return -1
    games, events = (states, counter_records, runtimes, status), blank(game.Events).of
    chunk = take_chunk(progress)
    while chunk < len(states):
        end, next_first = min(chunk + CHUNK, len(states)), chunk
        for first in range(chunk, end, BLOCK):
            stop = min(first + BLOCK, end)
            _move(all_rules, faces, levels, odds, masks, actions, events, first, stop, *games)
            next_first = stop if stop < end else take_chunk(progress)
            ahead = next_first - first  # the next block is fetched during the passes over this one
            _settle(all_rules, events, rewards, counts, first, stop, ahead, *games)
            clear_rows(masks, first, stop)
            _mask(all_rules, states, runtimes, masks, first, stop, ahead)
            if len(observations):
                for row in range(first, stop, 8):  # a longer memset takes a slower path
                    clear_rows(observations, row, min(row + 8, stop))
                _observe(all_rules, columns, states, runtimes, observations, first, stop, ahead)
        if len(mask_copies):
            copy_rows(mask_copies, masks, chunk, end)
        if len(flags):
            _flag_endings(status, flags, chunk, end)
        mark_done(progress, end - chunk)
        chunk = next_first
    return wait_briefly(progress, goal)


@rule
def _variant(runtimes: Array, index: int) -> int:
    if IN_A_RANGE:
        return unsigned(runtimes[index].variant)
    return unsigned(0)


@rule
def _move(
    all_rules: Array,
    faces: Any,
    levels: Array,
    odds: Array,
    masks: Array,
    actions: Array,
    events: Array,
    first: int,
    stop: int,
    states: Array,
    counter_records: Array,
    runtimes: Array,
    status: Array,
) -> None:
    """Each game's action and the chance steps after it. `events` counts what they bring."""
    assume_no_overlap()
    rng, moves = blank(RngState), blank(Moves)
    ended, playing = sort_out(moves, status, actions, first, stop)
    while ended:
        index, ended = take_first(ended, first)
        runtime = runtimes[index]
        if IN_A_RANGE:
            runtime.variant = deal(runtime, rng, len(all_rules), odds, VARIANTS)
        rules = all_rules[_variant(runtimes, index)]
        level = rules.first_level
        if HAS_LEVELS:
            level += deal(runtime, rng, rules.level_count, odds, LEVELS)
        _begin(rules, levels, level, states[index], counter_records[index], runtime)
    while playing:
        group = alike(moves, playing)
        playing ^= group
        while group:
            index, group = take_first(group, first)
            state, runtime = states[index], runtimes[index]
            rules = all_rules[_variant(runtimes, index)]
            dice = Dice(rng, faces[rules.first_face :] if IN_A_RANGE else faces, False)
            counters = events[unsigned(index - first)]
            rng.generator = runtime.generator
            play_action(rules.params, state, dice, counters, masks[index], actions[index])
            runtime.generator = rng.generator


@rule
def play_action(params: Any, state: Any, dice: Dice, counters: Any, mask: Any, action: int) -> None:
    if not mask[unsigned(action)]:
        counters.illegal_actions += 1
        action = draw_legal(dice.rng, mask)
    play_legal_action(params, state, dice, counters, action)


@rule
def play_legal_action(params: Any, state: Any, dice: Dice, counters: Any, action: int) -> None:
    counters.legal_actions += 1
    game.act(params, state, dice, counters, action)
    while game.turn(params, state) & DICE:
        game.chance_step(params, state, dice, counters)


@rule
def _settle(
    all_rules: Array,
    events: Array,
    rewards: Array,
    counts: Array,
    first: int,
    stop: int,
    ahead: int,
    states: Array,
    counter_records: Array,
    runtimes: Array,
    status: Array,
) -> None:
    """Pay for the events, move them to the counters, and see which games have ended.

    It is a pass of its own, since counters that were just added to are slow to read as one vector.
    """
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        counters, new = counter_records[index], events[index - unsigned(first)]
        rules, runtime = all_rules[_variant(runtimes, index)], runtimes[index]
        for line in range((word_count(counters) + 7) // 8):
            prefetch(counts, index + ahead, line)
            prefetch(counter_records, index + ahead, line)
        rewards[index] = dot(new, rules.reward_weights)
        add(counters, new)
        clear(new)
        if len(counts):
            copy(as_record(counts[index], game.Counters), counters)
        runtime.steps += status[index] == PLAYING
        late = TRUNCATED if runtime.steps >= rules.max_steps else PLAYING
        status[index] = TERMINATED if game.turn(rules.params, states[index]) == OVER else late


@rule
def _mask(
    all_rules: Array, states: Array, runtimes: Array, masks: Any, first: int, stop: int, ahead: int
) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        state = states[index]
        for line in range(3 if word_count(state) < 128 else 12):  # a step reads few of the rest
            prefetch(states, index + ahead, line)
        legal_action_mask(all_rules[_variant(runtimes, index)].params, state, masks[index])


@rule
def _observe(
    all_rules: Array,
    columns: Array,
    states: Array,
    runtimes: Array,
    observations: Array,
    first: int,
    stop: int,
    ahead: int,
) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        for line in range(3):
            prefetch(observations, index + ahead, line)
        variant, row = _variant(runtimes, index), observations[index]
        rules = all_rules[variant]
        game.observe(rules.params, states[index], rules.feature_ends, columns[variant], row)
        if IN_A_RANGE:
            for column in range(rules.feature_count, len(row)):
                row[column] = columns[variant, column]


@rule
def _flag_endings(status: Array, flags: Array, first: int, stop: int) -> None:
    assume_no_overlap()
    for index in range(unsigned(first), unsigned(stop)):
        flags[-2, index] = status[index] == TERMINATED
        flags[-1, index] = status[index] == TRUNCATED
    for row in range(len(flags) - 2):
        for index in range(unsigned(first), unsigned(stop)):
            flags[unsigned(row), index] = True


@rule
def _begin(
    rules: Any, levels: Array, level: int, state: Any, counters: Any, runtime: EnvRuntime
) -> None:
    clear(state)
    clear(counters)
    runtime.steps = 0
    if HAS_LEVELS:
        copy(state.level, levels[level])
        runtime.level = state.level.number
    game.start(rules.params, state)


@kernel
def deal_variants(count: int, odds: Array, runtimes: Array, rows: Array) -> None:
    for index in rows:
        runtimes[index].variant = deal(runtimes[index], blank(RngState), count, odds, VARIANTS)


@kernel
def begin_games(
    all_rules: Array,
    levels: Array,
    odds: Array,
    are_chosen: bool,
    states: Array,
    counters: Array,
    runtimes: Array,
    rows: Array,
) -> None:
    """Each under the variant that it has. If `levels` are chosen, there is one for each row."""
    for place in range(len(rows)):
        index, level = rows[place], place
        rules = all_rules[_variant(runtimes, index)]
        if HAS_LEVELS and not are_chosen:
            drawn = deal(runtimes[index], blank(RngState), rules.level_count, odds, LEVELS)
            level = rules.first_level + drawn
        _begin(rules, levels, level, states[index], counters[index], runtimes[index])


@kernel
def mask_states(all_rules: Array, states: Array, runtimes: Array, masks: Array) -> None:
    """`runtimes` is read only in a range, here and in `observe_states`."""
    _mask(all_rules, states, runtimes, masks, 0, len(states), 0)


@kernel
def observe_states(
    all_rules: Array, columns: Array, states: Array, runtimes: Array, observations: Array
) -> None:
    _observe(all_rules, columns, states, runtimes, observations, 0, len(states), 0)


@kernel
def make_move(
    all_rules: Array, faces: Any, states: Array, counters: Array, rngs: Array, action: int
) -> int:
    """An action or one chance step, for narration. Returns whose turn it is then."""
    params, state, dice = all_rules[0].params, states[0], Dice(rngs[0], faces, False)
    if action == NO_ACTION:
        game.chance_step(params, state, dice, counters[0])
    else:
        game.act(params, state, dice, counters[0], action)
    turn: int = game.turn(params, state)
    return turn
