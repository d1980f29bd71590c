import io
import json
import re
import signal
from pathlib import Path

import pytest
from PIL import Image
from rich.cells import cell_len

from tests.support.dungeon import RULES
from tests.support.presets import ONE_ID_A_GAME
from udom_agents.cli.session import matching
from udom_agents.evaluation.simulate import record
from udom_agents.lab.coach import Coach
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.core.registry import preset_of_ids
from udom_env.replay import Replay

FORMAT_1 = Path(__file__).with_name("format-1.json")
BEST_PLAY = json.loads(FORMAT_1.read_bytes())["actions"]  # of icehouse, with seed 3
# Nothing is left to luck: the pouches are worth 5, and retiring at once gives them up.
SURE = {"game": "delve", "trips": 1, "rooms": {"hoard": {"entrance": True, "treasure": 5}}}


@pytest.fixture
def play(udom, monkeypatch):
    def run(keys, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{key}\n" for key in keys)))
        return udom("play", *arguments)

    return run


def file_of(rules):
    Path("rules.json").write_text(json.dumps(rules))
    return "rules.json"


def saved():
    (path,) = Path("replays").iterdir()
    return Replay.load(path)


def names(game):
    return [game.rules.action_names[action] for action in game.actions]


def test_scripted_keys_finish_a_game(play):
    keys = ["?", "", "RAMP", "nonsense", "99", "m", "9", "f", "2", "att", *BEST_PLAY[4:]]
    ran = play(keys, "icehouse", "--seed", 3)
    assert ran.status == 0
    assert names(saved()) == BEST_PLAY
    for shown in ("That is no move", "Which one?", "Milton Dice [3]", "████████░░░░░░ 4/7", "┏━"):
        assert shown in ran.out
    assert "Game over after 16 steps, with a return of 8." in ran.out
    assert "No mistakes against perfect play." in ran.out


@pytest.mark.parametrize("env_id", ONE_ID_A_GAME)
def test_every_game_can_be_played_by_number(play, env_id):
    preset = preset_of_ids()[env_id]
    rules = load_rules(preset)
    game = record(rules, make_agent("random", rules), 0, 6)
    ran = play(["map", *game.actions], preset, "--seed", 0, "--no-review")
    assert ran.status == 0
    assert saved().to_json() == game.to_json()


def test_a_hint_and_the_review_give_exact_values(play):
    ran = play(["hint", "retire"], file_of(SURE))
    assert re.search(r"enter hoard +5.000 +best\s+0 +retreat +0.000 +-5.000", ran.out)
    assert "retire cost 5; best was enter hoard" in ran.out
    assert "≈" not in ran.out


def test_estimates_are_marked(play):
    ran = play(["h", "retire"], "icehouse", "--max-states", 1)
    assert "too large to solve" in ran.err
    assert re.search(r"enter ramp +≈[1-9]", ran.out)
    assert "by the planner's estimates" in ran.out
    assert "perfect" not in ran.out


def test_a_loop_that_pays_for_ever_gets_estimates():
    rules = load_rules(SURE, {"trips": "unlimited", "reward.trip": 1})
    coach = Coach(rules)
    assert coach.values(Replay(rules, 0).start().view()).max() < float("inf")
    assert not coach.exact


def test_nothing_is_solved_until_it_is_needed(play, monkeypatch):
    monkeypatch.setattr("udom_agents.lab.coach.solve", lambda *_, **__: pytest.fail("solved"))
    assert "--resume" in play(["gate", "q"], "sprawling-keep").out


@pytest.mark.parametrize("leaving", [["quit"], []], ids=["quit", "end of input"])
def test_a_game_that_is_left_can_be_resumed(play, leaving):
    ran = play([*BEST_PLAY[:5], *leaving], "icehouse", "--seed", 3)
    path = re.search(r"udom play --resume (.+)", ran.out)[1].strip("'")
    assert "return of 8" in play(BEST_PLAY[5:], "--resume", path).out
    assert names(saved()) == BEST_PLAY


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_does_not_lose_the_game(udom, monkeypatch, number):
    keys = iter(BEST_PLAY[:3])
    monkeypatch.setattr("builtins.input", lambda _: next(keys, None) or signal.raise_signal(number))
    udom("play", "icehouse", "--seed", 3)
    assert names(saved()) == BEST_PLAY[:3]


def test_no_file_is_replaced_unasked(udom, play):
    udom("watch", "icehouse", "--agent", "random", "--steps", 1, "--save", "a.json")
    before = Path("a.json").read_bytes()
    assert "already exists" in play(["ramp"], "icehouse", "--save", "a.json").err
    play(["retreat"], "--resume", "a.json", "--no-review")
    play(["ramp"], "icehouse")
    assert Path("a.json").read_bytes() == before
    assert {it.stem for it in Path("replays").iterdir()} == {"icehouse-1", "icehouse-2"}
    assert "without them" in play([], "icehouse", "--resume", "a.json").err


@pytest.mark.parametrize("width", [20, 44])
def test_odd_names_stay_text_in_a_narrow_terminal(udom, play, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    name = "[red]竜\u202e" + " long" * 30
    rules = RULES | {"rooms": {name: {"entrance": True, "monster": "ogre"}}}
    ran = play(["7", "h", "m", "\x1b[2J", "0", "1"], file_of(rules), "--save", "a.json")
    Replay(load_rules(rules), 0, [7], caption="\x1b[2J").save("b.json")
    out = ran.out + udom("replay", "b.json").out
    assert "[red]竜" in out
    assert not set("\x1b\u202e") & set(out)
    assert max(cell_len(it) for it in out.splitlines() if "a.json" not in it) <= width


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ret", [0, 1]),
        ("1", [1]),
        ("kings 2", [10]),
        ("12", [8]),
        ("7", [7, 9]),
        ("enter 7", [9]),
        ("hall", [7]),
        ("of k", [10]),
        ("2", [10]),
        ("3", []),
    ],
)
def test_what_typing_means(typed, meant):
    names = ["retreat", "retire", "enter Hall", "enter 12", "enter 7", "enter hall of kings 2"]
    assert list(matching(typed, dict(zip([0, 1, 7, 8, 9, 10], names, strict=True)))) == meant


@pytest.mark.parametrize("room", ["1. Gatehouse", "Gatehouse (1)", "1", "#01 gate", "A1"])
def test_a_rooms_number_never_retires_the_party(room):
    assert list(matching("1", {1: "retire", 7: f"enter {room}", 8: "enter 12. Crypt"})) == [1, 7]


def test_watching_and_replaying_show_the_same_game(udom):
    watching = ("watch", "icehouse", "--agent", "optimal", "--seed", 3)
    told = udom(*watching, "--save", "a.json").out
    assert names(Replay.load("a.json")) == BEST_PLAY
    assert "The party clears pit and gains 6 pouches." in told
    assert told.startswith(udom("replay", "a.json").out)
    assert "No mistakes" in udom("replay", "a.json", "--review").out
    udom(*watching, "--steps", 3, "--out", "a.gif", "--save", "b.json")
    assert "Unfinished after 3 steps" in udom("replay", "b.json", "--out", "b.gif").out
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    with Image.open("a.gif") as gif:
        assert gif.n_frames == 4


def test_bad_input_gets_one_message(udom):
    Path("mine.py").write_text(
        "class Wild:\n def __init__(self, rules, seed): pass\n def act(self, view): return [99]"
    )
    for arguments, cause in (
        (["replay", "missing.json"], "missing.json: No such file"),
        (["replay", file_of(SURE)], "not a replay"),
        (["replay", FORMAT_1, "--out", "a.mp4"], "end the name in .gif"),
        (["watch", "icehouse", "--agent", "mine.py:Wild"], "does not fit the rules"),
    ):
        ran = udom(*arguments)
        assert (ran.status, ran.out, ran.err.count("\n"), cause in ran.err) == (2, "", 1, True)
