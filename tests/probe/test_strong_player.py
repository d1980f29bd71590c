"""The judge of games that do not solve, and the figures that it gives."""

import numpy as np
import pytest

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.simulate import simulate
from udom_agents.lab import play
from udom_agents.lab.play import Effort, StrongPlay
from udom_agents.lab.probe import probing
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detectors import detectors_of
from udom_agents.lab.probe.detectors.basic import Basics
from udom_agents.players.lookahead import expected_returns, safe_masks
from udom_agents.players.strong import StrongPlayer, carried_over
from udom_agents.training.strong import set_in_its_ways
from udom_env import View, load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.snapshots import states_of
from udom_env.solver import solve

QUICK = Effort(episodes=1_000, train_steps=400_000)


def fights(rules, morales):
    way = {"phase": "fighting", "room": "pit", "explored": ["ramp", "drain"]}
    positions = [way | {"morale": it} for it in morales]
    return View(rules, states_of(rules, [{"position": it} for it in positions]))


def test_looking_ahead_to_exact_values_gives_exact_action_values():
    rules = load_rules("icehouse")
    view, solution = fights(rules, range(1, 8)), solve(rules)
    found = np.where(view.masks, expected_returns(view, view.masks, solution.value), -np.inf)
    assert found == pytest.approx(solution.action_values(view))


def test_only_moves_that_cannot_be_ruinous_are_safe():
    rules = load_rules("icehouse", {"reward.death": -1e100})
    low, middle, high = (
        {name for name, is_safe in zip(rules.action_names, row, strict=True) if is_safe}
        for row in safe_masks(fights(rules, [3, 4, 7]))
    )
    assert (low, middle) == ({"retreat"}, {"retreat", "attack"})
    assert "focus" in high


def test_it_learns_and_goes_on_under_other_rules_without_risk():
    rules = load_rules("icehouse")
    careful = load_rules(rules, {"reward.death": -1e100})
    for own, lineage in ((rules, ()), (careful, (rules,))):
        strong, optimum = StrongPlay(own, QUICK, lineage), solve(own).optimum
        assert 0.75 * optimum < strong.value.value < 1.05 * optimum < strong.value.bounds[1] * 1.06
    assert not strong.sample.games.counters["deaths"].any()
    assert solve(rules).optimum < StrongPlay(rules, QUICK).ceiling <= 8


def test_a_player_that_still_dies_says_nothing_of_play_without_risk(monkeypatch):
    rules = load_rules("icehouse")
    context = ProbeContext(rules, QUICK, {}, StrongPlay(rules, QUICK))
    (detector,) = (it for it in detectors_of(rules) if it.kind == "risk_free")
    assert len(detector.checks(context)) == 1
    monkeypatch.setattr(StrongPlayer, "act", lambda self, view: last_legal(view))
    assert detector.checks(context) == []
    assert context.left_out == {"play without risking a death"}


def last_legal(view):
    return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)


def test_weights_carry_over_by_name():
    rules = load_rules("icehouse")
    trained, rooms = play._trained((rules,), QUICK.train_steps, 0), rules.to_dict()["rooms"]
    other = load_rules(rules, {"rooms": dict(reversed(rooms.items())), "trips": 2})
    before, after = (
        dict(
            zip(
                it.action_names,
                StrongPlayer(it, carried_over(trained, it)).preferences(
                    View(it, states_of(it, [{"position": {"explored": ["ramp"]}}]))
                )[0],
                strict=True,
            )
        )
        for it in (rules, other)
    )
    assert rules.action_names != other.action_names
    assert after == pytest.approx(before, abs=1e-4)


def test_a_player_who_does_better_when_restricted_learns_from_that(monkeypatch):
    rules = load_rules("icehouse")
    tied = ProbeContext(rules, QUICK, {}).restricted(rules.design.restrictions[2])
    earnings = {(rules,): 3.0, (rules, tied): 4.0, (rules, tied, rules): 5.0}
    monkeypatch.setattr(play, "_trained", lambda *_: None)
    monkeypatch.setattr(play, "StrongPlayer", lambda *_: None)
    monkeypatch.setattr(
        StrongPlay, "value", property(lambda it: Figure(earnings.get(it.lineage, 1)))
    )
    monkeypatch.setattr(probing, "check_basics", lambda context: Basics([], is_sound=True))
    with probing.open_pool(probing.Workers()) as pool:
        jobs = probing.LazyJobs(ProbeContext(rules, Effort(max_states=1), {}), pool)
        probing.learn_from_restrictions(jobs)
    assert jobs.context.best.value.value == 5


def test_weakness_widens_what_is_worked_out_from_an_estimate():
    whole, part = (Figure.mean_of(np.full(9, it)).widened(0, 0.1 * it) for it in (10.0, 5.0))
    assert part.share_of(whole).bounds == pytest.approx((0.45, 0.55))
    assert whole.minus(part).bounds == pytest.approx((4.5, 6))


def test_back_from_a_restriction_it_begins_as_it_played_there():
    rules, tied = load_rules("one-fight"), load_rules("one-fight", {"forbid": "maneuver"})
    trained = play._trained((rules,), QUICK.train_steps, 0)

    def maneuvers(trained):
        games = simulate(rules, StrongPlayer(rules, trained), game_seeds(0, 200))
        return games.counters["maneuvers"].sum()

    assert maneuvers(set_in_its_ways(trained, tied)) == 0 < maneuvers(trained)
