import sys
from contextlib import redirect_stdout

import pytest

from udom_agents.lab.sweep import workers
from udom_agents.lab.sweep.cells import measure
from udom_agents.report import sweep_plots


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
