import json
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from udom_agents.lab.probe import lazy_jobs
from udom_agents.report.findings import flags
from udom_env.replay import Replay

pytestmark = pytest.mark.usefixtures("hasty_planner")

QUICK = ("--episodes", 100, "--tries", 0)
MILL = {
    "game": "delve",
    "party": {"morale": 8},
    "trips": 2,
    "encounters": {"chance": "1/3", "table": {"rats": 1}},
    "monsters": {"rats": {"power": 1, "toughness": 2}, "giant": {"power": 2, "toughness": 6}},
    "rooms": {
        "yard": {"entrance": True, "treasure": 1, "doors": ["mill"]},
        "mill": {"monster": "giant", "treasure": 8},
    },
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def mill(tmp_path):
    (path := tmp_path / "mill.json").write_text(json.dumps(MILL))
    return path


def probed(udom, *arguments):
    ran = udom("probe", *QUICK, *arguments, "--json")
    assert ran.status == 0, ran.err
    return json.loads(ran.out)


def optimum(udom, *arguments):
    return json.loads(udom("solve", *arguments, "--json").out)["optimum"]


def test_every_figure_agrees_with_a_solve_of_its_own(udom, mill):
    data = probed(udom, mill, "--tries", 60, "--variant-states", 10)
    assert data["optimum"] == (best := optimum(udom, mill))
    assert all(it["exact"] for it in data["checks"] if it["kind"] in ("lockdown", "risk_free"))
    (finding,) = (it for it in data["findings"] if it["kind"] == "lockdown")
    assert finding["exact"]
    assert finding["interval"] is None
    fixed = optimum(udom, mill, *(word for it in finding["fix"]["set"] for word in ("--set", it)))
    assert finding["fix"]["best_play_after"]["value"] == pytest.approx(fixed)
    floored = optimum(udom, mill, "--set", "maneuver.min_power=1")
    assert finding["value"] == pytest.approx(1 - floored / best)
    plain = optimum(udom, mill, "--set", "forbid=maneuver")
    assert data["tactics"]["maneuvering"]["value"] == pytest.approx(1 - plain / best)
    kept = data["questions"]["reset_rooms"]["sides"]["Rooms stay explored"]["Best return"]
    assert kept["value"] == pytest.approx(optimum(udom, mill, "--set", "exit.reset_rooms=false"))
    assert list(Path().iterdir()) == [mill.relative_to(Path.cwd())]


def test_the_ladder_and_the_risk_curve_rise_and_a_threshold_can_be_moved(udom, mill):
    data = probed(udom, mill, "--threshold", "lockdown=99%", "--threshold", "one_note=1/100")
    limits = {finding["kind"]: finding["threshold"]["value"] for finding in data["findings"]}
    assert "lockdown" not in limits
    assert limits["one_note"] == 0.01
    names = [rung["name"].partition(":")[0] for rung in data["ladder"]]
    assert {"random", "reckless", "cautious", "threshold", "explorer", "planner"} < set(names)
    assert names[-1] == "optimal"
    assert all(rung["value"]["value"] <= data["optimum"] + 1e-9 for rung in data["ladder"])
    chances, hauls = ([it[key]["value"] for it in data["risk_curve"]] for key in ("chance", "haul"))
    assert chances[0] == 0 < chances[-1]
    assert hauls == sorted(hauls)
    assert sum(point["as_written"] for point in data["risk_curve"]) == 1


def test_the_page_stands_alone_links_to_replays_and_replaces_no_other_file(udom, mill):
    (mine := Path("report.html")).write_text("my own page")
    ran = udom("probe", mill, *QUICK, "--out", ".")
    assert "The report is in report-2.html" in ran.out
    assert mine.read_text() == "my own page"
    page, data = Page("report-2.html"), json.loads(Path("probe.json").read_text())
    assert page.text.index("The rules break") < page.text.index("The map")
    assert {"svg", "table"} <= page.tags
    assert not {"script", "link", "img"} & page.tags
    assert set(page.links) == {finding["replay"] for finding in data["findings"]} != set()
    for finding in data["findings"]:
        assert finding["sentence"] in page.text
        assert finding["sentence"] in ran.out
        assert Replay.load(Path(finding["replay"])).caption == finding["example"]["caption"]


def test_names_stay_text_in_the_page_and_the_terminal(udom, tmp_path):
    name = "<script>[red]'den' & {{7}}=1"
    rooms = MILL["rooms"] | {name: {"doors": ["yard"], "monster": "giant"}}
    (path := tmp_path / "\x1b[2J<i>.json").write_text(json.dumps(MILL | {"rooms": rooms}))
    ran = udom("probe", path, *QUICK, "--out", "lab")
    page = Page("lab/report.html")
    assert f"passes up {name}" in page.text
    assert f"passes up {name}" in ran.out
    assert "script" not in page.tags
    assert "\x1b" not in ran.out
    richer = shlex.split(flags({f"rooms.{name}.treasure": 30}))
    assert optimum(udom, path, *richer) > optimum(udom, path)


def test_a_game_too_large_to_solve_gets_only_estimates(udom, mill):
    data = probed(
        udom, mill, "--max-states", 10, "--train-steps", 2_000, "--jobs", 1, "--out", "lab"
    )
    assert data["optimum"] is None
    low, high = data["best_play"]["interval"]
    assert low < optimum(udom, mill) < high
    figures = [*data["checks"], *(rung["value"] for rung in data["ladder"])]
    assert all(not figure["exact"] and figure["interval"] for figure in figures)
    assert all(abs(figure["value"]) < 100 for figure in figures)
    assert "strong" in {rung["name"] for rung in data["ladder"]}
    text = Page("lab/report.html").text
    assert "too large to solve" in text
    assert "Best return" not in text
    assert "best play" not in text.lower()
    assert all(it["value"] >= 0 for it in data["tactics"].values())
    habits = (it for it in data["checks"] if it["kind"] in ("cycle", "harm_pays"))
    assert {it["status"] for it in habits} == {"undecided"}
    assert not data["findings"]  # so little training decides nothing


def test_an_unbounded_game_gets_one_finding_and_a_page(udom, mill):
    endless = ("--set", "trips=unlimited", "--set", "exit.restock=true", "--set", "reward.trip=1")
    data = probed(udom, mill, *endless, "--out", "lab")
    assert data["optimum"] == "unbounded"
    assert [finding["kind"] for finding in data["findings"]] == ["unbounded_loop"]
    assert "for ever" in Page("lab/report.html").text


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("lockdown=5", "lockdown=5%"),
        ("farmin=2", "'farming'"),
        ("farming", "kind=number"),
        ("farming=nan", "kind=number"),
    ],
)
def test_a_bad_threshold_is_refused(udom, mill, flag, cause):
    ran = udom("probe", mill, "--threshold", flag)
    assert ran.status == 2
    assert cause in ran.err


def test_a_worthless_game_with_no_finding_is_not_told_to_mend_one(udom, mill):
    moved = ("--set", "reward.pouch=0", "--threshold", "not_worth_entering=-1")
    assert "The best return is 0: the other checks need" in udom("probe", mill, *moved, *QUICK).out


def test_a_stopped_probe_writes_what_it_has_and_goes_on(udom, mill, monkeypatch):
    whole, do, done = probed(udom, mill), lazy_jobs._do, []

    def interrupted(part):
        done.append(part.doing)
        if len(done) == 7:
            raise KeyboardInterrupt
        return do(part)

    monkeypatch.setattr(lazy_jobs, "_do", interrupted)
    ran = udom("probe", mill, *QUICK, "--out", "lab")
    assert (ran.status, "was stopped" in Page("lab/report.html").text) == (130, True)
    assert probed(udom, mill) == whole
    assert done[6] == done[7] != done[0]
