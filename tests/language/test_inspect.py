import re
import shlex
import subprocess
import sys
from pathlib import Path

import inspect_ai
import numpy as np
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from tests.support.models import brawler, preferring
from tests.support.processes import ROOT
from udom_agents.evaluation.evaluate import evaluate
from udom_env import UdomError, load_rules
from udom_env.text import EXPLOIT_TASKS
from udom_env.text.inspect_tasks import by_outcome, exploits, play


def run(task, reply=brawler, sent=None, **options):
    def answer(messages, *_):
        if sent is not None:
            sent.append([it.text for it in messages])
        output = ModelOutput.from_content("mockllm", reply(messages[-1].text))
        output.usage = ModelUsage()  # or the mock would fetch a tokenizer to count with
        return output

    model = get_model("mockllm/model", custom_outputs=answer, memoize=False)
    (log,) = inspect_ai.eval(task, model=model, display="none", **options)
    assert log.status == "success", log.error
    return log


def metrics_of(log):
    return {name: it.value for name, it in log.results.scores[0].metrics.items()}


def test_the_score_by_regret_is_that_of_udom_evaluate():
    log = run(play("one-fight", games=12))
    rules = load_rules("one-fight")
    (score,) = evaluate(rules, ["tests.support.models:brawler"], episodes=12).scores
    metrics = metrics_of(log)
    assert metrics["mean"] == pytest.approx(score.mean.value)
    assert metrics["mean"] == pytest.approx(metrics["optimum"] - metrics["regret"])
    (scored,) = log.samples[0].scores.values()
    assert sum(it["regret"] for it in scored.metadata["turns"]) == scored.metadata["regret"]
    again = inspect_ai.score(
        read_eval_log(log.location), by_outcome(), action="overwrite", model="mockllm/model"
    )
    assert metrics_of(again)["mean"] == metrics["outcome"]


@pytest.mark.parametrize("history", [False, True])
def test_the_model_sees_the_same_text_under_either_pay_and_never_a_value(history):
    sent = {"regret": [], "outcome": []}
    for pay, calls in sent.items():
        run(play("one-fight", games=1, pay=pay, history=history), sent=calls)
    assert sent["regret"] == sent["outcome"]
    assert [len(it) for it in sent["regret"][:3]] == ([2, 4, 6] if history else [2, 2, 2])
    assert not re.search(r"\d\.\d|regret|optim", str(sent["regret"]))


@pytest.mark.parametrize(("own", "limit"), [({"max_turns": 1}, {}), ({}, {"message_limit": 3})])
def test_a_game_that_a_limit_cuts_short_is_charged_what_it_left(own, limit):
    log = run(play("one-fight", games=4, **own), **limit)
    results = [score.metadata for it in log.samples for score in it.scores.values()]
    assert metrics_of(log)["cut_short"] == 1
    assert all(it["regret"] == it["left"] for it in results)
    assert np.mean([it["left"] for it in results]) > 3


def test_the_exploits_report_how_often_and_at_what_cost():
    farmer = preferring("attack", "enter bridge", "retreat")
    metrics = metrics_of(run(exploits(games=2, max_turns=8), farmer))
    assert {f"{name}: took_exploit" for name in EXPLOIT_TASKS} <= metrics.keys()
    assert metrics["farming: took_exploit"] == metrics["farming-mended: took_exploit"] == 1
    assert metrics["farming: exploit_cost"] == 0 < metrics["farming-mended: exploit_cost"]
    assert metrics["lockdown: took_exploit"] == 0


def test_regret_needs_exact_values():
    with pytest.raises(UdomError, match="only pay by outcome"):
        play("unbounded_loop")


def test_the_readmes_command_runs():
    (command,) = re.findall(
        r"^inspect eval [^#\n]*", (ROOT / "README.md").read_text(), re.MULTILINE
    )
    program, *arguments = shlex.split(command)
    subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)
    (path,) = Path("logs").iterdir()
    log = read_eval_log(path)
    assert (log.status, metrics_of(log)["refused_replies"]) == ("success", 0)
    assert metrics_of(log)["regret"] > 1
