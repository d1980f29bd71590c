"""The detectors that know no game, on cases that were not planted for them."""

import json

import numpy as np
import pytest

from tests.probe.support import EFFORT, finding_of, found
from udom_agents.lab.jobs import pack_agent
from udom_agents.lab.play import Effort, SolvedPlay
from udom_agents.lab.probe import Check, Detector, Limit, probe
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detectors.cycles import CYCLE
from udom_agents.lab.probe.examination import examine
from udom_env import load_rules
from udom_env.solver import solve

pytestmark = pytest.mark.usefixtures("hasty_planner")

STALLS = """
import numpy as np

class Agent:
    def __init__(self, rules, seed):
        self.order = [rules.action_names.index(it) for it in ("enter porch", "retreat")]

    def act(self, view):
        return np.where(view.masks[:, self.order[0]], *self.order)
"""


def test_a_dominant_ability_is_named_as_its_own_cause():
    study, (check,) = found("dominant_tactic", "dominant_tactic", tries=2)
    without = solve(load_rules(study.rules, {"hero.abilities": []})).optimum
    assert check.figure.value == pytest.approx(1 - without / study.best.value.value)
    assert finding_of(study, "dominant_tactic").causes[0].edit.target == "shield bash"


@pytest.mark.parametrize(
    ("rules", "overrides"),
    [
        ("one-fight", {"forbid": "maneuver", "party.morale": 20}),
        ("one-fight", {"retreat.before_strike": True}),
        ("icehouse", {"retreat.before_strike": True}),
        ("dominant_tactic-mended", {"hero.abilities": [], "foes.golem.hp": 3}),
    ],
)
def test_a_move_that_the_game_needs_is_not_dominant(rules, overrides):
    assert found("dominant_tactic", rules, overrides)[1] == []


def test_an_item_that_carries_the_game_is_found_and_priced():
    rod = {"items.rod": {"wound": 9}, "party.items": "rod", "party.morale": 5, "trips": 1}
    _, (check,) = found("dominant_tactic", "lockdown-mended", rod)
    assert (check.subject, check.figure.value) == ("rod", pytest.approx(1, abs=0.02))


def test_an_item_behind_another_finding_is_named_as_its_cause():
    bell = {"items.bell": {"weaken": 2, "charges": 2}, "party.items": "bell", "check.target": 13}
    study, _ = found("lockdown", "lockdown", bell, tries=4)
    assert "bell" in [it.edit.target for it in finding_of(study, "lockdown").causes]


def test_a_paying_cycle_shows_its_moves_and_its_share():
    _, (check,) = found("cycle", "unbounded_loop", {"trips": 6})
    assert "repeats “enter porch”, “enter nave”," in check.sentence
    assert "“attack”, “retreat” or the like" in check.sentence
    assert check.subject == "for pay"


def test_backing_out_of_a_threat_for_free_is_a_cycle_but_a_run_of_misses_is_not():
    assert [it.subject for it in found("cycle", "reroll")[1]] == ["for safety"]
    assert found("cycle", "warlord")[1] == []


def test_an_agents_cycle_is_seen_after_it_has_stopped_paying(tmp_path):
    (path := tmp_path / "stalls.py").write_text(STALLS)
    rules = load_rules("unbounded_loop", {"trips": 8, "exit.restock": False})
    context = ProbeContext(rules, EFFORT, {}).playing(pack_agent(f"{path}:Agent"))
    statuses = {it.subject: it.status for it in CYCLE.checks(context)}
    assert (statuses["for pay"], statuses["out of habit"]) == ("clear", "found")


def test_tries_at_a_trick_are_counted_where_the_rules_foil_it(tmp_path):
    (path := tmp_path / "tries.py").write_text(
        STALLS.replace('"enter porch", "retreat"', '"enter cave", "force"')
    )
    context = ProbeContext(load_rules("lockdown-mended", {"trips": 1}), EFFORT, {})
    traits = examine(context, pack_agent(f"{path}:Agent")).traits
    (lockdown,) = (it for it in traits if it.kind == "lockdown")
    assert (lockdown.status, lockdown.best_status) == ("found", "clear")


def test_a_death_that_pays_is_harm_that_pays():
    _, (check,) = found("harm_pays", "too_easy-mended", {"reward.death": 30})
    assert check.subject == "a death"


@pytest.mark.slow
def test_a_failure_that_teaches_is_harm_that_pays():
    assert found("harm_pays", "fail_farming")[1][0].subject == "a failed check"


def test_a_fight_that_is_mostly_lost_is_too_deadly():
    _, (check,) = found("too_deadly", "too_easy-mended", {"party.morale": 2, "reward.death": 0})
    assert check.status == "found"


def test_the_cost_of_another_opening_is_the_gap_in_action_values():
    study, (check,) = found("fixed_opening", "fixed_opening")
    west = solve(load_rules(study.rules, {"rooms.east wing.treasure": 0})).optimum
    assert check.subject == "enter east wing"
    assert 0.25 < check.figure.value <= 1 - west / study.best.value.value + 1e-9


def test_all_that_is_skipped_is_one_finding_with_a_table():
    extra = {
        "rooms.cave": {"doors": "trail", "monster": "white bear"},
        "rooms.den.items": "ember wand",
    }
    _, (check,) = found(
        "skipped_content", "skipped_content", extra | {"monsters.white bear.toughness": 9}
    )
    assert set(check.table.rows) == {"den", "cave", "use ember wand"}


def test_a_ban_gives_the_optimum_of_the_rules_that_forbid_the_same():
    rules = load_rules("one-fight")
    maneuvers = np.isin(rules.action_names, ["force", "focus", "flow"])
    banned = solve(rules, ban=lambda view: maneuvers)
    assert banned.optimum == pytest.approx(solve(load_rules(rules, {"forbid": "maneuver"})).optimum)
    play = SolvedPlay(banned, EFFORT)
    assert not play.sample.games.counters["maneuvers"].any()
    with pytest.raises(ValueError, match="booleans of shape"):
        solve(rules, ban=lambda view: [1, 2])


def test_a_users_detector_restricts_play_by_the_state_and_gets_a_cause():
    def last_stands(context, limit):
        attack = np.array(context.rules.action_names) != "retreat"
        loss = context.loss(
            context.best_without(lambda view: np.outer(view.feature("morale") < 6, attack))
        )
        yield Check(loss, limit, "Last stands matter.", hints=("morale",))

    own = Detector(
        "last_stand", "Last stand", Limit(">", 0.2, "Cost", "it costs {}", True), last_stands
    )
    result = probe(
        "too_easy-mended", Effort(episodes=200, planner_episodes=40, tries=16), detectors=[own]
    )
    (finding,) = (it for it in result.findings if "last_stand" in [c.kind for c in it.checks])
    assert finding.causes
    assert finding.check.story.lines


def test_findings_with_one_cause_are_merged(udom):
    data = json.loads(udom("probe", "farming", "--episodes", 300, "--tries", 12, "--json").out)
    kinds = {it["kind"]: it for it in data["findings"]}
    assert kinds["cycle"]["causes"] == kinds["farming"]["causes"] != []
    assert "retreat.to" in [it["target"] for it in kinds["cycle"]["causes"]]
    worths = [it["worth"] for it in data["findings"]]
    assert worths == sorted(worths, reverse=True)


@pytest.mark.slow
def test_the_fix_for_lockdown_leaves_no_findings(udom):
    (finding,) = json.loads(udom("probe", "icehouse", "--episodes", 500, "--json").out)["findings"]
    flags = [word for it in finding["fix"]["set"] for word in ("--set", it)]
    assert udom("probe", "icehouse", *flags, "--episodes", 500).out.count("No faults found.") == 1
