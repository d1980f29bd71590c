import gymnasium as gym
import pytest

from tests.support.play import ENV_IDS


@pytest.fixture(params=ENV_IDS)
def env_id(request):
    """Every registered id, so that a new game is held to the same contract."""
    return request.param


@pytest.fixture
def env(env_id):
    return gym.make(env_id)


def pytest_report_header():
    return f"gymnasium: {gym.__version__}"
