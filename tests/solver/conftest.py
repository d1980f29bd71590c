import pytest

from udom_env.solver import store


@pytest.fixture(autouse=True)
def solutions_folder(tmp_path, monkeypatch):
    """Each test starts with no stored solutions, and keeps the compiled code."""
    folder = tmp_path / "solutions"
    folder.mkdir()
    monkeypatch.setattr(store, "cache_folder", lambda *_: folder)
    return folder
