"""Real worker processes, and real deaths."""

import os
from concurrent.futures import Future
from pathlib import Path

import pytest

from udom_agents.lab.jobs import Failure, Workers, local, run_jobs
from udom_env import UdomError


def _troubled():
    def work(task):  # nested, so that it is sent whole: a worker cannot import this file
        from threadpoolctl import threadpool_info

        print("chatter")
        if task == "raises":
            raise KeyError("lost")
        if task == "refuses":
            raise UdomError("no such rule")
        if task == "dies" or (task == "dies once" and not Path("died").exists()):
            Path("died").touch()
            os._exit(3)
        return task, {pool["num_threads"] for pool in threadpool_info()}

    return work


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_job_that_raises_fails_alone_and_the_rest_have_one_thread(jobs, capfd):
    results = dict(run_jobs(_troubled(), ["a", "raises", "refuses", "b"], Workers(jobs)))
    assert results.pop(1).reason.startswith("KeyError: 'lost' (")
    assert results == {0: ("a", {1}), 2: Failure("no such rule"), 3: ("b", {1})}
    assert "chatter" not in capfd.readouterr().out


def test_a_death_costs_a_retry_and_a_second_death_the_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = dict(run_jobs(_troubled(), ["dies once", "dies", "a"], Workers(), isolate=True))
    assert "worker process died" in results.pop(1).reason
    assert results == {0: ("dies once", {1}), 2: ("a", {1})}


def test_a_worker_outgrows_torch_and_is_replaced_in_silence_only_beyond_that(recwarn):
    def work(megabytes):
        from joblib.externals.loky import process_executor

        # Loky is told that the worker has grown by this much, and looks after every job.
        process_executor._MEMORY_LEAK_CHECK_DELAY = -1
        size = process_executor._get_memory_usage
        process_executor._get_memory_usage = lambda *given, **more: (
            size(*given, **more) + megabytes * 10**6
        )
        return os.getpid()

    pids = [pid for _, pid in run_jobs(work, [500, 5_000, 0], Workers(), isolate=True)]
    assert pids[0] == pids[1] != pids[2]
    assert not [it for it in recwarn if "worker stopped" in str(it.message)]


@pytest.mark.parametrize(("room_for", "at_once"), [(0.5, 1), (2.5, 2), (9, 3)])
def test_only_as_many_jobs_start_as_memory_holds(room_for, at_once):
    started = []

    class Process:
        def submit(self, attempt, work, task):
            started.append(task)
            future = Future()
            future.set_result(None)
            return future

    jobs = [local._Job(number, number, bytes_needed=1) for number in range(5)]
    results = local._share_out(str, jobs, [Process()] * 3, room_for)
    next(results)
    assert len(started) == at_once
    assert len(list(results)) == 4
