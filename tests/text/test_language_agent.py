"""A function from prompt to reply, in each command that takes an agent."""

import asyncio
import json
import pickle
import re
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

from tests.support.models import brawler, legal_moves
from tests.support.suites import results_of
from tests.text.test_scored import brawling
from udom_agents.evaluation.evaluate import evaluate
from udom_agents.evaluation.regret import Regrets
from udom_agents.evaluation.sample import Sample
from udom_agents.evaluation.simulate import simulate
from udom_agents.lab.benchmark import running
from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.players import AgentError, language_model, make_agent, register_agent
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds
from udom_env.solver import policy_value, solve

RULES = load_rules("one-fight")
AGENT = "tests.support.models:brawler"


@pytest.fixture
def agent_of(own_registries):
    def make(function, rules=RULES):
        register_agent("model", function)
        return make_agent("model", rules)

    return make


def returns_of(agent, games=20):
    return simulate(RULES, agent, game_seeds(0, games)).returns.tolist()


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_every_way_of_calling_plays_the_same_games(agent_of):
    sizes, together = [], threading.Barrier(4, timeout=20)

    @language_model(batch_size=8)
    def batched(prompts):
        sizes.append(len(prompts))
        return [brawler(it) for it in prompts]

    async def waiting(prompt):
        await asyncio.sleep(0)
        return brawler(prompt)

    @language_model(concurrency=4)
    def threaded(prompt):
        if "Open: throne" in prompt:
            together.wait()
        return brawler(prompt)

    plain = returns_of(agent_of(brawler))
    assert [returns_of(agent_of(it)) for it in (batched, waiting, threaded)] == [plain] * 3
    assert sizes[:3] == [8, 8, 4]


def test_a_prompt_has_its_parts_and_can_be_sent_to_another_process(agent_of):
    prompts = []
    returns_of(agent_of(lambda prompt: prompts.append(prompt) or brawler(prompt)), 2)
    for prompt in map(pickle.loads, map(pickle.dumps, prompts)):
        assert prompt == f"{prompt.rules}\n\n{prompt.turn}"
        assert list(prompt.moves) == legal_moves(prompt)
    assert len(prompts) > 4


def test_nonsense_is_told_so_and_then_plays_as_random_does(agent_of):
    agent_of(lambda prompt: "I wonder.")
    (score,) = evaluate(RULES, ["model"], episodes=100).scores
    low, high = score.mean.interval
    assert low < policy_value(RULES, make_agent("random", RULES).probabilities) < high
    assert score.transcript.refused_replies == 3 * score.transcript.forced_moves > 0
    assert b"No move was found" in score.transcript.content


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda prompt: None, "text, not NoneType"),
        (language_model(batch_size=4)(lambda prompts: "Move: attack"), "a list of 4 replies"),
        (lambda rules, seed: None, "a function from a prompt to a reply"),
    ],
)
def test_a_function_that_does_not_fit_is_named_so(agent_of, function, message):
    with pytest.raises(AgentError, match=message):
        returns_of(agent_of(function))


@pytest.mark.parametrize("max_steps", [500, 3])
def test_evaluate_scores_by_regret_and_keeps_every_transcript(udom, max_steps):
    arguments = "evaluate", "one-fight", "--set", f"max_steps={max_steps}", "--json", "--agent"
    model, script = json.loads(udom(*arguments, AGENT, "reckless").out)["agents"]
    assert (model["games"], script["games"], model["refused_replies"]) == (100, 10_000, 0)
    assert model["ci95"][0] < script["mean"] < model["ci95"][1]
    assert "The transcript is in" in udom(*arguments, AGENT, "--episodes", 7).err
    games, few = map(lines_of, sorted(Path("transcripts").iterdir()))
    assert few == games[:7]
    assert model["mean"] == pytest.approx(
        solve(RULES).optimum - np.mean([it["regret"] for it in games])
    )
    for game in games:
        assert game["regret"] == pytest.approx(
            sum(it["regret"] for it in game["turns"]) + game["left"]
        )
        assert game["cut_short"] or game["left"] == 0
    assert any(it["left"] for it in games) == (max_steps == 3)


@pytest.mark.parametrize("error", [ConnectionError, KeyboardInterrupt])
@pytest.mark.parametrize("command", ["evaluate", "explain"])
def test_a_run_that_ends_early_keeps_every_reply(udom, agent_of, command, error):
    given = []

    def failing(prompt):
        if len(given) == 130:  # part of the way through the second step
            raise error
        given.append(brawler(prompt))
        return given[-1]

    agent_of(failing)
    ran = udom(command, "one-fight", "--agent", "model")
    (path,) = Path("transcripts").glob("unfinished-*/*.jsonl")
    assert (ran.status != 0, str(path.parent) in ran.err) == (True, True)
    about, *replies = lines_of(path)
    assert (about["agent"], about["rules"]) == ("model", "one-fight")
    assert [it["reply"] for it in replies] == given
    assert (replies[-1]["game"], replies[-1]["step"]) == (29, 1)


def test_all_games_on_dealt_levels_have_transcripts(udom):
    small = "--set", "dungeon.rooms=3", "--set", "max_steps=99", "--set", "num_levels=5"
    udom("evaluate", "uncharted", *small, "--solved-levels", 1, "--episodes", 2, "--agent", AGENT)
    sets = [lines_of(path)[0] for path in sorted(Path("transcripts").iterdir())]
    assert [(it["start_level"], it["num_levels"]) for it in sets[:2]] == [(0, 5), (0, 1)]
    assert len(sets) == 4


def test_explain_and_the_probe_take_it_too(udom):
    ran = udom("explain", "one-fight", "--agent", AGENT, "--json", "--transcripts", "said")
    gap, (path,) = json.loads(ran.out)["gap"]["value"], Path("said").iterdir()
    assert gap == pytest.approx(np.mean([it["regret"] for it in lines_of(path)]))
    ran = udom("probe", "one-fight", "--agent", AGENT, "--tries", 0, "--json", "--out", "report")
    assert json.loads(ran.out)["agent"]["gap"]["value"] == pytest.approx(gap)
    (kept,) = Path("report").glob("*.jsonl")
    assert kept.read_bytes() == path.read_bytes()
    assert not Path("transcripts").exists()


def test_a_suite_plays_it_once_and_keeps_its_transcript(udom, monkeypatch):
    monkeypatch.setattr(running, "open_pool", lambda workers, isolate: open_pool(Workers()))
    suite = {"environments": "one-fight", "agents": {"agent": AGENT, "episodes": 30}}
    Path("suite.yaml").write_text(json.dumps(suite))
    report = json.loads(udom("benchmark", "suite.yaml", "--out", "out", "--json").out)
    (result,) = results_of(report, AGENT)
    regrets = [it["regret"] for it in lines_of(Path("out", result["transcript"]))]
    assert (len(regrets), np.mean(regrets)) == (30, pytest.approx(result["regret"]))
    assert len(list(Path("out/transcripts").iterdir())) == 1


def test_every_command_says_how_many_replies_were_refused(udom, monkeypatch):
    monkeypatch.setattr(running, "open_pool", lambda workers, isolate: open_pool(Workers()))
    Path("mute.py").write_text("def reply(prompt): return 'I would rather not say.'")
    agent, few = "mute.py:reply", ("--episodes", 10)
    counts = json.loads(udom("explain", "one-fight", "--agent", agent, *few, "--json").out)
    assert counts["refused_replies"] > counts["forced_moves"] >= 10
    for command in (("evaluate", *few), ("explain", *few), ("probe", "--tries", 0)):
        printed = " ".join(
            udom(command[0], "one-fight", "--agent", agent, *command[1:]).out.split()
        )
        assert re.search(r"[1-9]\d* of its replies were refused", printed)
    suite = {"environments": "one-fight", "agents": {"agent": agent, "episodes": 10}}
    Path("suite.yaml").write_text(json.dumps(suite))
    (row,) = results_of(
        json.loads(udom("benchmark", "suite.yaml", "--out", "o", "--json").out), agent
    )
    assert row["refused_replies"] > row["forced_moves"] >= 10
    assert "| Refused replies | Forced moves |" in Path("o/leaderboard.md").read_text()


def test_a_time_out_is_named(agent_of):
    @language_model
    async def late(prompt):
        raise TimeoutError

    with pytest.raises(AgentError, match=r"a call to the model failed with TimeoutError\(\)"):
        simulate(RULES, agent_of(late), game_seeds(0, 2))


def test_ctrl_c_cancels_the_calls_in_flight(agent_of):
    started, cancelled = [], threading.Semaphore(0)

    async def never(prompt):
        started.append(prompt)
        if len(started) == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            cancelled.release()
            raise

    with pytest.raises(KeyboardInterrupt):
        simulate(RULES, agent_of(never), game_seeds(0, 3))
    assert all(cancelled.acquire(timeout=30) for _ in started)


def test_a_learner_is_not_taken_for_a_model(agent_of):
    with pytest.raises(AgentError, match="is a learner; list it in a suite as"):
        agent_of(lambda task: None)


class Brawler:
    act = staticmethod(brawling)


@pytest.mark.parametrize("agent", [Brawler(), make_agent("threshold:3", load_rules("icehouse"))])
def test_the_interval_from_regrets_covers_the_exact_value(agent):
    rules = load_rules("icehouse")
    solution, truth = solve(rules), policy_value(rules, agent.act)
    samples = (Sample(rules, agent, game_seeds(seed, 40)) for seed in range(100))
    bounds = [Regrets(it, solution).mean_return.bounds for it in samples]
    assert sum(low <= truth <= high for low, high in bounds) >= 90
