"""A small campaign to set positions in, and random ones."""

from hypothesis import strategies as st

from udom_env import load_rules

ISLE = {
    "game": "frontier",
    "seasons": 6,
    "party": {"morale": 8, "members": {"Ash": {}, "Elm": {"force": 0, "flow": 3}}},
    "creation": {"mutations": ["carapace", "scorpion tail", "mole claws"]},
    "monsters": {"wight": {"power": 2, "toughness": 3}},
    "dungeons": {
        "barrow": {
            "rooms": {
                "mouth": {"entrance": True, "treasure": 2, "doors": ["tomb"]},
                "tomb": {"monster": "wight", "treasure": 5, "feat": True},
            }
        },
        "mine": {
            "encounters": {"chance": "1/4", "table": {"wight": 1}},
            "rooms": {
                "adit": {"entrance": True, "doors": ["seam"]},
                "seam": {"treasure": 9, "items": ["ember wand"]},
            },
        },
    },
    "enemies": {
        "reavers": {"power": 1, "toughness": 2, "pouches": 3, "glory": 7},
        "Heartland": {"power": 6, "toughness": 9, "glory": 50},
    },
    "factions": {
        "inquisition": {
            "price": 1,
            "clock": {"size": 6, "season": 1, "mutation": 2, "deal": -4},
            "standing": {"deal": 1, "victory": -1},
            "raid": {"power": 1, "toughness": 2},
        },
        "rebels": {"clock": {"size": 4, "delve": 1}, "gift": 2, "troops": 3},
    },
}


def isle(overrides=None):
    return load_rules(ISLE, overrides)


def _small(most=3, least=0):
    return st.integers(least, most)


def _some(names, least=0):
    return st.lists(st.sampled_from(names), min_size=least, max_size=3, unique=True)


def _keys(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def _named(prefix, entries, most, least=0):
    lists = st.lists(entries, min_size=least, max_size=most)
    return lists.map(lambda made: {f"{prefix} {n}": it for n, it in enumerate(made)})


_HOST = {"power": _small(), "toughness": _small(3, 1), "pouches": _small(), "force": _small(1, -3)}
_DEEDS = dict.fromkeys(
    ("season", "delve", "mutation", "enterprise", "castle", "victory", "deal"), _small(2, -2)
)
_FACTION = _keys(
    price=_small(),
    clock=_keys({"size": _small(3, 1), "season": _small(2)}, mutation=_small(), deal=_small(0, -2)),
    standing=_keys({"limit": _small(2)}, **_DEEDS),
    gift=_small(),
    troops=_small(),
    raid=_keys(_HOST, anger=_small(), steals=_small(9), burns=_small(2)),
)
_HARM = _keys({"harm": _small(3, 1)})
_ROOM = _keys(
    {"treasure": _small(9, 1)},
    monster=st.sampled_from(["beast 0"]),
    feat=st.booleans(),
    obstacle=_HARM,
    trap=_HARM,
    items=_some(["smoke pot", "door chalk", "thaw brandy"]),
    effects=_keys(drain=_small(), restore=_small(), refresh=st.booleans()),
)
_DOOR = _keys(secret=st.booleans(), obstacle=_HARM)
_MUTATIONS = ["carapace", "mole claws", "boneless", "furnace gut", "second heart", "feelers"]


@st.composite
def _dungeons(draw):
    dungeons = {}
    for number in range(draw(_small(3, 1))):
        rooms = draw(_named(f"room {number}", _ROOM, 3, 1))
        first, *others = rooms
        rooms[first]["entrance"] = True
        for before, name in zip(rooms, others, strict=False):
            rooms[before]["doors"] = [{"to": name, **draw(_DOOR)}]
        encounters = {"chance": draw(st.sampled_from([0, "1/2"])), "table": {"beast 0": 1}}
        dungeons[f"dungeon {number}"] = {"rooms": rooms, "encounters": encounters}
    return dungeons


CAMPAIGNS = _keys(
    {
        "game": st.just("frontier"),
        "seasons": _small(8, 1),
        "party": _keys({"size": _small(3, 1), "morale": _small(8, 1)}),
        "creation": _keys(
            {"pouches": _small(30)},
            negative=_some(["rash", "vain", "stubborn"], 1),
            positive=_some(["patient", "worldly"], 1),
            mutations=_some(_MUTATIONS),
            given=st.sampled_from(["dealt", "chosen"]),
        ),
        "monsters": _named(
            "beast", _keys(_HOST, avoidable=st.booleans(), effects=_keys(drain=_small(1))), 1, 1
        ),
        "dungeons": _dungeons(),
        "enemies": _named("enemy", _keys(_HOST, glory=_small(9)), 3),
        "factions": _named("faction", _FACTION, 3),
        "castle": _keys({"cost": _small(6)}, army=_small(6), muster=_small(), limit=_small(2)),
        "enterprise": _keys({"cost": _small(6)}, income=_small(), limit=_small(2)),
    },
    recruit=_keys(cost=_small(), morale=_small()),
    war=_keys(feat=_small(), rout_kills=st.booleans(), rout_razes=st.booleans()),
    restock=st.booleans(),
    retreat=_keys(to=st.sampled_from(["outside", "corridor"]), before_strike=st.booleans()),
    rout=_keys(drop_gold=st.booleans(), victim=st.sampled_from(["last", "random"])),
    reward=_keys(pouch=_small(), enterprise=_small(9), glory=_small(), death=_small(0, -5)),
    forbid=_some(["delve", "enterprise", "castle", "war", "deal", "recruit"]),
)
