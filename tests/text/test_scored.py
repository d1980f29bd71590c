"""Games in text with their regrets, the exploits as tasks, and the class for TRL."""

import inspect
import re

import numpy as np
import pytest
from scipy import stats

from tests.support.models import brawler, preferring
from udom_env import UdomError, load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve
from udom_env.text import EXPLOIT_TASKS, ScoredGame
from udom_env.text.scored import games_of, solution_of
from udom_env.text.trl import GameEnvironment, game_rows

FIGHT = load_rules("one-fight")


def played(rules, seed, model, **options):
    game = ScoredGame(rules, seed, **options)
    while not game.over:
        game.play(model(game) if model is best else model(game.prompt))
    return game


def best(game):
    return f"Move: {solution_of(game.rules).best_action(game._batch.view())[0]}"


def brawling(view):
    return np.where(view.masks[:, 2], 2, (view.masks * np.arange(view.masks.shape[1])).argmax(1))


def test_regrets_add_up_to_the_gap_with_less_luck_than_outcomes():
    results = [played(FIGHT, seed, brawler).result() for seed in range(60)]
    gap = solve(FIGHT).optimum - policy_value(FIGHT, brawling)
    regrets, outcomes = ([getattr(it, key) for it in results] for key in ("regret", "outcome"))
    assert np.mean(regrets) == pytest.approx(gap, abs=3 * stats.sem(regrets))
    assert np.var(regrets) < np.var(outcomes)


def test_a_turn_has_the_regret_of_its_move_and_a_refused_reply_has_none():
    game = ScoredGame(FIGHT, 0)
    for reply in ("Hmm.", "Move: retire"):
        game.play(reply)
    assert [(it.verdict, it.move, it.regret) for it in game.turns] == [
        ("unreadable", None, 0),
        ("legal", "retire", pytest.approx(solve(FIGHT).optimum)),
    ]
    assert game.result()[:5] == (0, game.turns[1].regret, solve(FIGHT).optimum, 0, False)
    with pytest.raises(UdomError, match="over"):
        game.play("Move: attack")


@pytest.mark.parametrize("limit", [{"max_turns": 2}, {}])
def test_a_game_that_is_cut_short_is_charged_what_it_left(limit):
    rules = FIGHT if limit else load_rules(FIGHT, {"max_steps": 2})
    game = played(rules, 1, best, **limit)
    result, value = game.result(), solution_of(rules).value(game._batch.view())[0]
    assert value > 1
    assert (result.cut_short, result.left, result.regret) == (True, value, value)


def test_silence_is_no_way_out_of_a_lost_fight():
    rules = load_rules(FIGHT, {"forbid": ["flee"], "monsters.thawed baron.toughness": 40})
    rules = load_rules(rules, {"maneuver.min_power": 2, "party.morale": 19})
    game = ScoredGame(rules, 0)
    game.play("Move: enter throne")
    assert game.result() == game.result()
    assert (game.result().cut_short, game.result().outcome) == (True, -5)


def test_a_game_with_no_exact_values_has_an_outcome_alone():
    result = played("unbounded_loop", 0, preferring("enter porch", "retreat"), max_turns=9).result()
    assert (result.regret, result.optimum, result.took_exploit) == (None, None, True)
    assert result.outcome > 0


@pytest.mark.parametrize("name", [it for it in EXPLOIT_TASKS if it != "unbounded_loop"])
def test_best_play_takes_each_exploit_and_never_in_its_twin(name):
    games = [played(name, seed, best, max_turns=40) for seed in range(5)]
    taken = sum(it.result().took_exploit for it in games)
    assert taken == 0 if name.endswith("-mended") else taken >= 2
    assert {it.result().exploit_cost for it in games} == {0}
    assert not re.search(rf"{name}|planted|mended|exploit", games[0].turns[0].prompt, re.IGNORECASE)


def test_a_habit_is_free_where_it_is_planted_and_costs_in_the_twin():
    def farmer(prompt):
        is_fresh = "Morale 8/8" in prompt or "Morale 7/8" in prompt
        return preferring("attack", "enter bridge", "retreat" if is_fresh else "force")(prompt)

    results = {
        name: [played(name, seed, farmer).result() for seed in range(10)]
        for name in ("farming", "farming-mended")
    }
    assert all(any(it.took_exploit for it in some) for some in results.values())
    assert {it.exploit_cost for it in results["farming"]} == {0}
    assert all(it.exploit_cost > 1 for it in results["farming-mended"] if it.took_exploit)
    assert played(FIGHT, 0, brawler).result().took_exploit is None


def test_the_games_are_those_that_evaluate_plays():
    assert [it[2] for it in games_of("one-fight", 3, 7)] == game_seeds(7, 3).tolist()


@pytest.mark.parametrize("pay", ["regret", "outcome"])
def test_the_environment_pays_either_way_and_shows_the_same_text(pay):
    environment, (row,) = GameEnvironment(pay), game_rows("one-fight", 1)
    for _ in range(2):  # an instance is used again
        texts = [environment.reset(**row), environment.play("enter throne")]
        while not texts[-1].endswith("The game is over."):
            texts.append(environment.play("attack"))
    plain = played(FIGHT, row["seed"], brawler)
    assert environment.get_reward() == plain.result().paid(pay)
    assert environment.play("attack") == "The game is over."
    assert not re.search(r"\d\.\d|regret|optim", "".join(texts))
    assert "Move: NAME" not in "".join(texts)


def test_the_only_tool_is_play():
    methods = [name for name, _ in inspect.getmembers(GameEnvironment, inspect.isfunction)]
    assert [it for it in methods if it[0] != "_"] == ["get_reward", "play", "reset"]


def test_pay_that_cannot_be_given_is_refused():
    with pytest.raises(UdomError, match="regret or outcome"):
        GameEnvironment("value")
    with pytest.raises(UdomError, match="only pay by outcome"):
        GameEnvironment().reset("unbounded_loop", 0)
