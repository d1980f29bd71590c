import gymnasium as gym
import pytest

from tests.support.play import GAME_IDS


@pytest.fixture(params=GAME_IDS)
def env_id(request):
    """An id of each registered game, so that a new one is held to the same contract."""
    return request.param


@pytest.fixture
def env(env_id):
    return gym.make(env_id)


def pytest_report_header():
    return f"gymnasium: {gym.__version__}"
