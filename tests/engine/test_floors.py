"""Imports go one way: from a floor to those below it. docs/architecture.md draws them."""

import ast
import importlib.util

import pytest

from tests.support.processes import ROOT

FLOORS = [
    "udom_env.errors",
    "udom_env.machine",
    "udom_env.compile",
    "udom_env.files",
    "udom_env.dice",
    "udom_env.core",
    "udom_env.runtime udom_env.api",
    "udom_env.games",
    "udom_env.solver udom_env.render udom_env.importing",
    "udom_env.envs udom_env.replay+migrations",
    "udom_env.text",
    "udom_env",
    "udom_agents udom_agents.errors udom_agents.migrations udom_agents.plugins",
    "udom_agents.user_code udom_agents.result_folder",
    "udom_agents.players",
    "udom_agents.evaluation",
    "udom_agents.training udom_agents.rllib",
    "udom_agents.lab",
    "udom_agents.report",
    "udom_agents.cli",
]
HEIGHTS = {part: height for height, floor in enumerate(FLOORS) for part in floor.split()}
SOURCES = {
    ".".join(path.relative_to(root).with_suffix("").parts): path
    for root, package in ((ROOT, "udom_env"), (ROOT / "agents", "udom_agents"))
    for path in (root / package).rglob("*.py")
}


def part_of(module):
    part = ".".join(module.removesuffix(".__init__").split(".")[:2])
    return (
        "udom_env.replay+migrations" if part in ("udom_env.replay", "udom_env.migrations") else part
    )


def imports_of(module):
    """Those inside functions too."""
    for node in ast.walk(ast.parse(SOURCES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = "." * node.level + (node.module or "")
            base = importlib.util.resolve_name(name, module.rpartition(".")[0])
            for whole in (f"{base}.{alias.name}" for alias in node.names):
                yield whole if {whole, f"{whole}.__init__"} & SOURCES.keys() else base


def edges(prefix):
    return [(it, other) for it in SOURCES if it.startswith(prefix) for other in imports_of(it)]


def test_each_floor_imports_only_from_those_below_it():
    ours = [(a, b) for a, b in edges("udom_") if b.startswith("udom_") and part_of(a) != part_of(b)]
    assert len(ours) > 500
    assert [(a, b) for a, b in ours if HEIGHTS[part_of(a)] <= HEIGHTS[part_of(b)]] == []


def test_the_environments_need_no_library_of_learning():
    heavy = ("torch", "stable_baselines3", "sb3_contrib", "udom_agents")
    assert [(a, b) for a, b in edges("udom_env") if b.startswith(heavy)] == []


def test_the_shipped_games_use_only_what_any_game_can():
    allowed = ("udom_env.api", "udom_env.dice", "udom_env.games")
    engine = [(a, b) for a, b in edges("udom_env.games") if b.startswith("udom_env")]
    assert [(a, b) for a, b in engine if not b.startswith(allowed)] == []


@pytest.mark.parametrize("package", ["players", "evaluation", "training", "lab/probe", "lab/sweep"])
def test_the_agents_and_the_lab_know_no_game(package):
    found = edges(f"udom_agents.{package.replace('/', '.')}")
    assert found
    assert [(a, b) for a, b in found if b.startswith("udom_env.games.")] == []
