"""A small world for set positions, and random ones for Hypothesis."""

from hypothesis import strategies as st

from tests.crossing.files import POOLS, STRETCHES, SURFACE, some
from udom_env import load_rules
from udom_env.games.udom.caves.world import Tactic

# Still air. A check against 0 always passes, and one against 99 always fails.
FILE = {
    "game": "caves",
    "heroes": ["envoy", "soldier"],  # the envoy has HP 10, 2 of armor, and rank 4 in social
    "days": 5,
    "weather": {"still": {}},
    "journey": {"weather": "still"},
    "home": {"sells": ["spear", "plate", "felt boots"], "gel_price": 3},
    "caves": {
        "hearth": {"rooms": {"cellar": {"entrance": True, "doors": "shaft", "treasure": 1}}},
        "mine": {
            "rooms": {
                "gate": {"entrance": True, "foe": "bandit", "ways": ["talk", "sneak"]},
                "hall": {"doors": "gate", "against": {"run": 0, "endure": 99}, "treasure": 5},
                "shaft": {"doors": "hall", "against": {"endure": 99}, "harm": "d2"},
            }
        },
        "crag": {},
    },
    "routes": {
        "track": {
            "between": ["hearth", "mine"],
            "stretches": {"moor": {"terrain": "heath"}, "fen": {"terrain": "swamp"}},
        },
        "climb": {"between": ["mine", "crag"], "stretches": {"scree": {"terrain": "rock"}}},
    },
}


_UNCHANGED = load_rules(FILE)  # its tables are slow to build


def world(changes=None):
    return load_rules(FILE, changes) if changes else _UNCHANGED


def envoy(**changes):
    return {"build": "envoy", **changes}


def facing(room, **more):
    return {"phase": "facing", "cave": "mine", "room": room, **more}


def fighting(**more):
    return facing("gate", **more) | {"phase": "fighting"}


def travelling(at=None, goo=None, **more):
    return {"phase": "travelling", "bound_for": "mine", "journey": {"at": at, "goo": goo}, **more}


_WAYS = some(talk=POOLS, sneak=POOLS, run=POOLS, endure=POOLS)
_FOES = st.sampled_from(["cave rat", "bandit", "shellback", "ogre"])
_CHALLENGES = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"against": _WAYS}),
    st.fixed_dictionaries(
        {"foe": _FOES, "ways": st.lists(st.sampled_from(["sneak", "run"]))},
        optional={"against": _WAYS},
    ),
    st.fixed_dictionaries({"against": some(run=POOLS).map(lambda it: it | {"endure": "d6"})}).map(
        lambda room: room | {"harm": "d4"}
    ),
)
_WARES = ["hatchet", "halberd", "plate", "clothes", "felt boots", "warming stone", "warding charm"]
_OPTIONS = {
    "time": some(day=st.integers(2, 6), retry=st.integers(0, 2), rest=st.integers(1, 3)),
    "learning": some(safe_checks=st.booleans(), max_rank=st.just(5), max_points=st.just(4)),
    "exit": some(reset_rooms=st.booleans()),
    "skills": some(use=st.just("always"), head_start=st.just(1)),
    "middie": some(ties=st.just("attacker")),
    "first_strike": st.booleans(),
    "forbid": st.lists(st.sampled_from(Tactic.__args__), max_size=2) | st.just(["practice"]),
}


@st.composite
def campaigns(draw):
    caves, routes, named = {}, {}, []
    for cave in "abc"[: draw(st.integers(1, 3))]:
        rooms, by_tunnel = {}, named and draw(st.booleans())
        for name in (f"{cave}{n}" for n in range(draw(st.integers(bool(by_tunnel), 3)))):
            choices = list(rooms) or (named if by_tunnel else [])
            doors = (
                draw(st.lists(st.sampled_from(choices), min_size=1, max_size=2)) if choices else []
            )
            room = {"entrance": not rooms, "doors": doors, "treasure": draw(st.integers(0, 3))}
            rooms[name] = room | draw(_CHALLENGES)
        if caves and not (by_tunnel and draw(st.booleans())):
            ends = [draw(st.sampled_from(list(caves))), cave]
            routes[f"to {cave}"] = {"between": ends, "stretches": draw(STRETCHES)}
        caves[cave] = {"rooms": rooms}
        named += rooms
    builds = st.sampled_from(["soldier", "warden", "reaver", "scout", "envoy"])
    heroes = draw(st.lists(builds, min_size=1, max_size=2))
    points = {"social": 3, "chase": 4, "pole-arm": 4, "sword and shield": 4}
    home = {"sells": draw(st.lists(st.sampled_from(_WARES), max_size=3)), "purse": 14}
    file = {"game": "caves", "heroes": heroes, "caves": caves, "routes": routes, "home": home}
    file["builds"] = {hero: {"points": points} for hero in heroes}
    return file | draw(st.fixed_dictionaries(SURFACE, optional=_OPTIONS))
