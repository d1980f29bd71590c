import pytest

from udom_env import RulesError, load_rules


@pytest.fixture
def load(tmp_path):
    """Loads text or bytes from a file called keep.yaml."""

    def load(content, overrides=None):
        path = tmp_path / "keep.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules(path, overrides)

    return load


@pytest.fixture
def refusal(load, tmp_path):
    """The message that a file gets, without its folder."""

    def refusal(content, overrides=None):
        with pytest.raises(RulesError) as caught:
            load(content, overrides)
        message = str(caught.value).removeprefix(str(tmp_path))[1:]
        assert "\n" not in message
        assert len(message) < 1000
        return message

    return refusal
