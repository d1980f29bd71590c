import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog

from udom_env import load_rules
from udom_env.solver import matrices, solve

SAMPLE = Path(__file__).with_name("format-1.npz")
SMALL = ["party.morale=4", "party.size=2", "trips=2"]
CASES = {
    "one fight": ("one-fight", []),
    "loops": ("icehouse", [*SMALL, "retreat.to=corridor", "reward.kill=-1"]),
    "fog": ("icehouse", [*SMALL, "fog=true", "party.morale=2", "maneuver.max_rise=0"]),
    "every ending is bad": ("warlord", ["foes.warlord.hp=3", "wounds=8", "reward.step=-1"]),
    "many rolls a step": ("fen-road", ["journey.rations=1", "journey.tins=0", "goo.max_size=1"]),
}


def exported(udom, rules, assignments=()):
    ran = udom("export", rules, "--out", "mdp.npz", *(f"--set={it}" for it in assignments))
    assert ran.status == 0, ran.err
    return Path("mdp.npz")


def by_linear_programme(path):
    """The least values that no legal action improves on."""
    transitions, mdp = sparse.load_npz(path), np.load(path)
    states, actions = mdp["legal"].shape
    own = sparse.kron(sparse.eye_array(states), np.ones((actions, 1)), "csr")
    legal = mdp["legal"].ravel()
    bounds = [(0, 0) if state == mdp["end"] else (None, None) for state in range(states)]
    return linprog(
        np.ones(states), (transitions - own)[legal], -mdp["rewards"].ravel()[legal], bounds=bounds
    ).x


@pytest.mark.parametrize("case", CASES)
def test_another_solver_agrees(udom, case):
    path = exported(udom, *CASES[case])
    mdp, transitions = np.load(path), sparse.load_npz(path)
    values, rules = mdp["values"], load_rules(json.loads(mdp["rules"].item()))
    assert transitions.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert by_linear_programme(path) == pytest.approx(values, abs=1e-6)
    assert values[mdp["start"]] == pytest.approx(solve(rules).optimum)
    worth = mdp["rewards"] + (transitions @ values).reshape(mdp["legal"].shape)
    assert worth[np.arange(len(values)), mdp["policy"]] == pytest.approx(values, abs=1e-9)
    assert mdp["upper_bound"] == (case == "fog")


@pytest.mark.parametrize("case", ["loops", "fog"])
def test_play_follows_the_matrices(udom, case):
    path = exported(udom, *CASES[case])
    mdp, transitions = dict(np.load(path)), sparse.load_npz(path)
    numbers = {row.tobytes(): state for state, row in enumerate(mdp["observations"])}
    assert len(numbers) == len(mdp["values"])
    env = gym.make("udom/Delve-v0", rules=json.loads(mdp["rules"].item()))
    env.action_space.seed(0)
    for seed in range(30):
        observation, info = env.reset(seed=seed)
        state = numbers[observation.tobytes()]
        assert state == mdp["start"]
        while state != mdp["end"]:
            assert mdp["legal"][state].tolist() == info["action_mask"].tolist()
            action = env.action_space.sample(info["action_mask"])
            observation, _, over, _, info = env.step(action)
            row = state * len(mdp["action_names"]) + action
            state = mdp["end"] if over else numbers[observation.tobytes()]
            assert transitions[row, state] > 0


def test_a_file_of_format_1_is_laid_out_as_a_new_one(udom):
    old, new = (
        np.load(SAMPLE),
        np.load(exported(udom, "one-fight", ["party.morale=2", "reward.death=0"])),
    )
    assert old["udom_format"] == 1
    assert {key: old[key].shape for key in old} == {key: new[key].shape for key in old}
    assert by_linear_programme(SAMPLE) == pytest.approx(old["values"], abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["icehouse", "--max-states", 100], "the limit, which is 100"),
        (["uncharted"], "deals each game a hidden level"),
        (["unbounded_loop"], "unbounded"),
    ],
)
def test_what_cannot_be_exported(udom, arguments, cause):
    ran = udom("export", *arguments, "--out", "mdp.npz")
    assert (ran.status, cause in ran.err, list(Path().iterdir())) == (2, True, []), ran.err


def test_matrices_past_the_limit_are_refused(udom, monkeypatch):
    monkeypatch.setattr(matrices, "MAX_ENTRIES", 1_000)
    assert "over 1,000 entries" in udom("export", "one-fight", "--out", "mdp.npz").err


def test_a_file_is_replaced_only_by_force(udom):
    Path("mdp.npz").write_text("mine")
    assert udom("export", "one-fight", "--out", "mdp.npz").status == 2
    assert Path("mdp.npz").read_text() == "mine"
    assert udom("export", "one-fight", "--out", "mdp.npz", "--force").status == 0
