"""`udom list`, `new` and `check`, for every game."""

import json
from pathlib import Path

import pytest

from tests.support.presets import PRESETS
from tests.support.processes import run_python
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.core.registry import GAMES
from udom_env.files.document import read_document


def test_list_shows_every_game_preset_and_id(udom):
    shown = " ".join(udom("list").out.split())
    games = json.loads(udom("list", "--json").out)["games"]
    for name, game in GAMES.items():
        assert f"{name} {game.game.about}" in shown
        for preset in game.presets:
            assert games[name]["presets"][preset], f"{preset} must start with a comment"
            assert f"{preset} {games[name]['presets'][preset]}" in shown
        for env_id, preset in game.environments.items():
            assert f"{env_id} {preset}" in shown


def test_the_scripts_that_are_listed_can_be_asked_for(udom):
    for game, listed in json.loads(udom("list", "--json").out)["games"].items():
        rules = load_rules(GAMES[game].folder / "starter.yaml")
        assert listed["agents"]
        for name, summary in listed["agents"].items():
            agent = make_agent(name.replace(":N", ":3"), rules)
            assert agent.summary == summary.replace(" N", " 3")


@pytest.mark.parametrize("game", GAMES)
def test_a_new_file_checks_without_a_caution(udom, tmp_path, game):
    file = tmp_path / "my dungeon.yaml"
    assert f"udom check '{file}'" in udom("new", game.upper(), file).out
    checked = json.loads(udom("check", file, "--json").out)
    assert (checked["game"], checked["cautions"]) == (game, [])
    presets = (json.loads(udom("check", it, "--json").out) for it in GAMES[game].presets.values())
    assert checked["likely_solvable"] or not any(it["likely_solvable"] for it in presets)


@pytest.mark.parametrize("game", GAMES)
def test_a_new_file_gives_the_true_defaults(udom, game):
    udom("new", game, "new.yaml")
    assert load_rules("new.yaml") == load_rules(GAMES[game].folder / "starter.yaml")
    assert set(read_document(Path("new.yaml")).data) == set(GAMES[game].game.spec.model_fields)


def test_new_never_overwrites(udom, tmp_path):
    (tmp_path / "keep.yaml").write_text("mine")
    ran = udom("new", "delve", tmp_path / "keep.yaml")
    assert (ran.status, (tmp_path / "keep.yaml").read_text()) == (2, "mine")
    assert "already exists" in ran.err


@pytest.mark.parametrize(
    ("game", "file", "cause"),
    [
        ("delv", "a.yaml", "unknown game; did you mean 'delve'?"),
        ("delve", "a.json", "end its name in .yaml"),
        ("delve", "nowhere/a.yaml", "No such file or directory"),
    ],
)
def test_new_refuses_and_writes_nothing(udom, tmp_path, game, file, cause):
    ran = udom("new", game, tmp_path / file)
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert cause in ran.err


def test_check_sums_up_the_rules_with_their_overrides(udom):
    ran = udom("check", "icehouse", "--set", "trips=5", "--set", "encounters.table={smuggler: 1}")
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert (ran.status, lines[0]) == (0, "icehouse is a valid delve file.")
    assert "Trips 5" in lines
    assert "caution: the monster 'rime wolves' is never met" in lines


def test_check_says_when_a_solve_is_out_of_reach(udom):
    many_trips = ("check", "sprawling-keep", "--set", "trips=1000")
    assert "over the usual limit" in " ".join(udom(*many_trips).out.split())
    assert not json.loads(udom(*many_trips, "--json").out)["likely_solvable"]
    farm = ["rout.drop_gold=true", "retreat.to=corridor"]
    endless = ("check", "two-gates", *(f"--set={it}" for it in farm))
    assert "not possible" in udom(*endless).out
    assert json.loads(udom(*endless, "--json").out)["estimated_states"] is None


def test_check_gives_one_line_and_status_2_for_a_wrong_file(udom, tmp_path):
    file = tmp_path / "keep.yaml"
    file.write_text("game: delve\nrooms:\n  gate: {entrance: true, treasure: lots}\n")
    cause = "rooms.gate.treasure: must be a whole number, not 'lots'"
    assert udom("check", file) == (2, "", f"error: {file}, line 3: {cause}\n")


def test_the_quick_commands_load_nothing_slow_and_no_schema_until_a_file_is_read():
    odds = "middie 3d6 --vs d8", "milton 3", "attack d6 --vs d4 --weapon club --rules warlord"
    commands = ["--help", *(f"check {it}" for it in PRESETS), *(f"odds {it}" for it in odds)]
    script = f"""
import contextlib, sys
from udom_agents.cli import main
print([it for it in sys.modules if it.startswith("udom_env.") and it.endswith(".schema")])
for command in {commands}:
    with contextlib.suppress(SystemExit):
        main(command.split())
print(sorted({{"numba", "torch", "scipy", "matplotlib", "pygame"}} & sys.modules.keys()))
"""
    output = run_python("-X", "utf8", "-c", script)
    assert (output.count("is a valid"), output.count("\nMean")) == (len(PRESETS), len(odds))
    assert output.splitlines()[0] == output.splitlines()[-1] == "[]"


@pytest.mark.parametrize("command", ["", "solve", "evaluate", "odds", "odds milton"])
def test_help_shows_no_value_beside_a_flag(udom, command):
    (line,) = (it for it in udom(*command.split(), "--help").out.splitlines() if "--help" in it)
    assert line.split()[1:3] == ["--help", "Show"]


def test_check_spells_out_the_pools_that_were_written(udom):
    ran = udom("check", "warlord", "--set", "foes.warlord.attack=2 d8", "--json")
    assert json.loads(ran.out)["pools"] == {"foes.warlord.attack": "a fixed 2 and one d8"}


@pytest.mark.parametrize("values", ["500,1,000", "100,500,1,250", "1.000..3.000"])
def test_thousands_in_a_list_of_values_are_refused(udom, values):
    ran = udom("sweep", "one-fight", "--vary", f"max_steps={values}")
    assert (ran.status, "could" in ran.err) == (2, True)
