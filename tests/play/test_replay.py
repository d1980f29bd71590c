import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from tests.support.dungeon import FIGHT, RULES
from tests.support.play import ENV_IDS, legal_action
from udom_env import load_rules
from udom_env.replay import MAX_BYTES, Replay, ReplayError

FORMAT_1 = Path(__file__).with_name("format-1.json")


def told(moment):
    return "\n".join([*(it for it in moment.story if isinstance(it, str)), moment.situation])


@pytest.mark.parametrize("env_id", ENV_IDS)
def test_a_saved_game_plays_back_as_the_environment_played_it(env_id, tmp_path):
    env, rng, seed = gym.make(env_id, render_mode="ansi"), np.random.default_rng(0), 2**63 + 5
    _, info = env.reset(seed=seed)
    actions, texts, totals, ended = [], [env.render()], [0.0], False
    while not ended and len(actions) < 60:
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


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda it: it.update(format=2, tricks=1), "needs a newer udom-env"),
        (lambda it: it.pop("kind"), "not a replay"),
        (lambda it: it.pop("seed"), "seed: is required"),
        (lambda it: it.update(seed=-1), "seed: must be at least 0"),
        (lambda it: it.update(seed=4), "does not end as recorded|the game ends after"),
        (lambda it: it["actions"].pop(), "does not end as recorded"),
        (lambda it: it["actions"].append("retreat"), "ends after 16 of its 17 actions"),
        (lambda it: it["actions"].insert(2, "atack"), "action 3: .* did you mean 'attack'"),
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
        (FORMAT_1.read_bytes()[:-40], "not JSON"),
        (b"GIF89a\xff\xfe\x00", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "not a replay"),
        (b" " * (MAX_BYTES + 1), "limit of 16 MB"),
    ],
    ids=["cut", "binary", "deep", "list", "large"],
)
def test_a_damaged_file_is_refused(content, cause, tmp_path):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(ReplayError, match=cause):
        Replay.load(tmp_path / "game.json")
