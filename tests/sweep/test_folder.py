import json
from pathlib import Path

import pytest
from filelock import FileLock

pytestmark = pytest.mark.usefixtures("measured", "no_plots")

SWEEP = ("sweep", "one-fight", "--vary", "party.morale=4..6")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def test_the_same_command_redoes_only_what_is_missing_or_damaged(udom, measured):
    udom(*SWEEP)
    (folder,) = Path("reports").iterdir()
    whole = contents(folder)
    (folder / "cells/0.json").unlink()
    (folder / "cells/2.json").write_text('{"figures": ')
    assert "1 kept from an earlier run" in udom(*SWEEP).out
    assert measured == [0, 1, 2, 0, 2]
    assert contents(folder) == whole


@pytest.mark.parametrize(
    "change", ["--set trips=2", "--seed 1", "--agent cautious", "--vary trips=1"]
)
def test_another_sweep_is_left_alone(udom, change):
    udom(*SWEEP, "--out", "out")
    before = contents("out")
    outcome = udom(*SWEEP, *change.split(), "--out", "out")
    assert outcome.status == 2
    assert "holds another sweep" in outcome.err
    assert contents("out") == before


def test_an_edited_table_is_kept_and_the_new_one_goes_beside_it(udom):
    udom(*SWEEP, "--out", "out")
    table = Path("out/sweep.csv").read_bytes()
    Path("out/sweep.csv").write_bytes(table + b"my notes")
    for _ in range(2):
        assert "sweep-2.csv" in udom(*SWEEP, "--out", "out").err
    assert {it.name: it.read_bytes() for it in Path("out").glob("*.csv")} == {
        "sweep.csv": table + b"my notes",
        "sweep-2.csv": table,
    }


def test_cells_from_other_code_are_not_reused(udom, measured, monkeypatch):
    udom(*SWEEP)
    monkeypatch.setattr("udom_agents.lab.jobs.release.this_release", lambda: "0.2.0+edited")
    udom(*SWEEP)
    assert measured == [0, 1, 2] * 2


@pytest.mark.parametrize("name", ["sweep.csv", "sweep.json"])
def test_a_strangers_files_are_left_alone(udom, name):
    Path(name).write_text("[]")
    assert "not a sweep's" in udom(*SWEEP, "--out", ".").err
    assert "is a file" in udom(*SWEEP, "--out", name).err
    assert contents(".") == {Path(name): b"[]"}


def test_a_newer_format_and_a_folder_in_use_are_refused(udom):
    udom(*SWEEP, "--out", "out")
    with FileLock("out/.sweep.lock"):
        assert "running there now" in udom(*SWEEP, "--out", "out").err
    manifest = Path("out/sweep.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    assert "format 2" in udom(*SWEEP, "--out", "out").err
