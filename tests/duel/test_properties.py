"""The compiled rules against the plain model, on random files."""

import json
import re
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from tests.support.chances import assert_fits
from tests.support.duel_reference import Reference
from tests.support.duels import key_of, legal_actions, round_outcomes
from udom_env import View, load_rules
from udom_env.core.display import Roll
from udom_env.games.udom.hero.character import Attributes
from udom_env.games.udom.hero.gear import EFFECTS, FOE_MOVES
from udom_env.games.udom.hero.system import SAVES, Derived
from udom_env.runtime.narration import show_step
from udom_env.runtime.snapshots import states_of

ATTRIBUTES = list(Attributes.model_fields)


def random_file(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    def whole(least, most):
        return int(rng.integers(least, most + 1))

    def entry():
        return pick(f"d{whole(1, 8)}", f"d{whole(4, 8)}", whole(0, 5))

    def arms():
        numbers = {"hit": whole(-1, 3), "guard": whole(-1, 2), "critical": whole(1, 4)}
        return numbers | {"damage": f"{whole(1, 2)}d{whole(1, 3)}{whole(-2, 1):+}"}

    effects = rng.choice(EFFECTS, 6, replace=False).tolist()
    abilities = {f"my {it}": {"effect": it, "once": rng.random() < 0.2} for it in effects}
    hero = {
        "attributes": {name: whole(1, 9) for name in ATTRIBUTES},
        "ranks": {"art": whole(1, 8), "social": whole(0, 8), "chase": whole(0, 8)},
        "abilities": [name for name in abilities if rng.random() < 0.9],
        "weapon": "own" if rng.random() < 0.9 else "other",
        "armor": pick(None, "own"),
        "tools": [name for name in "abc" if rng.random() < 0.5],
    }
    foe = {name: [entry() for _ in range(whole(1, 3))] for name in ("attack", *SAVES.values())}
    foe |= {"hp": whole(1, 20), "resolve": whole(0, 3), "talks": rng.random() < 0.8}
    foe |= {"weapon": pick(None, "other", "other"), "armor": pick(None, "other", "other")}
    foe |= {"natural": pick(None, arms()), "tactic": rng.choice(FOE_MOVES, whole(1, 4)).tolist()}
    return {
        "game": "duel",
        "catalogue": False,
        "hero": "hero",
        "foe": "foe",
        "builds": {"hero": hero},
        "foes": {"foe": foe},
        "styles": {"art": {"abilities": abilities}},
        "weapons": {"own": arms() | {"style": "art"}, "other": arms()},
        "armors": {it: {"hp": whole(0, 4), "burden": whole(0, 2)} for it in ("own", "other")},
        "tools": {it: {"challenge": pick(*SAVES), "offers": entry()} for it in "abc"},
        "attribute_total": {"least": 8, "most": 99},
        "derived": {
            it: rng.choice(ATTRIBUTES, pick(1, 2, 3, 3)).tolist() for it in Derived.model_fields
        },
        "middie": {
            "ties": pick("defender", "attacker"),
            "two_entries": pick("lower", "higher"),
            "attribute_die": pick("even", "exact"),
            "high_ranks": pick("d20", "special"),
        },
        "skills": {"use": pick("best", "always"), "head_start": pick(0, 0, 2)},
        "criticals": pick("reach", "exceed"),
        "armor": {"stops_criticals": pick("always", "while_intact")},
        "fight": {it: whole(0, 3) for it in ("defend", "opening", "exposed", "heavy_dice")}
        | {"unarmed": arms()},
        "forbid": [it for it in ("defend", "parley", "run") if rng.random() < 0.1],
    }


def late_start(rules, model, rng):
    """Often with conditions that a short walk would seldom come to."""
    position = model.start | {"hold": ("free", "free", "entangled")[rng.integers(3)]}
    if rules.spec.pairing.foe.weapon and rng.random() < 0.2:
        position["disarmed"] = True
    if position["foe_armor"] and rng.random() < 0.3:
        position |= {"sundered": True, "foe_armor": 0}
    return position


def walk(rules, model, rng, rounds):
    """Checks every action at each position of a random walk. Gives what was checked."""
    position, seen = late_start(rules, model, rng), Counter()
    for _ in range(rounds):
        assert legal_actions(rules, position) == model.legal(position)
        onward = []
        for action in model.legal(position):
            expected = model.outcomes(position, action)
            listed = round_outcomes(rules, position, action)
            assert listed == pytest.approx(expected, rel=1e-9, abs=0), (position, action)
            afters = [it for it in map(json.loads, expected) if it["phase"] == "fighting"]
            onward += [afters[rng.integers(len(afters))]] if afters else []
            seen.update([model.effect(action), position["hold"]])
        after = onward[rng.integers(len(onward))] if onward else model.start
        position = {key: after[key] for key in position}
        seen.update(key for key, value in position.items() if value is True)
    return seen


def test_listed_outcomes_match_the_plain_model():
    seen = Counter()
    for seed in range(40):
        rules = load_rules(random_file(seed))
        seen += walk(rules, Reference(rules.to_dict()), np.random.default_rng(seed), 4)
    conditions = ("prone", "at bay", "entangled", "opening", "disarmed", "sundered")
    assert [it for it in (*EFFECTS, *conditions) if seen[it] < 3] == []


def test_play_draws_from_the_listed_chances():
    envs = gym.make_vec("udom/Duel-v0", 1_500).unwrapped
    envs.reset(seed=0)
    start = envs.get_state()[0]["position"]
    *_, info = envs.step(np.zeros(envs.num_envs, int))
    counts = zip(envs.get_state(), info["wounds"], info["skill_points"], strict=True)
    drawn = Counter(key_of(it["position"], int(a), int(b)) for it, a, b in counts)
    assert_fits(drawn, round_outcomes(envs.rules, start, "attack"))


@pytest.mark.parametrize("seed", range(5))
def test_the_observation_holds_the_position(seed):
    rules, rng = load_rules(random_file(seed)), np.random.default_rng(seed)
    env = gym.make("udom/Duel-v0", rules=rules).unwrapped
    observation, info = env.reset(seed=seed)
    assert env.get_state()["position"] == Reference(rules.to_dict()).start
    for _ in range(30):
        position = env.get_state()["position"]
        assert (
            View(rules, states_of(rules, [{"position": position}])).observations[0].tolist()
            == observation.tolist()
        )
        seen = dict(
            zip(rules.feature_names, np.rint(observation * rules.feature_scales), strict=True)
        )
        assert [seen[it.replace("_", " ")] for it in ("hp", "armor", "foe_hp", "foe_armor")] == [
            position[it] for it in ("hp", "armor", "foe_hp", "foe_armor")
        ]
        move = rules.spec.pairing.foe.tactic[position["beat"] - 1]
        assert (
            seen[f"foe {position['hold']}"]
            == seen[f"beat {position['beat']}"]
            == seen[f"foe will {move}"]
            == 1
        )
        assert (seen["opening"], seen["foe disarmed"], seen["foe sundered"]) == (
            position["opening"],
            position["disarmed"],
            position["sundered"],
        )
        spent = [
            name
            for slot, name in enumerate(rules.action_names[4:], 1)
            if seen[f"ability {slot} spent"]
        ]
        assert spent == position["spent"]
        observation, _, over, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
        assert observation in env.observation_space
        if over:
            observation, info = env.reset()


FAILURES = re.compile("a miss|it fails|not listen|cuts off|in vain|cannot get close")


def kept(roll, two_entries):
    return sorted(roll.faces)[
        len(roll.faces) // 2 - (len(roll.faces) == 2 and two_entries == "lower")
    ]


def test_the_dice_on_show_agree_with_what_is_told():
    labels = set()
    for seed in range(12):
        rules, rng = load_rules(random_file(seed)), np.random.default_rng(seed)
        env = gym.make("udom/Duel-v0", rules=rules).unwrapped
        env.reset(seed=seed)
        for _ in range(12):
            action = rng.choice(np.flatnonzero(env.action_masks())[::-1][:5])
            story = show_step(env._batch, action)
            for place, roll in enumerate(story):
                if not isinstance(roll, Roll):
                    continue
                labels.add(roll.label)
                assert all(
                    1 <= face <= sides
                    for face, sides in zip(roll.faces, roll.sides, strict=True)
                    if sides
                )
                numbers = [int(it) for it in re.findall(r"-?\d+", roll.reading)]
                if roll.label == "Damage":
                    bonus = re.search(r"([-+]) (\d+) =", roll.reading)
                    has_bonus = len(numbers) == len(roll.faces) + 2
                    total = max(sum(roll.faces) + (has_bonus and int(bonus[1] + bonus[2])), 0)
                    assert story[place + 1].startswith(f"{total} damage")
                    continue
                assert numbers[0] == kept(roll, rules.spec.middie.two_entries)
                if "margin" in roll.reading:
                    theirs, margin, needs = numbers
                    assert int(story[place - 1].reading.split()[-1]) - theirs == margin
                    assert (margin < needs) == bool(FAILURES.search(story[place + 1])), story
            if env.step(action)[2]:
                env.reset()
    assert labels >= {
        "Attack",
        "Defense",
        "Social",
        "Chase",
        "Menace",
        "Hero's hold",
        "Hero's reach",
    }
