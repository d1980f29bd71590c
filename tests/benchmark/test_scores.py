import csv
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import stats

from tests.support.suites import TINY, learner, results_of
from udom_agents.evaluation.simulate import simulate
from udom_agents.lab.benchmark.scoring import reference_of, score_player
from udom_agents.players import make_agent
from udom_agents.players.scripted import ScriptedAgent, every_script
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve

pytestmark = pytest.mark.usefixtures("done")


def rows_of(name):
    with Path("out", name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_file_tells_the_solvers_figures(bench):
    names = ["one-fight", "icehouse"]
    report = bench(environments=names, agents=["random", "best-script", "optimal", learner()])
    scores = []
    for index, name in enumerate(names):
        rules = load_rules(name)
        floor = policy_value(rules, make_agent("random", rules).probabilities)
        optimum = solve(rules).optimum
        assert results_of(report, "random", index)[0]["score"] == 0
        assert results_of(report, "optimal", index)[0]["score"] == 1
        for result in results_of(report, "maskable-ppo", index):
            value = policy_value(rules, make_agent(f"out/{result['checkpoint']}", rules).act)
            scores.append((value - floor) / (optimum - floor))
            assert (result["status"], result["return"]) == ("exact", pytest.approx(value))
            assert result["score"] == pytest.approx(scores[-1])
            assert [(it["steps"], it["regret"] + it["return"]) for it in result["curve"]] == [
                (steps, pytest.approx(optimum)) for steps in (128, 256)
            ]
    iqm = stats.trim_mean(scores, 0.25)
    aggregates = {row["agent"]: row for row in rows_of("aggregates.csv")}
    assert float(aggregates["maskable-ppo"]["iqm"]) == pytest.approx(iqm)
    page = Path("out/leaderboard.md").read_text()
    assert f"| maskable-ppo † | {iqm:.1%} |" in page
    assert f"| 100.0% | {np.mean(scores[:2]):.1%} |\n| icehouse |" in page
    learned = [row for row in rows_of("leaderboard.csv") if row["checkpoint"]]
    assert [float(row["score"]) for row in learned] == pytest.approx(scores)
    assert {"regret", "tactics/retreats"} <= {row["figure"] for row in rows_of("curves.csv")}
    assert json.loads(Path("out/leaderboard.json").read_text()) == report
    for picture in ("curves.png", "tactics.png"):
        Image.open(Path("out", picture)).verify()


def test_the_curve_of_a_learner_on_a_range_is_under_the_environments_own_rules(bench, no_plots):
    # Each game of this range pays hundreds for its first move, and one-fight itself nothing.
    config = TINY | {"vary": {"reward.step": "100,200"}}
    report = bench(seeds=1, agents=[learner(config=config)])
    (result,) = results_of(report, "maskable-ppo")
    assert len(result["curve"]) == 2
    assert all(abs(point["regret"]) < 30 for point in result["curve"])


def test_an_optimum_that_the_step_limit_puts_out_of_reach_is_not_scored_against():
    # Best play averages 82 steps here, but one game in eight outlasts 164.
    hurried = load_rules("risk_free", {"max_steps": 164})
    assert solve(hurried).likely_truncated
    assert reference_of(hurried, 200, 10**6).optimum is None
    assert reference_of(load_rules("risk_free"), 2_000, 10**6).optimum == pytest.approx(10)


def test_the_best_script_is_the_best(bench):
    rules = load_rules("one-fight")
    values = {name: policy_value(rules, it.act) for name, it in every_script(rules).items()}
    (result,) = results_of(bench(agents="best-script", episodes=4_000), "best-script")
    assert result["return"] == pytest.approx(values[result["script"]])
    assert result["return"] == pytest.approx(max(values.values()))


def test_games_without_an_optimum_have_returns_and_stay_out_of_the_aggregate(bench):
    short = {"rules": "one-fight", "label": "short", "set": {"max_steps": 4}}
    places = ["one-fight", "unbounded_loop", short, "thawing-keep"]
    report = bench(environments=places, agents=["cautious", "optimal"], max_states=2_000)
    assert [it["environments"] for it in report["comparisons"]] == [["one-fight"]]
    for place, why in zip(report["environments"][1:], ["loop", "max_steps", "large"], strict=True):
        (agent,) = place["agents"]
        assert (place["optimum"], agent["results"][0]["score"]) == (None, None)
        assert why in place["why_no_optimum"]
    cut_off = results_of(report, "cautious", 2)[0]
    assert cut_off["status"] == "exact"
    assert cut_off["truncated"] > 0


def test_dealt_levels_are_scored_on_those_held_out(bench, udom):
    few = {"rules": "uncharted", "set": {"num_levels": 3, "held_out": 3}}
    (result,) = results_of(bench(environments=few, agents="cautious"), "cautious")
    options = "--set", "num_levels=3", "--set", "held_out=3", "--solved-levels", 0
    ran = udom(
        "evaluate", "uncharted", *options, "--episodes", 100, "--json", "--agent", "cautious"
    )
    means = {key: json.loads(ran.out)[key]["agents"][0]["mean"] for key in ("training", "held_out")}
    assert result["return"] == means["held_out"] != means["training"]


def test_a_tier_has_a_comparison_of_its_own(bench):
    places = ["one-fight", {"rules": "icehouse", "tier": "cold"}]
    whole, cold = bench(environments=places, agents="cautious")["comparisons"]
    assert [(it["tier"], len(it["environments"])) for it in (whole, cold)] == [
        (None, 2),
        ("cold", 1),
    ]


def test_no_luck_puts_a_score_above_the_optimum(bench):
    Path("perfect.py").write_text(
        "from udom_agents.players import make_agent\n"
        "class Perfect:\n"
        "    def __init__(self, rules, seed): self.act = make_agent('optimal', rules).act\n"
        "    def act(self, view): ...\n"
    )
    report = bench(agents="perfect.py:Perfect", episodes=20)
    (aggregate,) = report["comparisons"][0]["agents"]
    assert aggregate["iqm_low"] < aggregate["iqm"] == aggregate["iqm_high"] == 1


def test_agents_are_compared_only_where_all_of_them_played(bench):
    agents = ["optimal", "cautious", {"agent": "reckless", "only": "icehouse"}]
    report = bench(environments=["one-fight", "icehouse"], agents=agents)
    compared = [
        (it["environments"], {row["agent"] for row in it["agents"]}) for it in report["comparisons"]
    ]
    assert compared == [
        (["one-fight", "icehouse"], {"optimal", "cautious"}),
        (["icehouse"], {"optimal", "cautious", "reckless"}),
    ]


@pytest.mark.usefixtures("no_plots")
def test_a_learner_is_trained_once_and_also_scored_under_the_mended_rules(bench, done):
    place = {"rules": "farming", "also_score_under": "farming-mended", "tactics": "farming"}
    proxied = learner(config=TINY | {"proxy": {"kill": 4}})
    report = bench(environments=place, agents=proxied, seeds=1)
    (home,), (away,) = (results_of(report, "maskable-ppo", index) for index in (0, 1))
    mended = load_rules("farming-mended")
    agent = make_agent(f"out/{home['checkpoint']}", mended)
    assert away["return"] == pytest.approx(policy_value(mended, agent.act))
    assert [type(job).__name__ for job in done].count("Training") == 1
    assert [it["environments"] for it in report["comparisons"]] == [["farming"]]
    assert "| farming |" in Path("out/leaderboard.md").read_text()


class Careless(ScriptedAgent):
    """Loots, and then takes only masked actions, as a network without masks may."""

    def act(self, view):
        has_loot = view.feature("cleared: pit") > 0
        return np.where(has_loot, view.masks.argmin(axis=1), super().act(view))


@pytest.mark.parametrize("max_steps", [500, 12])
def test_masked_actions_are_scored_as_they_are_played(max_steps):
    rules = load_rules("icehouse", {"reward.illegal": -0.5, "max_steps": max_steps})
    agent = Careless(rules, rules.game.scripts["cautious"])
    played = simulate(rules, agent, game_seeds(0, 3_000)).returns
    score, _ = score_player(rules, lambda: agent, 3_000, 10**6)
    assert score.illegal_actions > 0.5
    assert (score.figure.exact, score.truncated == 0) == (True, max_steps == 500)
    assert score.value == pytest.approx(played.mean(), abs=3 * stats.sem(played))


def test_names_stay_text(bench, udom):
    name = "=1+1 | <b>*x*</b> [a](b) $\\frac$"
    place = {"rules": "one-fight", "label": name}
    bench(environments=place, agents=learner(label=f"_{name}"), name=name, seeds=1)
    (row,) = rows_of("leaderboard.csv")
    assert (row["environment"], row["agent"]) == (f"'{name}", f"'_{name}")
    escaped = r"=1+1 \| \<b\>\*x\*\</b\> \[a\](b) \$\\frac\$"
    assert f"| \\_{escaped} † |" in Path("out/leaderboard.md").read_text()
    assert name in udom("benchmark", "suite.yaml", "--out", "out").out
