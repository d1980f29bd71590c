"""Ranks and options are judged by solving small games."""

import json
from pathlib import Path

import pytest

from tests.support.duels import luckless
from tests.support.presets import EXPLOITS
from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.probe import Effort, ProbeContext, probe
from udom_agents.lab.probe.detectors.trials import matchup_checks, progression_checks
from udom_agents.lab.probe.drafts import Draft
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_env import load_rules
from udom_env.dice.middie import parse_pool
from udom_env.games.udom.duel import trials
from udom_env.games.udom.hero.system import PLAIN_SKILLS
from udom_env.solver import solve

pytestmark = pytest.mark.usefixtures("hasty_planner")

TRAP, DOMINANT = EXPLOITS["rank_trap"], EXPLOITS["dominant_choice"]
STYLED = {"styles": {"fencing": {}, "smiting": {}}}
STYLED |= {"weapons.rapier.style": "fencing", "weapons.maul.style": "smiting"}
BUILT = {"builds.smith": {"weapon": "maul"}}


def rank_checks(progression):
    return list(progression_checks(progression, trials.LIMITS["rank_trap"], Effort(), set()))


def choice_check(sort, overrides=None):
    (matchup,) = [
        it for it in load_rules(DOMINANT, overrides).design.matchups if it.subject == sort
    ]
    (check,) = matchup_checks(matchup, trials.LIMITS["dominant_choice"], Effort(), set())
    return check


@pytest.mark.parametrize(
    ("overrides", "traps"),
    [
        ({"skills.use": "best"}, {(1, 2): "no better", (8, 9): "no better"}),
        ({}, {(1, 2): "worse", (8, 9): "no better"}),
        ({"middie.high_ranks": "special"}, {(1, 2): "worse"}),
        ({"skills.head_start": 2}, {(6, 7, 8, 9): "no better"}),
        # With a d2 to replace, rank 2 is a gain.
        ({"builds.recruit.attributes.strength": 2}, {(1,): "no better", (8, 9): "no better"}),
    ],
)
def test_the_ranks_that_are_traps_follow_from_the_rules(overrides, traps):
    (progression,) = load_rules(TRAP, overrides).design.progressions
    found = [check for check in rank_checks(progression) if check.status == "found"]
    assert [check.parts for check in found] == [{f"rank {n}" for n in run} for run in traps]
    for check, effect in zip(found, traps.values(), strict=True):
        assert f"can leave a character {effect}." in check.sentence


@pytest.mark.parametrize("skill", PLAIN_SKILLS)
def test_a_skills_trial_measures_the_chance_of_its_check(skill):
    kit = {"hero.tools": ["felt boots", "warming stone"], "middie.ties": "attacker"}
    spec, against = load_rules("warlord", kit).spec, parse_pool("d6 d8 3")
    hero = spec.pairing.hero
    table = rank_checks(trials.skill_ranks(spec, hero, skill, against))[0].table
    exact = [float(spec.chance(hero.at_rank(skill, n), skill, against)) for n in trials.RANKS]
    assert [row["Chance to pass"].value for row in table.rows.values()] == pytest.approx(exact)


def test_a_fight_to_the_finish_measures_the_hp_that_is_left():
    def share_left(overrides, effect=None):
        spec = luckless(overrides | {"fight.defend": 0}, effect).spec
        return solve(trials.to_the_finish(spec, spec.pairing.hero, "dummy")).optimum

    assert share_left({"foes.dummy.hp": 4}) == pytest.approx(0.7)
    assert share_left({"foes.dummy.hp": 11}) == pytest.approx(0)
    assert share_left({"foes.dummy.toughness": 0}, "menace") == pytest.approx(1)


@pytest.mark.parametrize(
    ("sort", "overrides", "best"),
    [("weapon", {}, "rapier"), ("style", STYLED, "fencing"), ("build", BUILT, "recruit")],
)
def test_an_option_that_is_best_against_every_foe_is_found(sort, overrides, best):
    check = choice_check(sort, overrides)
    assert (check.status, check.table.marked) == ("found", [best])
    for foe in ("wolf", "crab"):
        assert max(check.table.rows, key=lambda it: check.table.rows[it][foe].value) == best
    mended = choice_check(sort, overrides | {"weapons.rapier.damage": "d4"})
    assert (mended.status, mended.figure.value) == ("clear", 0.5)


def test_a_tie_against_one_foe_is_no_excuse_but_equals_dominate_nobody():
    armor_blind = {"weapons.maul.hit": 2}
    rows = choice_check("weapon", armor_blind).table.rows
    assert rows["maul"]["crab"] == rows["rapier"]["crab"]
    assert choice_check("weapon", armor_blind).status == "found"
    assert choice_check("weapon", armor_blind | {"weapons.maul.critical": 2}).status == "clear"


@pytest.mark.slow
def test_the_report_shows_the_match_up_table_with_names_as_text(udom):
    name = "<b>eel</b>"
    eel = f"foes={json.dumps({name: {'hp': 3}, 'wolf': {'hp': 6}})}"
    quick = ("--set", "forbid=[parley, run]", "--episodes", 100, "--tries", 0)
    assert udom("probe", DOMINANT, "--set", eel, *quick, "--out", "out").status == 0
    findings = json.loads(Path("out/probe.json").read_text())["findings"]
    (table,) = [it["table"] for it in findings if it["kind"] == "dominant_choice"]
    page = Path("out/report.html").read_text()
    assert name not in page
    assert '<th class="n">&lt;b&gt;eel&lt;/b&gt;</th>' in page
    assert all(f"{100 * row[name]['value']:.1f}%" in page for row in table.values())


def test_a_foe_too_large_to_solve_is_left_out_of_the_rules_and_of_their_edits():
    tactic = ["attack", "defend", "wait", "smash", "attack"]
    titan = {"hp": 200, "armor": "wall", "weapon": "maul", "tactic": tactic}
    rules = load_rules(DOMINANT, {"armors.wall.hp": 200, "foes.titan": titan})
    effort = Effort(episodes=100, planner_episodes=40, variant_states=100_000, tries=0)
    result = probe(rules, effort)
    assert any("each weapon against titan" in note for note in result.notes)
    assert "dominant_choice" in [finding.check.kind for finding in result.findings]
    # As in `udom balance`, which begins from a draft.
    with open_pool(Workers()) as pool:
        jobs = LazyJobs(ProbeContext(rules, effort, {}), pool)
        for own in (rules, load_rules(rules, {"reward.step": -0.01})):
            assert Draft((), own, result.best, [], is_sound=True).probe(jobs, own=())
