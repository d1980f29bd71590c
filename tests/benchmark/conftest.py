import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from udom_agents.lab.benchmark import running
from udom_agents.lab.benchmark.jobs import do
from udom_agents.lab.jobs import Workers, open_pool
from udom_agents.report.benchmark import plots


@pytest.fixture
def done(monkeypatch):
    """Jobs are done in this process, which saves starting workers. Lists them."""
    jobs = []

    def noted(job):
        jobs.append(job)
        with redirect_stdout(sys.stderr):  # as in a worker
            return do(job)

    monkeypatch.setattr(running, "do", noted)
    monkeypatch.setattr(running, "open_pool", lambda workers, isolate: open_pool(Workers()))
    return jobs


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(plots, "curves", lambda benchmark: None)
    monkeypatch.setattr(plots, "tactics", lambda benchmark: None)


@pytest.fixture
def bench(udom):
    """Runs a suite that is given as keys, and returns its JSON."""

    def run(*options, status=0, out="out", **suite):
        usual = {"environments": ["one-fight"], "seeds": 2, "episodes": 100, "checkpoints": 2}
        Path("suite.yaml").write_text(json.dumps(usual | suite))
        ran = udom("benchmark", "suite.yaml", "--out", out, "--json", *options)
        assert ran.status == status, ran.err
        return json.loads(ran.out)

    return run
