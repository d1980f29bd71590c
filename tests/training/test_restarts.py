"""Restarts from the archive, and the encoding of inputs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udom_agents.players.basic import pick_evenly
from udom_agents.players.encoding import Thermometer
from udom_agents.training.envs import TrainingEnvs
from udom_agents.training.objective import Objective
from udom_agents.training.restarts import StateArchive
from udom_env import View, load_rules


def envs_of(rules, chance, vary=None, count=256):
    objective = Objective(rules, {}, vary)
    plain = Thermometer(objective.paying.feature_scales, 0)
    envs = TrainingEnvs(objective, count, plain, 1, np.random.default_rng(0))
    envs.restart_chance = chance
    return envs


def positions(envs):
    """All that a restart must bring back together."""
    steps, states = envs.batch.runtimes["steps"], envs.batch.states
    parts = zip(states, steps, envs.inputs, envs.masks, envs.memory, strict=True)
    return [b"".join(part.tobytes() for part in row) for row in parts]


@pytest.mark.parametrize("vary", [None, {"party.morale": "4,9"}])
@pytest.mark.parametrize("chance", [0, 0.7])
def test_an_episode_begins_at_the_true_start_or_where_an_earlier_one_stood(
    chance, vary, monkeypatch
):
    monkeypatch.setattr(TrainingEnvs, "_move_at_random", lambda envs, rows: None)
    envs, rng = envs_of(load_rules("icehouse"), chance, vary), np.random.default_rng(1)
    seen, restarted = set(positions(envs)), []
    for number in range(100):
        envs.memory[:, 0] = rng.random(len(envs))
        step = envs.step(pick_evenly(envs.masks, rng))
        now = positions(envs)
        seen |= {now[row] for row in np.setdiff1d(np.arange(len(envs)), step.ended)}
        assert {now[row] for row in step.ended} <= seen
        np.testing.assert_equal(envs.inputs, envs.batch.observe())
        if number > 50:
            restarted += envs.batch.runtimes["steps"][step.ended].astype(bool).tolist()
    assert 0.7 * chance <= np.mean(restarted) <= chance


def test_a_choice_that_the_policy_never_makes_is_still_practised():
    rules = load_rules("icehouse")
    envs, retire = envs_of(rules, 0.7), rules.action_names.index("retire")
    reached = np.zeros(len(rules.feature_names), bool)
    for _ in range(400):
        envs.step(np.where(envs.masks[:, retire], retire, rules.action_names.index("retreat")))
        reached |= envs.inputs.any(axis=0)
        np.testing.assert_equal(envs.masks, View(rules, envs.batch.states).masks)
        assert not envs.batch.status.any()
    assert reached[rules.feature_names.index("explored: drain")]


def test_half_of_a_cell_keeps_the_earliest_states():
    steps, rng = np.zeros(1000, int), np.random.default_rng(0)
    archive = StateArchive(np.ones(1), steps, [], rng)
    for now in [*[5] * 10, *[2] * 300, *[90] * 300]:
        steps[:] = now
        archive.add(np.ones((1000, 1), np.float32))
    archive.restore(np.arange(1000))
    assert set(steps) == {2, 90}
    assert (steps == 2).mean() == pytest.approx(0.5, abs=0.05)


def test_the_curves_count_only_episodes_from_the_true_start():
    means = []
    for chance in (0, 0.7):
        envs, rng = envs_of(load_rules("icehouse"), chance, count=2048), np.random.default_rng(1)
        for _ in range(100):
            envs.step(pick_evenly(envs.masks, rng))
        means.append(envs.log.take_means())
    assert means[1]["length"] == pytest.approx(means[0]["length"], rel=0.05)
    assert means[1]["counters/rooms"] == pytest.approx(means[0]["counters/rooms"], rel=0.1)


def test_a_rare_feature_is_restored_far_more_often_than_it_is_seen():
    numbers, observations = np.arange(1000), np.zeros((1000, 2), np.float32)
    observations[7, 1] = 1
    archive = StateArchive(np.ones(2), np.zeros(1000, int), [numbers], np.random.default_rng(0))
    assert not archive
    archive.add(observations)
    archive.restore(np.arange(1000))
    assert (numbers == 7).mean() > 0.85


@given(st.lists(st.integers(1, 40), min_size=1, max_size=5), st.integers(0, 20), st.data())
def test_a_thermometer_keeps_the_features_and_spells_out_each_count(scales, most, data):
    counts = [data.draw(st.integers(0, 2 * scale)) for scale in scales]
    observation = (np.array([counts]) / scales).astype(np.float32)
    encoder = Thermometer(np.array(scales, float), most)
    (inputs,), first = encoder(observation), len(scales)
    np.testing.assert_equal(inputs[:first], observation[0])
    for count, scale in zip(counts, scales, strict=True):
        width = min(scale, most) if scale > 1 else 0
        columns, first = inputs[first : first + width], first + width
        assert columns.sum() == pytest.approx(min(count / scale, 1) * width, abs=1e-4)
        assert sorted(columns, reverse=True) == list(columns)
        assert ((columns >= 0) & (columns <= 1)).all()
    assert first == len(inputs) == encoder.size


def test_only_a_restarted_episode_is_cut_short_and_it_counts_as_a_time_out():
    rules, rng = load_rules("thawing-keep"), np.random.default_rng(1)
    for chance in (0, 0.7):
        envs, cuts = envs_of(rules, chance), 0
        envs.cut_chance = 1
        for _ in range(60):
            restarted = np.flatnonzero(envs._restarted)
            step = envs.step(pick_evenly(envs.masks, rng))
            assert set(step.timed_out) <= set(restarted) <= set(step.ended)
            assert len(step.final_inputs) == len(step.timed_out)
            cuts += len(step.timed_out)
        assert (cuts > 0) == (chance > 0)
