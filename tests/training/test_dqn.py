"""DQN: its update against autograd, and what it remembers."""

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from udom_agents.training.dqn import DQN, Replay, Transitions
from udom_agents.training.goal import Goal
from udom_agents.training.settings import load_settings
from udom_env import load_rules


def model_of(overrides=None, **settings):
    settings = load_settings({"algorithm": "dqn", "envs": 256, "layers": [16]} | settings)
    return DQN(Goal(load_rules("one-fight", overrides), {}), settings, torch.device("cpu"), seed=0)


def copy_of(nets):
    state = nets.state()
    first, last = (torch.nn.Linear(*state[f"actor.{n}.weight"].shape[::-1]) for n in (0, 1))
    for depth, layer in enumerate([first, last]):
        layer.load_state_dict({kind: state[f"actor.{depth}.{kind}"] for kind in ("weight", "bias")})
    return torch.nn.Sequential(first, torch.nn.ReLU(), last)


def test_updates_agree_with_autograd():
    model = model_of(gamma=0.9, target_rate=0.3)
    for _ in range(12):
        steps = model.explore(1)
    assert 0 < steps.goes_on.mean() < 1
    net, target, rows = copy_of(model.nets), copy_of(model.target), torch.arange(256)
    optimizer = torch.optim.Adam(net.parameters(), lr=0.02, eps=1e-5)
    for _ in range(6):
        worth = target(steps.following)[rows, net(steps.following).argmax(dim=1)].detach()
        aims = steps.rewards + 0.9 * steps.goes_on * worth
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(net(steps.observations)[rows, steps.actions], aims).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 0.5)
        optimizer.step()
        for slow, quick in zip(target.parameters(), net.parameters(), strict=True):
            slow.data.lerp_(quick.data, 0.3)
        model.update(steps, rate=0.02)
    for ours, theirs in [(model.nets, net), (model.target, target)]:
        torch.testing.assert_close(
            copy_of(ours).state_dict(), theirs.state_dict(), atol=1e-4, rtol=0
        )


def test_a_time_out_goes_on_from_where_the_game_stood():
    model = model_of({"max_steps": 4})
    for _ in range(4):
        steps = model.explore(1)
    restarted = model.games.seats["steps"] == 0
    timed_out = restarted & (steps.goes_on.numpy() == 1)
    assert 0 < timed_out.sum() < restarted.sum()
    assert (steps.following.numpy()[timed_out] != model.observations[timed_out]).any()
    np.testing.assert_equal(steps.following.numpy()[~restarted], model.observations[~restarted])


@given(st.integers(1, 4), st.integers(1, 5), st.integers(1, 12))
def test_the_replay_holds_the_latest_steps(games, slots, additions):
    replay = Replay(games * slots)
    for numbers in torch.arange(games * additions).split(games):
        replay.add(Transitions(*[numbers] * 5))
    held = replay.select(torch.arange(len(replay))).actions
    assert sorted(held.tolist()) == list(range(games * additions))[-games * slots :]


def test_a_restored_target_is_the_restored_net():
    model, fresh = model_of(), model_of()
    model.improve()
    fresh.restore(model.snapshot(), model.steps)
    torch.testing.assert_close(fresh.target.weights, model.nets.weights)
