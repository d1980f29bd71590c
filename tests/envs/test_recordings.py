import pytest

from tests.support.play import ENV_IDS
from tests.support.recording import path_of, record


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_recorded_games_pin_the_id(env_id):
    assert record(env_id).splitlines() == path_of(env_id).read_text(encoding="utf-8").splitlines()
