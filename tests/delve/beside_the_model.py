"""Holding the compiled rules of any Delve file to the plain model."""

import json
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import reject
from hypothesis import strategies as st

from tests.solver.agreement import assert_agrees
from tests.solver.oracle import Oracle, TooManyStates
from tests.support.chances import assert_fits
from tests.support.house_reference import model_of
from tests.support.play import legal_action, plain
from udom_agents.players import make_agent
from udom_env import load_rules
from udom_env.runtime.narration import show_step

seeds = st.integers(0, 2**32)
PHASES = ("choosing", "fighting", "facing", "at obstacle")
PAID_FOR = {
    "pouch": "pouches",
    "death": "deaths",
    "trip": "new_trips",
    "kill": "kills",
    "room": "rooms",
    "step": "legal_actions",
    "illegal": "illegal_actions",
    "goal": "goals",
}


def position_seen(rules, observation):
    """The whole position, read from the observation by its feature names alone."""
    counts = observation * rules.feature_scales
    assert np.allclose(counts, np.rint(counts), rtol=1e-6, atol=0)
    seen = dict(zip(rules.feature_names, np.rint(counts).astype(int).tolist(), strict=True))

    def flagged(prefix):
        return [name[len(prefix) :] for name, on in seen.items() if on and name.startswith(prefix)]

    (phase,) = [phase for phase in PHASES if seen[phase]] or ["over"]
    (room,), (monster,) = flagged("in: ") or [None], flagged("monster: ") or [None]
    (door,) = flagged("breaching: ") or [None]
    extension = {key: flagged(f"{key}: ") for key in ("found", "missed", "breached", "sprung")}
    extension |= {key: bool(seen.get(key)) for key in ("unseen", "guarded")} | {"door": door}
    if rules.spec.has_mutants:
        uses = {name[6:]: count for name, count in seen.items() if name.startswith("uses: ")}
        extension |= {key: seen.get(key, 0) for key in ("blunted", "tunnel")}
        extension |= {"alive": flagged("alive: "), "uses": uses}
    extension = extension if rules.spec.extended else {}
    if rules.spec.has_house:
        counters = {name[9:]: count for name, count in seen.items() if name.startswith("counter: ")}
        extension |= {"counters": counters, "waiting": seen.get("monsters waiting", 0)}
        extension |= {"blunted": seen.get("blunted", 0)}
    return extension | {
        "phase": phase,
        "morale": seen["morale"],
        "full_morale": seen["full morale"],
        "trips_left": seen["trips left"] if rules.spec.trips else seen["trips left"] or None,
        "dead": rules.spec.party.size - seen["alive"],
        "carried": seen["carried"],
        "explored": flagged("explored: "),
        "cleared": flagged("cleared: "),
        "room": room,
        "monster": monster,
        "power": seen["power"] if monster else seen["power"] or None,
        "toughness": seen["toughness"] or None,
    }


def check_invariants(rules, position, info):
    party = rules.spec.party
    assert position["morale"] <= position["full_morale"] <= rules.spec.morale_cap
    assert position["morale"] > 0 or position["phase"] == "over"
    assert position["dead"] == info["deaths"] <= party.size
    assert position["carried"] <= info["pouches"]
    assert info["flights"] <= info["retreats"]
    assert len(position["cleared"]) <= info["cleared"] <= info["rooms"]
    assert info["action_mask"].any()


def follow(source, steps, seed, choose=legal_action, slips=0.05):
    """Play beside the model, checking every step. Gives the positions that came up."""
    env, twin = (gym.make("udom/Delve-v0", rules=source, render_mode="ansi") for _ in range(2))
    env, twin, rng = env.unwrapped, twin.unwrapped, np.random.default_rng(seed)
    rules = env.rules
    model, positions, ended = model_of(rules), [], True
    env.reset(seed=seed)
    for _ in range(steps):
        if ended:
            (observation, info), state, total, length = env.reset(), model.start, 0.0, 0
            assert position_seen(rules, observation) == model.position(state)
        assert info["action_mask"].nonzero()[0].tolist() == model.legal(state)
        saved = json.loads(json.dumps(env.get_state()))
        assert plain(twin.set_state(saved)) == plain((observation, info))
        assert twin.get_state() == saved

        careless = rng.random() < slips
        action = rng.integers(env.action_space.n) if careless else choose(info["action_mask"], rng)
        observation, reward, terminated, truncated, info = output = env.step(action)
        assert plain(twin.step(action)) == plain(output)
        assert twin.render() == env.render()
        position = env.get_state()["position"]
        allowed = [
            after
            for _, paid, after in model.outcomes(state, action)
            if float(paid) == pytest.approx(reward)
            and (terminated if after is None else model.position(after) == position)
        ]
        assert len(allowed) == 1, (model.position(state), action, reward, position)
        state, total, length, ended = (
            allowed[0],
            total + reward,
            length + 1,
            terminated or truncated,
        )

        assert truncated == (length == rules.max_steps and not terminated)
        assert observation in env.observation_space
        assert position_seen(rules, observation) == position
        paid = sum(price * info.get(PAID_FOR[name], 0) for name, price in rules.spec.reward)
        assert total == pytest.approx(paid, abs=1e-9)
        check_invariants(rules, position, info)
        if ended:
            assert plain(twin.set_state(env.get_state())) == plain((observation, info))
        positions.append(position)
    return positions


def assert_fair(source, seed):
    """From the start, and then from the commonest position that each step leads to."""
    rules, rng = load_rules(source), np.random.default_rng(seed)
    envs, model = gym.make_vec("udom/Delve-v0", 4000, rules=rules), model_of(rules)
    envs.reset(seed=seed)
    state, here = model.start, np.ones(envs.num_envs, bool)
    for _ in range(6):
        action = legal_action(envs.action_masks()[here.argmax()], rng)
        observations, _, terminated, _, _ = envs.step(np.full(envs.num_envs, action))
        chances, states = Counter(), {}
        for chance, _, after in model.outcomes(state, action):
            chances[after] += chance
        observations[terminated] = 0
        rows = observations.view((np.void, observations[0].nbytes))[:, 0]
        counts = Counter(rows[here].tolist())
        for row in counts:
            seen = position_seen(rules, np.frombuffer(row, np.float32)) if any(row) else None
            (states[row],) = (
                after for after in chances if (after and model.position(after)) == seen
            )
        assert_fits({states[row]: count for row, count in counts.items()}, chances)
        commonest = max(counts, key=counts.get)
        state, here = states[commonest], here & (rows == np.void(commonest))
        if state is None:
            break


def assert_solvers_agree(rules):
    """For Hypothesis, which draws another file if this one is too large for the oracle."""
    try:
        oracle = Oracle(rules, most_states=150)
    except TooManyStates:
        reject()
    assert_agrees(rules, oracle)


def assert_legal_and_told(rules, player, seed):
    """Telling a step draws faces to fit its result, which fails if it misreads the check."""
    env, agent = gym.make("udom/Delve-v0", rules=rules).unwrapped, make_agent(player, rules)
    env.reset(seed=seed)
    for _ in range(25):
        (action,) = agent.act(env._batch.view())
        assert env.action_masks()[action]
        assert show_step(env._batch, action)
        if any(env.step(action)[2:4]):
            env.reset()
