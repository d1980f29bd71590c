import sys
from contextlib import redirect_stdout
from typing import NamedTuple

import pytest

from udom_agents.cli import main
from udom_agents.lab.sweep import workers
from udom_agents.lab.sweep.cells import measure
from udom_agents.report import sweep_plots


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def udom(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def measured(monkeypatch):
    """Cells are measured in this process, which saves starting workers. Lists their numbers."""
    numbers = []

    def run_here(jobs, workers=None):
        for job in jobs:
            numbers.append(job.number)
            with redirect_stdout(sys.stderr):  # as in a worker
                cell = measure(job)
            yield job.number, cell

    monkeypatch.setattr(workers, "run_locally", run_here)
    return numbers


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(sweep_plots, "sweep_plots", lambda sweep, target: [])
