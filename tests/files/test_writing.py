"""A full disk loses nothing, and does not block the retry."""

import errno
import itertools
import os
from pathlib import Path

import pytest

from udom_env import load_rules
from udom_env.replay import Replay


def fail_at(patch, number):
    """Makes one write fail, counted from 0."""
    writes = itertools.count()

    def sync(_):
        if next(writes) == number:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", sync)


def test_a_saved_game_outlives_a_failed_save(tmp_path, monkeypatch):
    rules, path = load_rules("one-fight"), tmp_path / "game.json"
    Replay(rules, 1).save(path)
    path.chmod(0o600)
    fail_at(monkeypatch, 0)
    with pytest.raises(OSError, match=r"No space.*/game\.json"):
        Replay(rules, 2).save(path)
    assert (Replay.load(path).seed, list(tmp_path.iterdir())) == (1, [path])
    Replay(rules, 2).save(path)
    assert (Replay.load(path).seed, path.stat().st_mode & 0o777) == (2, 0o600)


@pytest.mark.parametrize(
    ("command", "writes"),
    [
        ("new delve out.yaml", 1),
        ("map icehouse --out out.svg", 1),
        ("train one-fight --steps 1 --out out", 7),
        pytest.param(
            "sweep one-fight --vary party.morale=4 --jobs 1 --out out", 3, marks=pytest.mark.slow
        ),
    ],
)
def test_a_failed_write_does_not_block_the_retry(udom, tmp_path, monkeypatch, command, writes):
    for number in range(writes):
        Path(tmp_path, str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        fail_at(monkeypatch, number)
        failed = udom(*command.split())
        assert (failed.status, "No space" in failed.err) == (2, True)
        assert udom(*command.split()).status == 0
