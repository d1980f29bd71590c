from tests.support.recording import path_of, record


def test_recorded_games_pin_the_id(env_id):
    assert record(env_id).splitlines() == path_of(env_id).read_text(encoding="utf-8").splitlines()
