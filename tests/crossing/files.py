"""Random files for Hypothesis."""

from hypothesis import strategies as st

POOLS = st.sampled_from(["d2", "d4 d6", "d2 d4 3", "d4 d6 d8", "0", "12"])
CHANCES = st.sampled_from([0, "1/3", "3/4", 1])
TACTICS = ["detour", "wait", "burn", "harvest", "scrape", "turn back"]
MATERIALS = st.sampled_from(["stone", "wood", "hide"])


def some(**optional):
    return st.fixed_dictionaries({}, optional=optional)


def _weights(*names):
    return st.dictionaries(st.sampled_from(names), st.integers(1, 3), min_size=1, max_size=2)


_SOURCE = {
    "kinds": _weights("amber", "crimson", "odd"),
    "sizes": st.sampled_from([[1], [0, 1], [1, 0, 0, 2]]),
}
_WATCHES = some(wet=st.integers(0, 2), tacky=st.integers(0, 2), dried=st.integers(0, 1))
_KIND = some(
    blow=st.sampled_from(["d1", "d4"]),
    diet=st.lists(st.sampled_from(["rations", "leather", "flesh"]), max_size=3),
    growth=st.integers(0, 2),
    hiding=POOLS,
    speed=POOLS,
    grip=POOLS,
    heat=st.integers(0, 3),
    gel=st.integers(0, 2),
)
SURFACE = {
    "goo": st.fixed_dictionaries(
        {"kinds": st.fixed_dictionaries({"odd": _KIND})},
        optional={
            "max_size": st.integers(1, 4),
            "creep": st.integers(0, 2),
            "immune": st.lists(MATERIALS),
        },
    ),
    "weather": some(
        overcast=some(gobs=CHANCES, hits=CHANCES, drying=st.integers(0, 2), **_SOURCE),
    ),
    "terrains": st.fixed_dictionaries(
        {
            "mire": st.fixed_dictionaries(
                {"lurkers": CHANCES, "detour": st.integers(0, 2), **_SOURCE}
            )
        }
    ),
    "journey": some(
        rations=st.integers(0, 7),
        hunger=st.integers(1, 4),
        pack=MATERIALS,
        tins=st.integers(0, 3),
        weather=st.sampled_from(["overcast", "goo-fall", "summer sun"]),
        burn=_WATCHES,
        harvest=_WATCHES,
    ),
}
_STRETCH = st.fixed_dictionaries(
    {"terrain": st.sampled_from(["heath", "mire", "mire", "swamp", "tidal flat"])},
    optional={"shelter": MATERIALS},
)
STRETCHES = st.lists(_STRETCH, min_size=1, max_size=4).map(
    lambda stretches: {f"s{number}": stretch for number, stretch in enumerate(stretches)}
)
CROSSINGS = st.fixed_dictionaries(
    {
        "game": st.just("crossing"),
        "hero": st.fixed_dictionaries(
            {
                "build": st.sampled_from(["scout", "warden"]),
                "armor": st.sampled_from(["clothes", "leather", "mail", "plate"]),
            }
        ),
        "route": STRETCHES,
        **SURFACE,
    },
    optional={
        "slate": st.booleans(),
        "forbid": st.lists(st.sampled_from(TACTICS), max_size=2),
        "reward": some(watch=st.sampled_from([-0.5, 1]), tin=st.just(3), death=st.just(-7)),
    },
)
