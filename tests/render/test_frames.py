import copy
import io
import pickle

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from tests.render.places import ODD_NAMES, warren
from tests.support.play import legal_action, legal_actions, plain, play
from tests.support.presets import ONE_ID_A_GAME
from tests.support.processes import run_python
from udom_env import load_rules
from udom_env.core.display import Board, Gauge, Roll
from udom_env.render import colours, panel
from udom_env.render.frame import HEIGHT, WIDTH, draw_frame
from udom_env.render.gif import gif_parts
from udom_env.render.picture_map import draw_map
from udom_env.replay import Replay


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.mark.parametrize("env_id", ONE_ID_A_GAME)
def test_frames_keep_their_size_and_leave_the_game_alone(env_id):
    silent, drawn = gym.make(env_id), gym.make(env_id, render_mode="rgb_array")
    assert plain(silent.reset(seed=1)) == plain(drawn.reset(seed=1))
    frames = [drawn.render()]
    for seed in range(4):
        assert plain(play(silent, 1, seed)) == plain(play(drawn, 1, seed))
        frames.append(drawn.render())
    assert {(frame.shape, frame.dtype.name) for frame in frames} == {((HEIGHT, WIDTH, 3), "uint8")}
    assert any((frame != frames[0]).any() for frame in frames)
    for twin in (drawn, copy.deepcopy(drawn), pickle.loads(pickle.dumps(drawn))):
        assert np.array_equal(twin.render(), frames[-1])


def test_the_vector_environment_draws_what_single_ones_do():
    native, single = (
        gym.make_vec("udom/DelveSmall-v0", 2, mode, render_mode="rgb_array")
        for mode in ("vector_entry_point", "sync")
    )
    rng = np.random.default_rng(0)
    native.reset(seed=0), single.reset(seed=0)
    for _ in range(6):
        actions = legal_actions(native.action_masks(), rng)
        native.step(actions), single.step(actions)
        assert np.array_equal(native.render(), single.render())


def test_a_window_shows_each_step_and_closes():
    import pygame

    env, twin = (gym.make("udom/DelveSmall-v0", render_mode=it) for it in ("human", "rgb_array"))
    env.unwrapped.metadata["render_fps"] = 1_000
    for each in (env, twin):
        each.reset(seed=0)
        play(each, 2)
    window = env.unwrapped._window._window
    assert np.array_equal(
        pygame.surfarray.array3d(window.get_surface()), twin.render().swapaxes(0, 1)
    )
    assert env.render() is None
    assert pickle.loads(pickle.dumps(env)).unwrapped.get_state() == twin.unwrapped.get_state()
    pygame.event.post(pygame.event.Event(pygame.WINDOWCLOSE, window=window))
    play(env, 2)
    assert env.unwrapped._window._window is None
    env.close()
    env.close()


def test_nothing_for_pictures_is_loaded_until_one_is_drawn():
    code = (
        "import sys, gymnasium as gym, udom_env\n"
        "env = gym.make('udom/Fight-v0', render_mode='rgb_array'); env.reset()\n"
        "print('PIL' in sys.modules); env.render()\n"
        "print({'pygame', 'matplotlib'} & {*sys.modules})"
    )
    assert run_python("-c", code).split() == ["False", "set()"]


def test_record_video(tmp_path):
    moviepy = pytest.importorskip("moviepy")
    env = gym.make("udom/DelveSmall-v0", render_mode="rgb_array")
    env, rng = gym.wrappers.RecordVideo(env, str(tmp_path / "videos")), np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(2):
        *_, info = env.step(legal_action(info["action_mask"], rng))
    env.close()
    with moviepy.VideoFileClip(next(tmp_path.glob("videos/*.mp4"))) as clip:
        assert (tuple(clip.size), clip.n_frames) == ((WIDTH, HEIGHT), 3)


def test_the_view_follows_the_party_through_a_large_dungeon():
    rules = load_rules(warren(60))
    before = rules.spec.map.ways_in()
    way, room = [], 59
    while room is not None:
        way, room = [room, *way], before[room]
    moments = list(
        Replay(rules, 0, [rules.action_names.index(f"enter room {n}") for n in way]).moments()
    )
    assert [moment.board.here for moment in moments[1:]] == way
    for moment in moments[1::4]:
        pane = np.asarray(draw_frame(rules, moment))[:, : WIDTH * 2 // 3]
        assert (pane == ImageColor.getrgb(colours.PARTY)).all(axis=2).sum() > 4_000


def test_rooms_whose_letters_the_font_lacks_still_differ():
    rooms = {
        name: {"entrance": True, "treasure": 1} for name in ("竜", "虎", "зал", *ODD_NAMES[1:-1])
    }
    shapes, *_ = draw_map(load_rules({"game": "delve", "rooms": rooms}).places, "")
    assert {"1. 竜", "2. 虎", "зал"} <= {getattr(shape, "text", None) for shape in shapes}


def test_too_much_to_show_stays_inside_its_panel():
    events = [Roll("Dice " * 30, [3] * 100, [6, 20, 4, 0] * 25, "3 + " * 100), "word " * 200] * 20
    board = Board([Gauge("é" * 200, 5, 1_000, n % 2 == 0) for n in range(30)], {"a": "b"}, None, {})
    for block in (panel.story([*events, "The end."], 272, 400), panel.standing(board, 272, 400)):
        assert 300 < block.height <= 400
        assert max(shape.x for shape in block.shapes) <= 272
    assert panel.story([*events, "The end."], 272, 400).shapes[-1].text == "The end."


def test_a_gif_holds_each_frame():
    rules = load_rules("icehouse")
    frames = [draw_frame(rules, it) for it in Replay(rules, 3, [7, 9, 0]).moments()]
    with Image.open(io.BytesIO(b"".join(gif_parts((it, 0.5) for it in frames)))) as gif:
        for stored, frame in zip(ImageSequence.Iterator(gif), frames, strict=True):
            assert stored.info["duration"] == 500
            assert np.abs(np.asarray(stored.convert("RGB"), int) - np.asarray(frame)).max() < 50


def test_what_was_taken_from_the_partys_room_is_not_grey_on_blue():
    rooms = {"hall": {"entrance": True, "treasure": 1, "doors": "pit"}, "pit": {"treasure": 1}}
    rules = load_rules({"game": "delve", "rooms": rooms})
    *_, moment = Replay(rules, 0, [rules.action_names.index("enter hall")]).moments()
    pane = np.asarray(draw_frame(rules, moment))[HEIGHT // 5 :, : WIDTH * 2 // 3]
    rows, columns = np.nonzero((pane == ImageColor.getrgb(colours.PARTY)).all(axis=2))
    room = pane[rows.min() + 12 : rows.max() - 8, columns.min() + 12 : columns.max() - 8]
    assert room.size
    assert not (room == ImageColor.getrgb(colours.FAINT_INK)).all(axis=2).any()
