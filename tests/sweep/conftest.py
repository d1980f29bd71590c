import pytest

from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.lab.sweep import workers
from udom_agents.lab.sweep.cells import measure
from udom_agents.report import sweep_plots


@pytest.fixture
def measured(monkeypatch):
    """Cells are measured in this process, which saves starting workers. Lists their numbers."""
    numbers = []

    def measure_here(job):
        numbers.append(job.number)
        return measure(job)

    monkeypatch.setattr(workers, "open_pool", lambda *_, **__: open_pool(Workers()))
    monkeypatch.setattr(workers, "measure", measure_here)
    return numbers


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(sweep_plots, "sweep_plots", lambda sweep, target: [])
