"""The probe's ranking of the choices of party creation."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.mutants.files import CELLAR
from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_agents.lab.probe.rankings import answer_ranking
from udom_env import load_rules
from udom_env.solver import solve
from udom_env.solver.policy import Chain

# One ogre, whose three blows cost exactly 6 Morale unless a trick helps.
DEN = CELLAR | {
    "party": {"morale": 6, "members": {"<Ann>": {}}, "mutations": ["feelers"]},
    "trips": 1,
    "forbid": ["maneuver"],
    "rooms": {"den": {"entrance": True, "monster": "ogre", "treasure": 3}},
}


def ranking_of(changes):
    study = ProbeContext(load_rules(DEN, changes), Effort(), {})
    with open_pool(Workers()) as pool:
        return answer_ranking(LazyJobs(study, pool), *study.design.rankings)()


def test_mutations_are_ranked_by_what_each_adds():
    answer = ranking_of({})
    gains = {name: gain.value for name, gain in answer.choices[0].gains.items()}
    assert list(gains.values()) == sorted(gains.values(), reverse=True)
    helpful = {"carapace", "scorpion tail", "gorgon eye", "furnace gut"}
    assert gains == {name: pytest.approx(4 * (name in helpful)) for name in gains}
    assert len(gains) >= 8
    assert answer.answer.startswith("Yes.")


def test_the_answer_is_no_where_a_trait_matters_more():
    """A clash leaves too little Morale for the ogre; without one, no mutation is needed."""
    members = {"Ann": {}, "Bo": {"positive": "patient"}}
    answer = ranking_of({"party.morale": 7, "party.members": members})
    assert answer.answer.startswith("No.")
    widest = answer.choices[1]
    assert (widest.choice.subject, widest.spread.value) == ("Ann's negative trait", 4)
    assert widest.choice.notes["rash"] == "Focus -1, clashes with Bo"


def test_an_option_that_makes_the_rules_invalid_is_left_out():
    members = {"Ann": {}, "Bo": {"positive": "patient"}}
    answer = ranking_of({"party.members": members, "traits.clash_cost": 6})
    gains = {it.choice.subject: it.gains for it in answer.choices}["Ann's negative trait"]
    assert set(gains) == {"timid", "stubborn", "vain"}


@pytest.mark.parametrize("rules", ["icehouse", "sunken-vault"])
def test_a_dungeon_without_mutants_ranks_nothing(rules):
    assert not load_rules(rules).design.rankings


@pytest.mark.slow  # a whole probe compiles the planner for mutants
def test_the_ranking_is_in_the_terminal_the_page_and_the_json(udom):
    Path("den.yaml").write_text(json.dumps(DEN | {"party": DEN["party"] | {"morale": 7}}))
    ran = udom("probe", "den.yaml", "--episodes", 100, "--out", "report", "--tries", 0)
    assert "What each option adds:" in ran.out
    page = Path("report/report.html").read_text("utf-8")
    assert "&lt;Ann&gt;" in page
    assert "<Ann>" not in page
    data = json.loads(Path("report/probe.json").read_text("utf-8"))
    question = data["questions"]["party_creation"]
    assert question["answer"].startswith("It is a tie.")
    assert question["choices"][0]["adds"]["carapace"]["value"] == 0


@pytest.mark.slow
def test_best_play_in_the_preset_takes_every_kind_of_action():
    solution = solve("glass-chapel")
    names, times = solution.rules.action_names, np.zeros(len(solution.rules.action_names))
    for weights, transitions in Chain(solution.rules, solution.best_action).transitions():
        chosen = transitions.action >= 0
        np.add.at(times, transitions.action[chosen], weights[chosen])
    # Nothing is faced before it strikes, and on the last trip a retreat is as good as retiring.
    assert {name for name, it in zip(names, times, strict=True) if it < 0.1} == {"stand", "retire"}
