"""`fog: true` in a Delve file."""

import json

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fog.twins import play_alike
from tests.players.test_scripts import choice
from tests.solver.dungeons import tree
from tests.support.play import play
from tests.support.strategies import extended_files, rule_files
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import simulate
from udom_agents.players import AgentError, make_agent, planner
from udom_agents.players.scripted import every_script
from udom_env import RulesError, View, load_rules
from udom_env.core.registry import GAMES
from udom_env.render.moment import moment_of
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.snapshots import states_of
from udom_env.solver import policy_value, solve

FOG = {"fog": True, "rout.drop_gold": True}
VAULT = load_rules("sunken-vault", FOG)
KEEP = load_rules("thawing-keep", FOG)
DEEP = {VAULT: ("cistern", "ossuary", "vault"), KEEP: ("crypt", "gallery", "vault", "throne")}


@st.composite
def twins(draw):
    """A preset, and a copy with other contents in its deep rooms and other doors between them."""
    rules = draw(st.sampled_from(list(DEEP)))
    file, deep = rules.to_dict(), DEEP[rules]
    hazards = st.none() | st.fixed_dictionaries({"harm": st.integers(0, 9)})
    for name in deep:
        file["rooms"][name] |= {
            "treasure": draw(st.integers(0, 50)),
            "monster": draw(st.none() | st.sampled_from(list(file["monsters"]))),
            "trap": draw(hazards),
            "obstacle": draw(hazards),
            "encounters": {"chance": draw(st.sampled_from([0, 1]))},
            "feat": False,
            "goal": draw(st.booleans()),
        }
        file["rooms"][name]["doors"] += draw(st.lists(st.sampled_from(deep), max_size=2))
    file["rooms"][deep[-1]]["gives"] = draw(st.sampled_from([[], ["spare key"]]))
    twin = load_rules(file)
    twin.name = rules.name
    return rules, twin, deep


@settings(max_examples=6)
@given(twins(), st.integers(0, 10**6))
def test_files_that_differ_in_unseen_rooms_look_the_same(pair, seed):
    *files, deep = pair
    envs = [gym.make("udom/Delve-v0", rules=it, render_mode="ansi").unwrapped for it in files]
    assert envs[0].observation_space == envs[1].observation_space
    assert (envs[0].feature_names, envs[0].action_names) == (
        envs[1].feature_names,
        envs[1].action_names,
    )

    def is_blind(env):
        return not set(deep) & set(env.get_state()["position"]["seen"])

    assert play_alike(envs, [env.reset(seed=seed) for env in envs], is_blind, seed)


def test_the_monster_in_an_unseen_room_does_not_show_in_a_divisor():
    grim = load_rules(KEEP, {"monsters.thawed baron": {"power": 9, "toughness": 30}})
    assert grim.features == KEEP.features


def test_a_room_is_seen_on_entry_and_stays_seen():
    env = gym.make("udom/Delve-v0", rules=KEEP, overrides={"encounters.chance": 0}).unwrapped
    env.reset(seed=0)
    for move in ("enter gate", "enter hall", "enter chapel", "retreat"):
        observation, *_ = env.step(env.action_names.index(move))
    position = env.get_state()["position"]
    assert (position["seen"], position["explored"]) == (["gate", "hall", "chapel"], [])
    marks = [name for name, x in zip(env.feature_names, observation, strict=True) if x]
    assert [it for it in marks if "seen" in it] == ["seen: gate", "seen: hall", "seen: chapel"]
    assert (env.set_state(env.get_state())[0] == observation).all()


def test_the_game_does_not_end_to_say_that_the_rest_is_empty():
    rooms = {"porch": {"entrance": True, "treasure": 1, "doors": ["loft"]}, "loft": {}}
    for fog in (False, True):
        env = gym.make("udom/Delve-v0", rules={"game": "delve", "fog": fog, "rooms": rooms})
        env.reset(seed=0)
        assert env.step(env.unwrapped.action_names.index("enter porch"))[2] != fog


def test_without_fog_nothing_is_seen():
    rules = load_rules("sunken-vault")
    with pytest.raises(RulesError, match="position: seen: needs rules with 'fog: true'"):
        states_of(rules, [{"position": {"seen": ["hall"]}}])


def test_the_optimum_is_that_of_the_key_known_and_no_script_reaches_it():
    known, foggy = (solve(load_rules("sunken-vault", {"fog": fog})) for fog in (False, True))
    assert (foggy.optimum, foggy.states) == (pytest.approx(known.optimum), known.states)
    rules = foggy.rules
    script = make_agent("cautious", rules)
    exact, games = policy_value(rules, script.act), Sample(rules, script, game_seeds(0, 4_000))
    assert 0 < games.value.bounds[0] < exact < games.value.bounds[1] < foggy.optimum


@pytest.mark.parametrize("name", ["reckless", "cautious", "threshold", "planner:3"])
@pytest.mark.slow
def test_no_agent_reads_an_unseen_room(name, monkeypatch):
    monkeypatch.setattr(planner, "_TUNING_STEPS", 200_000)
    hoard = {"rooms.cellar.treasure": 90, "rooms.stair.monster": "thawed baron"}
    hoard |= {"rooms.throne.doors": ["cellar"], "rooms.vault.obstacle.harm": 12}
    positions = [{"explored": ["gate"]}, {"explored": ["gate", "hall"], "cleared": ["hall"]}]
    answers = []
    for rules in (KEEP, load_rules(KEEP, hoard)):
        snapshots = [{"position": it | {"morale": m}} for it in positions for m in (2, 5, 12)]
        view, agent = View(rules, states_of(rules, snapshots)), make_agent(name, rules)
        answers.append([agent.act(view).tolist()])
        if hasattr(agent, "action_values"):
            answers[-1].append(agent.action_values(view.select(np.array([2, 5]))).tolist())
    assert answers[0] == answers[1]


def test_the_planner_goes_for_a_hoard_that_it_has_seen_and_leaves_the_rules_alone(monkeypatch):
    monkeypatch.setattr(planner, "_TUNING_STEPS", 200_000)
    rules = load_rules(KEEP, {"rooms.cellar.treasure": 90, "trips": 1, "rout.drop_gold": False})
    before = rules.tables.rules.tobytes()
    assert (
        choice("planner:30", rules, explored=["gate"], seen=["cellar"], morale=3) == "enter cellar"
    )
    assert rules.tables.rules.tobytes() == before


@pytest.mark.parametrize(
    "preset",
    [
        # House rules under fog are compiled apart.
        pytest.param(name, marks=pytest.mark.slow) if load_rules(name).spec.has_house else name
        for name in GAMES["delve"].presets
    ],
)
def test_every_preset_under_fog_can_be_drawn(preset):
    env = gym.make("udom/Delve-v0", rules=preset, overrides={"fog": True}).unwrapped
    env.reset(seed=0)
    for seed in range(20):
        play(env, 1, seed)
        moment = moment_of(env._batch)
        assert set(moment.board.marks) <= set(range(len(moment.known)))


@settings(max_examples=20)
@given(rule_files() | extended_files())
def test_blind_scripts_are_legal_and_finish(file):
    rules = load_rules(file, {"fog": True, "trips": 3, "retreat.to": "outside", "max_steps": 9_999})
    for agent in every_script(rules).values():
        games = simulate(rules, agent, game_seeds(0, 20))
        assert not games.counters["illegal_actions"].any()
        assert not games.truncated.any()


@pytest.mark.parametrize(
    "file",
    ["thawing-keep", tree(40), pytest.param(tree(70), marks=pytest.mark.slow)],
    ids=["keep", "tree", "a tree that is compiled apart, as wide"],
)
def test_blind_scripts_find_every_pouch_where_nothing_hurts(file):
    rules = load_rules(file, {"fog": True, "milton_die": [0], "max_steps": 2_000})
    for name in ("reckless", "cautious", "threshold"):
        returns = simulate(rules, make_agent(name, rules), game_seeds(0, 5)).returns
        assert (returns == sum(room.treasure for room in rules.spec.rooms.values())).all()


def test_blind_scripts_search_and_breach():
    harmless = {"milton_die": [0], "trips": "unlimited"}
    rules = load_rules(VAULT, harmless | {"rooms.den.doors": []})  # the key is past a secret door
    counters = simulate(rules, make_agent("cautious", rules), game_seeds(0, 50)).counters
    assert counters["new_trips"].any()
    assert (counters["pouches"] == 14).all()


def test_the_explorer_whose_guide_knows_the_key_is_refused():
    with pytest.raises(AgentError, match="under fog"):
        make_agent("explorer", load_rules("icehouse", {"fog": True}))


@pytest.mark.parametrize(
    "command",
    [
        ["solve"],
        ["evaluate", "--episodes", 10],
        ["compare"],
        ["sweep", "--vary", "trips=1,2", "--jobs", 1, "--episodes", 100],
        ["probe", "--episodes", 100, "--tries", 2],
    ],
)
def test_the_optimum_is_labelled_wherever_it_is_shown(udom, command, monkeypatch):
    monkeypatch.setattr(planner, "_TUNING_STEPS", 200_000)
    monkeypatch.setattr(planner, "DEFAULT_EFFORT", 1)
    ran = udom(command[0], "one-fight", "--set", "fog=true", *command[1:])
    assert "an upper bound, with the key known" in " ".join(ran.out.split())
    if command[0] in ("solve", "evaluate"):
        as_json = [command[0], "one-fight", "--json", *command[1:]]
        assert json.loads(udom(*as_json, "--set", "fog=true").out)["upper_bound"] is True
        assert "upper_bound" not in json.loads(udom(*as_json).out)


def test_play_shows_no_unseen_room_and_labels_its_hints(udom, monkeypatch):
    typed = iter(["enter landing", "map", "hint", "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    out = udom("play", "sunken-vault", "--set", "fog=true", "--seed", 1).out
    assert all(it in out for it in ("landing", "hall", "armory", "unseen", "an upper bound"))
    assert not any(it in out for it in ("treasure", "ogre", "nave", "cistern", "brass"))


def test_an_unseen_shrine_does_not_show_to_a_party_with_members():
    bare = load_rules(KEEP, {"party.members": {"Ash": {}}})
    holy = load_rules(bare, {"rooms.vault.effects": {"restore": 3}})
    assert (holy.features, holy.counter_names) == (bare.features, bare.counter_names)
