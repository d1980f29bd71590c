"""The estimate of a game's size, and the guards on states and memory."""

from types import SimpleNamespace

import psutil
import pytest

from tests.solver.dungeons import line, tree
from tests.support.processes import run_python
from udom_env import TooLargeError, load_rules
from udom_env.machine import free_bytes
from udom_env.solver import solve
from udom_env.solver.budget import Budget


def estimate(rules):
    return rules.size.states


def free_memory(monkeypatch, size):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=size))


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("one-fight", {}),
        ("one-fight", {"party.morale": 990}),
        ("icehouse", {}),
        ("icehouse", {"trips": "unlimited"}),
        ("icehouse", {"retreat.to": "corridor"}),
        ("icehouse", {"exit.restock": True}),
        ("two-gates", {}),
        ("thawing-keep", {"trips": 1}),
        (tree(9), {}),
        (line(60), {"party.morale": 990}),
    ],
)
def test_the_estimate_is_within_a_factor_of_five(source, changes):
    rules = load_rules(source, changes)
    assert 1 / 5 < estimate(rules) / solve(rules).states < 5


def test_a_game_that_only_looks_too_large_is_solved():
    """No party outlives the guard at the door, whose blows all hurt."""
    guard = {"monsters.guard": {"power": 1, "toughness": 13}, "rooms.r0.monster": "guard"}
    rules = load_rules(tree(200), guard | {"milton_die": [1], "maneuver.weaken": 0})
    assert estimate(rules) > 1e20
    assert solve(rules).optimum == 0


def test_a_vast_game_is_refused_on_its_estimate():
    with pytest.raises(TooLargeError, match=r"about \d\.\de\+\d\d states.*--max-states"):
        solve(tree(200))


@pytest.mark.parametrize("flat", [False, True])
def test_the_limit_on_states(flat):
    states = solve("icehouse", flat=flat, cache=False).states
    assert solve("icehouse", flat=flat, cache=False, max_states=states).states == states
    with pytest.raises(TooLargeError, match=f"icehouse is too large.*{states - 1:,}"):
        solve("icehouse", flat=flat, cache=False, max_states=states - 1)


@pytest.mark.parametrize("flat", [False, True])
def test_listing_stops_before_memory_runs_out(monkeypatch, flat):
    free_memory(monkeypatch, 10**6)
    with pytest.raises(TooLargeError, match="free memory"):
        solve("thawing-keep", flat=flat, cache=False)


def test_a_game_that_cannot_fit_is_refused_before_it_is_listed(monkeypatch):
    free_memory(monkeypatch, 10**8)
    with pytest.raises(TooLargeError, match=r"its states, about .* do not fit in the free memory"):
        solve(tree(30), cache=False)


def test_a_game_with_heavy_states_is_refused_early():
    budget = Budget(load_rules("icehouse"), 10**9, expected_states=10**9)
    budget.check(1_000, 1_000_000)
    with pytest.raises(TooLargeError, match="free memory"):
        budget.check(1_000, free_bytes() // 20)


def test_heavy_states_that_only_just_do_not_fit_are_refused_early(monkeypatch):
    monkeypatch.setattr("udom_env.solver.budget.free_bytes", lambda: 10**10)
    light, heavy = (Budget(load_rules("icehouse"), 10**9, it) for it in (5e7, 5e6))
    light.check(2_000_000, 2 * 10**8)
    with pytest.raises(TooLargeError, match="free memory"):
        heavy.check(200_000, 2 * 10**8)


def test_a_failed_allocation_is_a_refusal(monkeypatch):
    monkeypatch.setattr("udom_env.solver.table.Growing.reserve", lambda *_: bytearray(2**60))
    with pytest.raises(TooLargeError, match="free memory"):
        solve("icehouse", cache=False)


@pytest.mark.parametrize(
    ("membership", "files", "cached"),
    [
        ("0::/job/step", ("job/memory.max", "job/memory.current"), "inactive_file"),
        (
            "4:memory:/job/step",
            ("memory/job/memory.limit_in_bytes", "memory/job/memory.usage_in_bytes"),
            "total_inactive_file",
        ),
    ],
)
def test_free_memory_is_that_of_the_container(tmp_path, monkeypatch, membership, files, cached):
    limit, used = (tmp_path / name for name in files)
    (limit.parent / "step").mkdir(parents=True)
    (limit.parent / "step" / limit.name).write_text("max\n")
    limit.write_text("5000\n")
    used.write_text("3000\n")
    limit.with_name("memory.stat").write_text(f"anon 2500\n{cached} 400\n")
    (tmp_path / "cgroup").write_text(f"3:cpu,cpuacct:/\n{membership}\n")
    monkeypatch.setattr("udom_env.machine._GROUPS", tmp_path)
    monkeypatch.setattr("udom_env.machine._MEMBERSHIPS", tmp_path / "cgroup")
    assert free_bytes() == 2400


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux enforces it")
def test_free_memory_is_within_ulimit():
    script = """
import psutil, resource
from udom_env.machine import free_bytes
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 10**8, -1))
print(round(free_bytes() / 1e8))
"""
    assert run_python("-c", script) == "1"
