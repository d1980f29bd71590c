import pytest

from udom_agents.players import planner


@pytest.fixture
def hasty_planner(monkeypatch):
    """The planner is only a rung of the ladder here, and is most of a small probe's time."""
    monkeypatch.setattr(planner, "_TUNING_STEPS", 0)
    monkeypatch.setattr(planner, "DEFAULT_EFFORT", 1)
    yield
    planner._tuned_style.cache_clear()
