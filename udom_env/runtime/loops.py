"""The compiled loops that play a batch of games. Call them through `Ruleset.compiled`.

Their first arguments are a `Tables`, or those of its parts that they need.
"""

from typing import Any

from udom_env.compile.bits import clear_row
from udom_env.compile.intrinsics import (
    assume_no_overlap,
    blank,
    clear,
    clear_rows,
    copy,
    copy_rows,
    either,
    prefetch,
    unsigned,
    word_count,
    words,
)
from udom_env.compile.jit import CompileFlag, kernel, rule
from udom_env.compile.records import Array
from udom_env.core.game import DICE, NO_ACTION, OVER
from udom_env.core.mechanics import BLOCK, HAS_LEVELS, game, legal_action_mask
from udom_env.dice.roll import Dice, RngState
from udom_env.runtime.dealing import LEVELS, VARIANTS, deal
from udom_env.runtime.env_runtime import PLAYING, TERMINATED, TRUNCATED, EnvRuntime, draw_legal
from udom_env.runtime.sorting import Keys, alike, all_places, take_first, with_key
from udom_env.runtime.threads import CHUNK, mark_done, take_chunk, wait_briefly

_ACTION_KEYS = 8  # later actions, such as one for each room, are alike enough to go together
_RESTART = -1
_MOST_LINES = 32  # of the cache, that are fetched ahead for one state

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
    awaited: Array,
    goal: int,
) -> int:
    """Step every game; one that had ended starts anew. Threads can join in: see `threads`.

    `counts` gets a copy of the counters. `flags` gets terminated and truncated as its last two
    rows, and True in the rest. Those, `mask_copies` and `observations` are skipped if empty.
    Returns as `wait_briefly`, or -1, having changed nothing, for an action outside the space.
    """
    wrong = False
    for index in range(len(actions)):
        wrong |= unsigned(actions[index]) >= unsigned(masks.shape[1])
    if wrong:
        return -1
    events, keys = blank(game.Events).of, blank(Keys)
    chunk = take_chunk(progress)
    while chunk < len(states):
        end, next_first = min(chunk + CHUNK, len(states)), chunk
        for first in range(chunk, end, BLOCK):
            stop = min(first + BLOCK, end)
            _key_by_move(keys, status, actions, first, stop)
            _restart(all_rules, levels, odds, keys, first, stop, states, counter_records, runtimes)
            _move(all_rules, faces, masks, actions, events, keys, first, stop, states, runtimes)
            _pay(all_rules, runtimes, events, rewards, first, stop)
            _count(events, counter_records, counts, first, stop)
            _key_by_case(all_rules, keys, first, stop, states, runtimes, status)
            next_first = stop if stop < end else take_chunk(progress)
            outputs, ahead = (masks, observations), next_first - first
            _show(all_rules, columns, states, runtimes, keys, first, stop, ahead, *outputs)
        if len(mask_copies):
            copy_rows(mask_copies, masks, chunk, end)
        if len(flags):
            _flag_endings(status, flags, chunk, end)
        mark_done(progress, end - chunk)
        chunk = next_first
    return wait_briefly(awaited, goal)


@rule
def _variant(runtimes: Array, index: int) -> int:
    if IN_A_RANGE:
        return unsigned(runtimes[index].variant)
    return unsigned(0)


@rule
def _key_by_move(keys: Keys, status: Array, actions: Array, first: int, stop: int) -> None:
    assume_no_overlap()
    for place in range(unsigned(stop - first)):
        index = unsigned(first) + place
        kind = min(actions[index], _ACTION_KEYS - 1)
        keys.of[place] = either(status[index] == PLAYING, kind, _RESTART)


@rule
def _restart(
    all_rules: Array,
    levels: Array,
    odds: Array,
    keys: Keys,
    first: int,
    stop: int,
    states: Array,
    counter_records: Array,
    runtimes: Array,
) -> None:
    assume_no_overlap()
    ended = with_key(keys, _RESTART, all_places(stop - first))
    while ended:
        index, ended = take_first(ended, first)
        runtime = runtimes[index]
        if IN_A_RANGE:
            runtime.variant = deal(runtime, len(all_rules), odds, VARIANTS)
        rules = all_rules[_variant(runtimes, index)]
        level = _deal_level(rules, runtime, odds)
        _begin(rules, levels, level, states[index], counter_records[index], runtime)


@rule
def _move(
    all_rules: Array,
    faces: Any,
    masks: Array,
    actions: Array,
    events: Array,
    keys: Keys,
    first: int,
    stop: int,
    states: Array,
    runtimes: Array,
) -> None:
    """Each game's action and the chance steps after it. `events` counts what they bring."""
    assume_no_overlap()
    rng, playing = blank(RngState), all_places(stop - first)
    playing ^= with_key(keys, _RESTART, playing)
    while playing:
        group = alike(keys, playing)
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
def _pay(
    all_rules: Array, runtimes: Array, events: Array, rewards: Array, first: int, stop: int
) -> None:
    """Counter by counter, since most are worth nothing."""
    assume_no_overlap()
    clear_rows(rewards, first, stop)
    for counter in range(word_count(events[0])):
        if IN_A_RANGE or all_rules[0].reward_weights[counter]:
            for place in range(unsigned(stop - first)):
                index = unsigned(first) + place
                weight = all_rules[_variant(runtimes, index)].reward_weights[counter]
                rewards[index] += weight * words(events[place])[counter]


@rule
def _count(events: Array, counter_records: Array, counts: Array, first: int, stop: int) -> None:
    """Move the events to the counters, taking the block as one run of words."""
    assume_no_overlap()
    new, totals, copies = words(events), words(counter_records), words(counts)
    start = first * word_count(events[0])
    for word in range((stop - first) * word_count(events[0])):
        totals[start + word] += new[word]
        new[word] = 0
        if len(counts):
            copies[start + word] = totals[start + word]


@rule
def _key_by_case(
    all_rules: Array,
    keys: Keys,
    first: int,
    stop: int,
    states: Array,
    runtimes: Array,
    status: Array,
) -> None:
    """See which games have ended, and which are alike in what they show."""
    assume_no_overlap()
    for place in range(unsigned(stop - first)):
        index = unsigned(first) + place
        rules, runtime = all_rules[_variant(runtimes, index)], runtimes[index]
        runtime.steps += status[index] == PLAYING
        late = TRUNCATED if runtime.steps >= rules.max_steps else PLAYING
        status[index] = TERMINATED if game.turn(rules.params, states[index]) == OVER else late
        keys.of[place] = game.case(rules.params, states[index])


@rule
def _show(
    all_rules: Array,
    columns: Array,
    states: Array,
    runtimes: Array,
    keys: Keys,
    first: int,
    stop: int,
    ahead: int,
    masks: Any,
    observations: Array,
) -> None:
    """Write the masks and the observations, while the block so far `ahead` is fetched."""
    assume_no_overlap()
    clear_rows(masks, first, stop)
    left = all_places(stop - first)
    while left:
        group = alike(keys, left)
        left ^= group
        while group:
            index, group = take_first(group, first)
            state, variant = states[index], _variant(runtimes, index)
            for line in range(min((word_count(state) + 7) // 8, _MOST_LINES)):
                prefetch(states, index + ahead, line)
            legal_action_mask(all_rules[variant].params, state, masks[index])
            if len(observations):
                for line in range(3):
                    prefetch(observations, index + ahead, line)
                _observe(all_rules[variant], columns[variant], state, observations[index])


@rule
def _observe(rules: Any, columns: Array, state: Any, row: Any) -> None:
    clear_row(row)
    game.observe(rules.params, state, rules.feature_ends, columns, row)
    if IN_A_RANGE:
        for column in range(rules.feature_count, len(row)):
            row[column] = columns[column]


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
def _deal_level(rules: Any, runtime: EnvRuntime, odds: Array) -> int:
    """Its row in the table of levels."""
    row: int = rules.first_level
    if HAS_LEVELS:
        row += deal(runtime, rules.level_count, odds, LEVELS)
    return row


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
        runtimes[index].variant = deal(runtimes[index], count, odds, VARIANTS)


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
        index = rows[place]
        rules = all_rules[_variant(runtimes, index)]
        level = place if are_chosen else _deal_level(rules, runtimes[index], odds)
        _begin(rules, levels, level, states[index], counters[index], runtimes[index])


@kernel
def mask_states(all_rules: Array, states: Array, runtimes: Array, masks: Any) -> None:
    """`runtimes` is read only in a range, here and in `observe_states`."""
    for index in range(len(states)):
        legal_action_mask(all_rules[_variant(runtimes, index)].params, states[index], masks[index])


@kernel
def observe_states(
    all_rules: Array, columns: Array, states: Array, runtimes: Array, observations: Array
) -> None:
    for index in range(len(states)):
        variant = _variant(runtimes, index)
        _observe(all_rules[variant], columns[variant], states[index], observations[index])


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
