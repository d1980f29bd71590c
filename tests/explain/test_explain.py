"""The parts of an agent's gap add up, and say what it does wrong."""

import json
import runpy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from udom_agents.evaluation.simulate import simulate
from udom_agents.lab.explain import explain
from udom_agents.lab.explain.regrets import RegretAccumulator
from udom_agents.players import make_agent, register_agent
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve
from udom_env.solver.finite_horizon import FiniteHorizonEvaluation

AGENTS = '''
import numpy as np


class Stubborn:
    """Plays as `cautious` does, but below 4 Morale it will only stand, which is illegal."""

    def __init__(self, rules, seed):
        from udom_agents.players import make_agent

        self.guide, self.stand = make_agent("cautious", rules), rules.action_names.index("stand")

    def act(self, view):
        print("thinking")
        return np.where(view.feature("morale") < 4, self.stand, self.guide.act(view))


class Ditherer:
    """Opens a door and backs out, for ever."""

    def __init__(self, rules, seed):
        pass

    def act(self, view):
        return np.where(view.masks[:, 7], 7, 0)


class Moody:
    def __init__(self, rules, seed):
        self.generator = np.random.default_rng(seed)

    def act(self, view):
        return (view.masks * self.generator.random(view.masks.shape)).argmax(axis=1)
'''


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return f"{tmp_path}/mine.py:"


def total(explanation):
    return sum(part.loss.value for part in explanation.parts)


@pytest.mark.parametrize(
    ("preset", "agent"),
    [
        *(("icehouse", agent) for agent in ("random", "reckless", "cautious", "optimal")),
        ("farming", "random"),  # with loops
        ("dominant_choice", "random"),
        ("fail_farming-mended", "random"),
    ],
)
def test_the_parts_add_up_to_the_gap(preset, agent):
    rules = load_rules(preset)
    player = make_agent(agent, rules)
    value = policy_value(rules, getattr(player, "probabilities", player.act))
    explanation = explain(rules, agent)
    assert explanation.exact
    assert explanation.value.value == pytest.approx(value, abs=1e-8)
    assert total(explanation) == pytest.approx(solve(rules).optimum - value, abs=1e-8)
    assert bool(explanation.parts) == (agent != "optimal")


@settings(max_examples=6)
@given(st.integers(0, 2**16), st.integers(1, 8), st.sampled_from([0, -0.5]))
def test_they_add_up_for_any_policy_and_time_limit(seed, max_steps, penalty):
    rules = load_rules("lockdown", {"max_steps": max_steps, "reward.illegal": penalty})
    shape = len(rules.feature_names), len(rules.action_names)
    weights = np.random.default_rng(seed).normal(size=shape)

    def unmasked(view):
        odds = np.exp(view.observations @ weights)
        return odds / odds.sum(axis=1, keepdims=True)

    solution, course = solve(rules, cache=False), FiniteHorizonEvaluation(rules, unmasked)
    ledger = RegretAccumulator(solution, moments=1)
    for decisions in course.decisions():
        ledger.book(decisions.view, decisions.taken)
        ledger.book(decisions.view, decisions.cut_off, cut_off=True)
    assert course.cut_off > 0
    assert ledger.total().value == pytest.approx(solution.optimum - course.value)


@pytest.mark.parametrize(
    ("agent", "verdict"), [("threshold:6", "early"), ("reckless", "late"), ("optimal", "neither")]
)
def test_the_verdict_on_retreat(agent, verdict):
    assert explain(load_rules("icehouse"), agent).timing.verdict == verdict


def test_the_costliest_positions_are_real_and_priced_by_the_solver():
    rules = load_rules("icehouse")
    explanation, solution = explain(rules, "reckless", positions=1_000), solve(rules)
    losses = [moment.loss for moment in explanation.moments]
    assert losses == sorted(losses, reverse=True)
    assert sum(losses) == pytest.approx(explanation.gap.value)
    for moment in explanation.moments[:5]:
        values = solution.action_values({"position": moment.position})
        values = dict(zip(rules.action_names, values, strict=True))
        assert values[moment.slip.best] == pytest.approx(max(values.values()))
        assert moment.cost == pytest.approx(values[moment.slip.best] - values[moment.slip.taken])


@pytest.mark.parametrize("penalty", [0, -0.1])
def test_an_agent_that_takes_masked_actions_is_scored_as_it_really_plays(mine, penalty):
    rules = load_rules("icehouse", {"reward.illegal": penalty})
    exact = explain(rules, f"{mine}Stubborn", exact=True)
    assert total(exact) == pytest.approx(exact.gap.value)
    assert "illegal" in {part.slip.kind for part in exact.parts}
    agent = make_agent(f"{mine}Stubborn", rules)
    returns = simulate(rules, agent, game_seeds(0, 4_000)).returns
    assert abs(returns.mean() - exact.value.value) < 4 * returns.std() / np.sqrt(len(returns))
    assert exact.value.value == pytest.approx(policy_value(rules, agent.act))

    estimate = explain(rules, f"{mine}Stubborn", episodes=2_000)
    assert not estimate.exact
    assert total(estimate) == pytest.approx(estimate.gap.value)
    truth = {part.slip: part.loss.value for part in exact.parts}
    for part in estimate.parts[:3]:
        low, high = part.loss.interval
        assert abs(part.loss.value - truth[part.slip]) < high - low


@pytest.mark.parametrize("exact", [True, False])
def test_an_agent_that_loops_loses_all_that_was_to_be_had(mine, exact):
    endless = {"retreat.to": "corridor", "retreat.before_strike": True, "max_steps": 9}
    rules = load_rules("one-fight", endless)
    explanation = explain(rules, f"{mine}Ditherer", exact=exact, episodes=10)
    assert explanation.value.value == pytest.approx(0)
    assert explanation.parts[0].slip.kind == "cut_off"
    assert explanation.parts[0].times == pytest.approx(1)


def test_a_registered_agent_is_not_taken_to_go_by_the_state(mine, own_registries):
    register_agent("moody", runpy.run_path(mine.removesuffix(":"))["Moody"])
    assert not explain(load_rules("one-fight"), "moody", episodes=20).exact


def test_an_optimum_that_the_step_limit_rules_out_is_not_called_one(udom):
    out = udom("explain", "icehouse", "--set", "max_steps=10", "--agent", "cautious").out
    assert "With no step limit best play would earn 6.88" in " ".join(out.split())
    assert "optimum" not in out


def test_an_agent_that_reaches_too_many_states_gets_a_marked_estimate(udom):
    ran = udom("explain", "icehouse", "--agent", "random", "--max-states", 3_000, "--episodes", 50)
    assert "too many states" in ran.err
    assert "Estimated from 50 games" in " ".join(ran.out.split())


def test_the_command_gives_words_and_json(udom, mine):
    arguments = "explain", "icehouse", "--agent", f"{mine}Stubborn", "--exact"
    assert "stand (illegal)" in udom(*arguments).out
    data = json.loads(udom(*arguments, "--positions", 2, "--json").out)
    assert sum(it["loss"]["value"] for it in data["parts"]) == pytest.approx(data["gap"]["value"])
    assert (data["format"], data["exact"], len(data["positions"])) == (1, True, 2)
    assert "It retreats too early" in udom("explain", "icehouse", "--agent", "cautious").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["uncharted", "--agent", "random"], "measured against best play, but uncharted deals"),
        (["unbounded_loop", "--agent", "random"], "pays for ever"),
        (["icehouse", "--agent", "explorer", "--exact"], "has a memory"),
        (["icehouse", "--agent", "mine.py:Moody", "--exact"], "two answers for one state"),
        (["icehouse", "--agent", "cautios"], "did you mean 'cautious'"),
    ],
)
def test_what_cannot_be_explained_is_refused(udom, mine, arguments, message):
    ran = udom("explain", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
