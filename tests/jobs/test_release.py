import pytest

import udom_agents
from udom_agents.lab.jobs.release import this_release


@pytest.mark.parametrize(
    ("name", "matters"),
    [("a.py", True), ("defaults.yaml", True), ("keep.safetensors", True), ("a.pyc", False)],
)
def test_a_release_is_known_by_all_that_decides_results(tmp_path, monkeypatch, name, matters):
    monkeypatch.setattr(udom_agents, "__path__", [str(tmp_path)])
    before = this_release.__wrapped__()
    (tmp_path / name).write_text("another")
    assert (this_release.__wrapped__() != before) == matters
