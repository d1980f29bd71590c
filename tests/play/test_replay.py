import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from tests.support.dungeon import FIGHT, RULES
from tests.support.play import legal_action
from tests.support.presets import ONE_ID_A_GAME
from udom_env import load_rules
from udom_env.replay import MAX_MEGABYTES, Replay, ReplayError

FORMAT_1 = Path(__file__).with_name("format-1.json")
MASKED = Path(__file__).with_name("format-1-masked.json")  # beside it, what format 1 told of it


def told(moment):
    return "\n".join([*(it for it in moment.story if isinstance(it, str)), moment.situation])


@pytest.mark.parametrize("env_id", ONE_ID_A_GAME)
def test_a_saved_game_plays_back_as_the_environment_played_it(env_id, tmp_path):
    env, rng, seed = gym.make(env_id, render_mode="ansi"), np.random.default_rng(0), 2**63 + 5
    _, info = env.reset(seed=seed)
    actions, texts, totals, ended = [], [env.render()], [0.0], False
    while not ended and len(actions) < 25:
        illegal = len(actions) == 2 and not info["action_mask"].all()
        actions.append(
            info["action_mask"].argmin() if illegal else legal_action(info["action_mask"], rng)
        )
        _, reward, terminated, truncated, info = env.step(actions[-1])
        texts.append(env.render())
        totals.append(totals[-1] + reward)
        ended = terminated or truncated
    saved = Replay(env.unwrapped.rules, seed, actions, caption="Ünë 竜")
    saved.save(tmp_path / "game.json")
    loaded = Replay.load(tmp_path / "game.json")
    moments = list(loaded.moments())
    assert (loaded, loaded.rules.name) == (saved, saved.rules.name)
    assert list(map(told, moments)) == texts
    assert [moment.total for moment in moments] == pytest.approx(totals)
    assert moments == list(saved.moments())  # the faces of the dice too


def test_a_game_may_start_from_a_position(tmp_path):
    rules = load_rules(RULES)
    attacks = [rules.action_names.index("attack")] * 3
    Replay(rules, 0, attacks, FIGHT).save(tmp_path / "game.json")
    first, *_, last = Replay.load(tmp_path / "game.json").moments()
    assert "Fighting ogre" in first.situation
    assert last.total == 6


def test_a_format_1_file_opens():
    *_, last = Replay.load(FORMAT_1).moments()
    assert (last.steps, last.total, last.ending) == (16, 8, "Game over")


def test_masked_actions_of_format_1_still_change_nothing(tmp_path):
    stored, replay = json.loads(MASKED.read_bytes()), Replay.load(MASKED)
    moments = list(replay.moments())
    assert [told(it) for it in moments] == MASKED.with_suffix(".txt").read_text().split("\n\n")
    assert (moments[-1].total, moments[-1].ending) == (stored["outcome"]["total"], "Out of steps")
    replay.save(tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_bytes())
    assert (again["format"], again["outcome"]) == (2, stored["outcome"])
    assert Replay.load(tmp_path / "again.json") == replay

    env = gym.make("udom/Delve-v0", rules=replay.rules).unwrapped
    env.reset(seed=replay.seed)
    assert not any(env.step(action)[4]["illegal_actions"] for action in replay.actions)
    assert env.get_state()["position"] == stored["outcome"]["position"]


def test_the_commands_take_a_format_1_game_with_masked_actions(udom):
    ran = udom("replay", MASKED, "--review")
    assert ran.status == 0
    assert "cannot stand now, so nothing happens" in ran.out
    assert "of 14 moves" in ran.out


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda it: it.update(format=3, tricks=1), "needs a newer udom-env"),
        (lambda it: it.pop("kind"), "not a replay"),
        (lambda it: it.pop("seed"), "seed: is required"),
        (lambda it: it.update(seed=-1), "seed: must be at least 0"),
        (lambda it: it.update(seed=4), "does not end as recorded|the game ends after"),
        (lambda it: it["actions"].pop(), "does not end as recorded"),
        (lambda it: it["actions"].append("retreat"), "ends after 16 of its 17 actions"),
        (lambda it: it["actions"].insert(2, "atack"), "action 3: .* did you mean 'attack'"),
        (
            lambda it: it.update(format=2, skipped=[{"step": 99, "action": "stand"}]),
            "skipped: the game has only 17 steps",
        ),
        (lambda it: it["outcome"].update(total=9), "outcome.total is 8.0, not 9.0"),
        (lambda it: it["rules"]["party"].update(size=5), "rules have been changed"),
        (lambda it: it["rules"]["party"].update(size="many"), "party.size: must be a whole"),
        (lambda it: it.update(position={"morale": 99}), "position: morale: must be from 1 to 7"),
    ],
)
def test_an_edited_file_is_refused_with_the_cause(edit, cause, tmp_path):
    data = json.loads(FORMAT_1.read_bytes())
    edit(data)
    (tmp_path / "edited.json").write_text(json.dumps(data))
    with pytest.raises(ReplayError, match=f"edited.json: .*({cause})"):
        Replay.load(tmp_path / "edited.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FORMAT_1.read_bytes()[:-40], "line .*not valid JSON"),
        (b"GIF89a\xff\xfe\x00", "not readable as text"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "not a replay"),
        (b" " * (MAX_MEGABYTES * 2**20 + 1), "limit of 16 MB"),
    ],
    ids=["cut", "binary", "deep", "list", "large"],
)
def test_a_damaged_file_is_refused(content, cause, tmp_path):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(ReplayError, match=cause):
        Replay.load(tmp_path / "game.json")


def test_a_game_that_an_unpaid_refund_changed_opens_up_to_that_step(tmp_path, caplog):
    replay = Replay.load(FORMAT_1.with_name("format-1-refund.json"))
    assert replay.steps == 8
    assert "parts from its record at step 8 of 9" in replay.caption
    assert "never paid for" in caplog.text
    replay.save(tmp_path / "again.json")
    assert Replay.load(tmp_path / "again.json") == replay
