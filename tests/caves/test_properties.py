"""What holds in any campaign, on random files."""

import json
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.caves.worlds import campaigns
from tests.support.any_game import check_any_game
from tests.support.stepping import legal, step
from udom_agents.players import make_agent
from udom_agents.players.scripted import every_script
from udom_env import load_rules
from udom_env.games.udom.crossing.surface import SurfaceSpec
from udom_env.games.udom.hero.schema import UdomSpec
from udom_env.runtime.batch import Batch
from udom_env.runtime.snapshots import capture

SEEDS = st.integers(0, 1000)


def random_play(rules, seed, games=16, steps=60):
    batch, agent = Batch(rules, games), make_agent("random", rules, seed)
    batch.seed(range(seed, seed + games))
    batch.reset()
    for _ in range(steps):
        observations, _ = batch.step(agent.act(batch.view()))
        yield batch, observations


def positions_in(rules, seed, phase, count):
    found = [
        capture(batch, row)["position"]
        for batch, _ in random_play(rules, seed)
        for row in np.flatnonzero(batch.states["phase"] == phase)[:1]
    ]
    return random.Random(seed).sample(found, min(count, len(found)))


def sub_game(rules, schema, hero, **keys):
    """Another game, with the campaign's dice and the hero as the sheet now stands."""
    sheet = {key: hero[key] for key in ("build", "weapon", "armor", "tools", "abilities")}
    sheet["ranks"] = {name: skill["rank"] for name, skill in hero["skills"].items()}
    shared = {key: rules.to_dict()[key] for key in schema.model_fields if key != "reward"}
    return load_rules(shared | {"hero": sheet, **keys})


def spread(result, key):
    chances = Counter()
    for chance, position in result.ends:
        chances[json.dumps(key(position))] += chance
    return dict(chances)


@settings(max_examples=5)
@given(campaigns(), SEEDS)
def test_any_game_can_be_observed_saved_told_and_scripted(file, seed):
    check_any_game(file, seed)


@settings(max_examples=5)
@given(campaigns().filter(lambda file: "'foe'" in repr(file)), SEEDS)
def test_a_fight_has_a_duels_outcomes_and_chances(file, seed):
    rules = load_rules(file)
    forbid = sorted({"defend", "parley", "run"} & set(rules.spec.forbid))
    for position in positions_in(rules, seed, phase=3, count=2):
        foe = rules.spec.atlas.rooms[position["room"]].foe
        duel = sub_game(rules, UdomSpec, position["hero"], game="duel", foe=foe, forbid=forbid)
        twin = {"hp": position["hp"], "armor": position["armor"], **position["fight"]}
        actions = legal(rules, position)
        assert [it.removeprefix("use ") for it in actions] == legal(duel, twin)
        for action in actions:
            here, there = (
                step(rules, position, action),
                step(duel, twin, action.removeprefix("use ")),
            )
            keys = position["fight"]
            assert spread(
                here, lambda it: [it["hp"], it["armor"], it.get("fight")]
            ) == pytest.approx(
                spread(
                    there,
                    lambda it, keys=keys: [
                        it["hp"],
                        it["armor"],
                        {key: it[key] for key in keys} if "foe_hp" in it else None,
                    ],
                )
            )


@settings(max_examples=5)
@given(campaigns().filter(lambda file: file["routes"]), SEEDS)
def test_a_journey_has_a_crossings_outcomes_and_chances(file, seed):
    rules = load_rules(file, {"days": 30, "forbid": [], "tools.felt boots.organic": False})
    for position in positions_in(rules, seed, phase=4, count=2):
        ends = tuple(rules.spec.atlas.caves.index(position[key]) for key in ("cave", "bound_for"))
        route = {name: dict(it) for name, it in rules.spec.atlas.trails[ends].items()}
        crossing = sub_game(rules, SurfaceSpec, position["hero"], game="crossing", route=route)
        counts, way = ("hp", "armor", "gel"), position["journey"]
        twin = {key: position[key] for key in counts} | way
        assert legal(rules, position) == legal(crossing, twin)

        def seen(it, keys=(*counts, *way)):
            return [(it | it.get("journey", {})).get(key) for key in keys]

        for action in legal(rules, position):
            here, there = (
                step(rules, position | {"watches": 9}, action),
                step(crossing, twin, action),
            )
            assert spread(here, seen) == pytest.approx(spread(there, seen))
            assert here.counters["watches"] == pytest.approx(there.counters["watches"])


@settings(max_examples=6)
@given(campaigns(), SEEDS)
def test_the_books_balance_and_the_observation_holds_the_whole_state(file, seed):
    rules, states = load_rules(file), {}
    spec, rooms = rules.spec, np.arange(len(rules.spec.atlas.rooms))
    treasures = np.array([room.treasure for room in spec.atlas.rooms.values()], int)
    for batch, observations in random_play(rules, seed):
        state, counters, playing = batch.states, batch.counter_records, batch.status == 0
        taken = (state["looted"][:, None] >> rooms & 1) @ treasures
        income = taken + counters["sold"] * spec.home.gel_price
        assert (income == counters["treasure"] + counters["lost"] + state["carried"]).all()
        purse = (spec.home.purse + counters["treasure"] - counters["spent"]) * bool(spec.home.sells)
        assert (state["purse"] == purse).all()
        assert (state["clock"] + counters["watches"] == spec.watches)[playing].all()
        for observation, game in zip(observations, state, strict=True):
            assert states.setdefault(observation.tobytes(), game.tobytes()) == game.tobytes()


@settings(max_examples=4)
@given(campaigns(), SEEDS)
def test_scripts_and_their_variations_play_legally_to_the_end(file, seed):
    rules, generator = load_rules(file, {"days": 3}), np.random.default_rng(seed)
    for script in list(every_script(rules).values())[::3]:
        for _ in range(seed % 30):
            script.style = rules.game.vary_style(rules.spec, script.style, generator)
        batch, ended = Batch(rules, 8), np.zeros(8, bool)
        batch.reset()
        for _ in range(rules.max_steps):
            actions = script.act(batch.view())
            assert batch.masks[np.arange(8), actions].all()
            batch.step(actions, observe=False)
            ended |= batch.status != 0
            if ended.all():
                break
        assert ended.all()
