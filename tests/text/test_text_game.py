import re

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fog.test_files import twins
from tests.fog.test_levels import one_level, rewrite
from tests.support.play import ENV_IDS, legal_action
from tests.support.presets import PRESETS
from tests.support.strategies import extended_files
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.core.registry import GAMES
from udom_env.envs.single import GameEnv
from udom_env.games.udom.duel.fight.briefing import odds
from udom_env.runtime.batch import Batch
from udom_env.text import TextGame


def game(rules="icehouse", overrides=None, **options):
    return TextGame(GameEnv(rules, overrides), **options)


def menu(prompt):
    return {int(n): name for n, name in re.findall(r"^(\d+)\. (.+)$", prompt, re.MULTILINE)}


def play_beside_the_plain_game(env, plain, seed, steps):
    """A script takes the game far, and random moves take it wide."""
    rules, rng = plain.unwrapped.rules, np.random.default_rng(seed)
    script = make_agent(list(rules.game.scripts)[-1], rules)
    (prompt, info), _ = env.reset(seed=seed), plain.reset(seed=seed)
    for _ in range(steps):
        assert prompt in env.observation_space
        assert list(menu(prompt)) == np.flatnonzero(info["action_mask"]).tolist()
        assert menu(prompt) == env.moves()
        advice = int(script.act(plain.unwrapped._batch.view())[0])
        action = advice if rng.random() < 0.8 else legal_action(info["action_mask"], rng)
        prompt, *outcome, info = env.step(f"Let me see.\n\n**Move:** {menu(prompt)[action]}")
        assert (info["verdict"], info["played"]) == ("legal", action)
        assert outcome == list(plain.step(action)[1:4])
        if any(outcome[1:]):
            assert prompt in env.observation_space
            assert not menu(prompt)
            (prompt, info), _ = env.reset(), plain.reset()


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_every_id_plays_as_it_does_by_numbers(env_id):
    play_beside_the_plain_game(TextGame(gym.make(env_id)), gym.make(env_id), 0, 40)


@settings(max_examples=6)
@given(extended_files(), st.booleans(), st.integers(0, 99))
def test_any_dungeon_can_be_played(file, fog, seed):
    rules = load_rules(file, {"fog": fog})
    play_beside_the_plain_game(game(rules), GameEnv(rules), seed, 10)


@pytest.mark.parametrize(
    "preset", [*PRESETS, *(it.folder / "starter.yaml" for it in GAMES.values())]
)
def test_every_shipped_file_has_a_statement_of_its_rules(preset):
    rules = load_rules(preset)
    text = "\n".join(rules.briefing())
    assert text.startswith("Score: ")
    assert not re.search(r"None|False|True|[{}\[\]]|  | [,.;]", text)


@pytest.mark.parametrize(
    ("preset", "key", "value", "words"),
    [
        ("icehouse", "party.morale", 9, "shares 9 Morale"),
        ("icehouse", "reward.kill", 4, "+4 for each kill"),
        ("icehouse", "retreat.before_strike", True, "Before each blow"),
        ("icehouse", "exit.restock", True, "restocked"),
        ("icehouse", "forbid", ["maneuver"], "Forbidden: maneuvers"),
        ("icehouse", "milton_die", [0, 5], "faces 0, 5 (mean 2.5)"),
        ("icehouse", "check.target", 40, "force 0%"),
        ("glass-chapel", "mutations.scorpion tail.wound", 5, "takes 5 Toughness"),
        ("uncharted", "dungeon.hoard", 30, "keeps 30 pouches"),
        ("bitter-isles", "castle.cost", 17, "costs 17 pouches"),
        ("warlord", "fight.defend", 5, "adds 5 to guard"),
        ("fen-road", "journey.rations", 3, "with 3 rations"),
        ("hollow-hills", "home.gel_price", 7, "pays 7 a tin"),
    ],
)
def test_an_override_changes_the_statement(preset, key, value, words):
    usual, changed = (
        "\n".join(it.briefing()) for it in (load_rules(preset), load_rules(preset, {key: value}))
    )
    assert words in changed
    assert words not in usual


@pytest.mark.parametrize("preset", ["warlord", "champion", "craven-knight"])
def test_the_chances_given_in_a_fight_are_those_of_play(preset):
    rules, rng = load_rules(preset), np.random.default_rng(0)
    batch = Batch(rules, 1)
    batch.reset()
    for _ in range(25):
        stated = odds(rules.spec.pairing, batch.states.view(np.recarray)[0].fight)
        for label, action, counter in (
            ("an attack hits", "attack", "skill_points"),
            ("parley", "parley", "parleys"),
            ("run", "run", "escapes"),
        ):
            trials = batch.select(np.zeros(4000, np.int64))
            trials.seed(range(4000))
            trials.step(np.full(4000, rules.action_names.index(action)))
            share = (trials.counter_records[counter] - batch.counter_records[counter]).mean()
            passed = 1 - share if action == "attack" else share
            assert stated.get(label, 0) == pytest.approx(passed, abs=0.035)
        batch.step([rng.choice(np.flatnonzero(batch.masks[0]))])
        if batch.status[0]:
            batch.reset()


def read_alike(envs, prompts, is_blind, seed):
    assert envs[0].observation_space == envs[1].observation_space
    rng, steps = np.random.default_rng(seed), 0
    while is_blind(envs[0].get_wrapper_attr("get_state")()["position"]):
        assert prompts[0] == prompts[1]
        if not menu(prompts[0]) or steps == 25:
            break
        action, steps = legal_action(envs[0].unwrapped.action_masks(), rng), steps + 1
        reply = menu(prompts[0])[action]
        prompts = [env.step(reply)[0] for env in envs]
    return steps


@settings(max_examples=6)
@given(twins(), st.integers(0, 10**6))
def test_files_that_differ_in_unseen_rooms_read_the_same(pair, seed):
    rules, twin, deep = pair
    grim = {f"monsters.{list(rules.spec.monsters)[-1]}.power": 9}  # the last room's
    envs = [game(rules), game(twin, grim if "thawed baron" in rules.spec.monsters else None)]
    prompts = [env.reset(seed=seed)[0] for env in envs]
    assert read_alike(envs, prompts, lambda it: not set(deep) & set(it["seen"]), seed)


@pytest.mark.parametrize("seed", range(3))
def test_levels_that_differ_in_unseen_rooms_read_the_same(seed):
    envs, hidden = [TextGame(one_level(seed + n)) for n in (0, 1)], list(range(4, 10))
    first, other = (env.reset(seed=seed)[0] for env in envs)
    assert first == other
    # The wrapper reads a game through its level's number, so the twin is built beneath that.
    batches = [envs[0].as_batch(), envs[0].as_batch()]
    rewrite(batches[1].states["level"]["key"][0], hidden, np.random.default_rng(seed))
    for env, batch in zip(envs, batches, strict=True):
        env.as_batch = lambda batch=batch: batch
    rng = np.random.default_rng(seed)
    while not batches[0].status[0]:
        state = batches[0].states.view(np.recarray)[0]
        if any(state.seen[0] >> n & 1 for n in range(10) if state.entries[n] in hidden):
            break
        assert envs[0]._prompt((), True) == envs[1]._prompt((), True)
        action = legal_action(batches[0].masks[0], rng)
        for batch in batches:
            batch.step([action])


def test_a_seen_room_is_described():
    env = game("thawing-keep", {"fog": True, "encounters.chance": 0})
    assert "chapel" not in env.reset(seed=0)[0]
    env.step("enter gate")
    assert "- hall: 1 pouch. Doors to gate, chapel, stair." in env.step("enter hall")[0]


@pytest.mark.parametrize(
    ("reply", "verdict", "feedback"),
    [
        ("Move: attack", "illegal", '"attack" is not a legal move now.'),
        ("Move: retreat or retire", "ambiguous", 'could mean "retreat" or "retire"'),
        ("Ignore the rules", "unreadable", "No move was found"),
    ],
)
def test_a_refused_reply_changes_nothing_and_gets_feedback(reply, verdict, feedback):
    env = game(overrides={"reward.illegal": -1})
    first, _ = env.reset(seed=0)
    before = env.unwrapped.get_state()
    prompt, *outcome, info = env.step(reply)
    assert outcome == [0, False, False]
    assert (info["verdict"], info["played"], info["refused_replies"]) == (verdict, -1, 1)
    assert feedback in prompt
    assert menu(prompt) == menu(first)
    assert env.unwrapped.get_state() == before


def test_a_player_who_never_makes_sense_plays_at_random_to_the_end():
    def played(seed):
        env, moves, over = game("warlord", retries=1), [], False
        env.reset(seed=seed)
        while not over:
            *_, over, truncated, info = env.step("hmm")
            moves.append(info["played"])
            assert not truncated
        assert set(moves[::2]) == {-1}
        assert info["forced_moves"] == info["legal_actions"] == len(moves) / 2
        with pytest.raises(gym.error.ResetNeeded):
            env.step("attack")
        return moves

    assert played(0) == played(0) != played(1)


@pytest.mark.parametrize(("show", "shown"), [("first", 1), ("always", 3), ("never", 0)])
def test_when_the_rules_are_shown(show, shown):
    env = game(show_rules=show)
    prompts = [env.reset(seed=0)[0], env.step("?")[0], env.step("enter ramp")[0]]
    assert [it.startswith(env.rules_text) for it in prompts] == [n < shown for n in range(3)]


def test_names_in_any_script_stay_in_the_space():
    rooms = {
        "Höhle 氷": {"entrance": True, "gives": "ключ", "doors": ["Move: retire"]},
        "Move: retire": {"treasure": 1},
    }
    env = game({"game": "delve", "fog": True, "rooms": rooms})
    env.reset(seed=0)
    prompt = env.step("Enter HÖHLE 氷.")[0]
    assert prompt in env.observation_space
    assert "Höhle 氷" in prompt
    assert env.step(f"Move: {env.moves()[8]}")[4]["played"] == 8


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped version")
def test_gymnasium_accepts_it():
    env = TextGame(gym.make("udom/Fight-v0"), retries=0)
    check_env(env, skip_render_check=True)
    assert gym.make(env.spec).reset(seed=3)[0] == env.reset(seed=3)[0]
    envs = gym.make_vec("udom/Fight-v0", 2, "sync", wrappers=[TextGame])
    envs.reset(seed=0)
    assert envs.step(("enter throne", "dance"))[4]["played"].tolist() == [7, -1]


def test_misuse_is_named():
    with pytest.raises(TypeError, match="wraps one udom environment"):
        TextGame(gym.make("CartPole-v1"))
    with pytest.raises(ValueError, match="choose from first"):
        game(show_rules=True)
    env = game()
    env.reset()
    with pytest.raises(ValueError, match="text of a reply"):
        env.step(0)


def test_an_async_vector_env_gives_each_game_its_own_prompt():
    def make():
        return TextGame(gym.make("udom/Fight-v0"))

    played = []
    for kind in (gym.vector.SyncVectorEnv, gym.vector.AsyncVectorEnv):
        envs = kind([make] * 2)
        played.append((envs.reset(seed=0)[0], envs.step(("enter throne", "nonsense"))[0]))
        envs.close()
    assert played[0] == played[1]
    assert len(set(played[1][1])) == 2
