"""What a probe's jobs keep for a later run, and what its workers are told."""

import pickle

import pytest

from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.play import Effort
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.lazy_jobs import LazyJobs
from udom_env import load_rules


@pytest.fixture
def context():
    return ProbeContext(load_rules("one-fight"), Effort(), {})


def test_a_kept_result_is_reused_only_while_the_runs_take_the_same_course(context, tmp_path):
    def run(*parts):
        with open_pool(Workers()) as pool:
            jobs = LazyJobs(context, pool, identity=tmp_path)
            return [jobs.add(doing, lambda _, it: it, result)() for doing, result in parts]

    run(("Trying", "kept"), ("Probing", "first half"), ("Probing", "second half"))
    again = run(("Trying", "redone"), ("Trying more", "new"), ("Probing", "first half"))
    assert again == ["kept", "new", "first half"]


def test_a_worker_knows_which_trials_are_left_out(context):
    assert pickle.loads(pickle.dumps(context)).left_out == set()
    context.left_out.add("each weapon against titan")
    assert pickle.loads(pickle.dumps(context)).left_out == {"each weapon against titan"}
