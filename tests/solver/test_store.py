"""Solutions on disk."""

import os

import pytest

from udom_env import TooLargeError, load_rules
from udom_env.compile import cache
from udom_env.solver import solve, solving, store

OPTIMUM = pytest.approx(6.518948175)
FIGHT = {"position": {"phase": "fighting", "room": "throne"}}


@pytest.fixture
def solves(monkeypatch):
    """The rules that were solved afresh."""
    calls, real = [], solving._solve
    monkeypatch.setattr(solving, "_solve", lambda *given: calls.append(given[0]) or real(*given))
    return calls


@pytest.mark.parametrize("changes", [{}, {"reward.step": 1}])
def test_a_stored_solution_gives_the_same_answers(solves, changes):
    first, second = (solve(load_rules("one-fight", changes)) for _ in range(2))
    assert len(solves) == 1
    assert (second.optimum, second.states) == (first.optimum, first.states)
    assert (second.loop and second.loop.gain) == (first.loop and first.loop.gain)
    assert second.action_values(FIGHT).tolist() == first.action_values(FIGHT).tolist()


def test_it_is_keyed_by_rules_and_code(solves, monkeypatch):
    solve("one-fight")
    solve(load_rules("one-fight").to_dict())
    assert len(solves) == 1
    assert solve(load_rules("one-fight", {"party.morale": 3})).optimum == 0
    monkeypatch.setattr(store, "code_version", lambda: "another")
    solve("one-fight")
    assert len(solves) == 3


@pytest.mark.parametrize("options", [{"cache": False}, {"flat": True}])
def test_it_can_be_left_out(solves, solutions_folder, options):
    solve("one-fight", **options)
    assert not list(solutions_folder.iterdir())
    solve("one-fight")
    solve("one-fight", **options)
    assert len(solves) == 3


def test_damage_never_changes_the_answer(solutions_folder):
    rules = load_rules("one-fight")
    solve(rules)
    (path,) = solutions_folder.iterdir()
    whole = path.read_bytes()
    flipped = (
        whole[:n] + bytes([whole[n] ^ 65]) + whole[n + 1 :] for n in range(0, len(whole), 41)
    )
    for damaged in (b"", b"not a solution", whole[:-40], *flipped):
        path.write_bytes(damaged)
        assert solve(rules).optimum == OPTIMUM


def test_a_folder_that_cannot_be_written(solves, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("UDOM_CACHE_DIR", str(tmp_path / "file"))
    monkeypatch.setattr(store, "cache_folder", cache.cache_folder)
    assert [solve("one-fight").optimum for _ in range(2)] == [OPTIMUM] * 2
    assert len(solves) == 2


def test_the_longest_unused_is_deleted_first(solutions_folder, monkeypatch):
    solve("one-fight")
    (oldest,) = solutions_folder.iterdir()
    os.utime(oldest, (0, 0))
    monkeypatch.setattr(store, "MAX_BYTES", 1.5 * oldest.stat().st_size)
    solve(load_rules("one-fight", {"party.morale": 9}))
    (kept,) = solutions_folder.iterdir()
    assert kept != oldest


def test_the_limit_on_states_holds_for_a_stored_solution():
    states = solve("one-fight").states
    assert solve("one-fight", max_states=states).optimum == OPTIMUM
    with pytest.raises(TooLargeError):
        solve("one-fight", max_states=states - 1)
