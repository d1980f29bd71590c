"""Random Delve files that are valid and small enough for plain Python to solve.

Some have an unbounded optimum, or endless states (`drop_gold` with gold that can be farmed).
"""

from hypothesis import strategies as st

ROOMS = ("gate", "hall", "well", "crypt")
MONSTERS = ("rat", "ghoul")
DICE = ([1, 2, 3, 0, 0, 0], [0, 1], [1], [0, 0, 2], [1, 2], [0])
HARDEST_CHECK = 12

modifiers = st.sampled_from([0, -1, 1, -3, 2, -9, 9])
approaches = {"force": modifiers, "focus": modifiers, "flow": modifiers}
counts = st.integers(0, 2)


def section(**keys):
    return st.fixed_dictionaries(keys)


def one_of(*values):
    return st.sampled_from(values)


def some_of(**keys):
    return st.fixed_dictionaries({}, optional=keys)


POOLS = one_of("d4 d6 d8", "d6 3", "d8", "2")
MIDDIE_CHECKS = some_of(
    force=POOLS, flow=POOLS, against=POOLS, ties=st.just("attacker"), two_entries=st.just("higher")
)


@st.composite
def rule_files(draw):
    rules = draw(
        section(
            game=st.just("delve"),
            format=st.just(1),
            party=section(size=st.integers(1, 3), morale=st.integers(1, 6), **approaches),
            milton_die=one_of(*DICE),
            check=section(target=st.integers(6, 10)),
            trips=one_of(2, 1, 3, "unlimited"),
            exit=one_of(
                {"reset_rooms": True, "restock": False},
                {"reset_rooms": False, "restock": False},
                {"reset_rooms": True, "restock": True},
            ),
            retreat=section(to=one_of("outside", "corridor"), before_strike=st.booleans()),
            maneuver=section(
                weaken=one_of(1, 0, 2),
                backfire=one_of(1, 0, 2),
                min_power=st.integers(0, 1),
                max_rise=counts,
            ),
            advancement=section(feat=one_of(1, 0, 2), death=one_of(2, 0, 1), max_gain=counts),
            rout=section(drop_gold=st.booleans()),
            reward=section(
                pouch=one_of(1, 2, 0.5, 0, -1),
                death=one_of(-5, -1, 0, 0.5),
                trip=one_of(0, -0.5, 0.25),
                kill=one_of(0, 0.75, -0.25),
                room=one_of(0, 0.125, -0.5),
                step=one_of(0, -0.0625, -0.1),
                illegal=one_of(0, -2),
            ),
            forbid=st.lists(one_of("maneuver", "flee", "leave"), unique=True, max_size=3),
            max_steps=one_of(500, 200, 30),
        )
    )
    least = rules["maneuver"]["min_power"]
    monster = section(
        power=one_of(least + 1, least, least + 2),
        toughness=st.integers(1, 3),
        pouches=counts,
        **approaches,
    )
    monsters = MONSTERS[: draw(one_of(1, 2, 0))]
    rules["monsters"] = {name: draw(monster) for name in monsters}
    table = {name: draw(one_of(1, 3, 0.5, 0)) for name in monsters}
    chance = draw(one_of("1/3", 0, 0.5, 1)) if any(table.values()) else 0
    rules["encounters"] = {"chance": chance, "table": table}
    rules["rooms"] = draw(_rooms(monsters))
    _free_the_party(rules)
    return rules


@st.composite
def extended_files(draw):
    """With special doors, keys, traps, goals, sneaking, rooms' own encounters or Middie dice."""
    rules = draw(rule_files())
    rooms, monsters = rules["rooms"], list(rules["monsters"])
    hazard, keys = section(harm=counts, **approaches), []
    table = st.dictionaries(one_of(*monsters), one_of(1, 2), min_size=1) if monsters else None
    own = section(chance=one_of("1/2", 1, 0), table=table) if monsters else st.nothing()
    # A room's doors lead to rooms that are earlier in ROOMS, so keys from those can be fetched.
    for name in (name for name in ROOMS if name in rooms):
        room, others = rooms[name], rooms[name]["doors"]
        room["doors"] = []
        for other in others:
            key = st.lists(one_of(*keys), min_size=1, unique=True) if keys else st.just([])
            door = draw(some_of(key=key, secret=section(**approaches), obstacle=hazard))
            door["one_way"] = draw(one_of(False, False, True))
            can_turn = not door["one_way"] or room["entrance"]
            here, there = (name, other) if can_turn and draw(st.booleans()) else (other, name)
            rooms[here]["doors"].append(door | {"to": there})
        room |= draw(some_of(gives=one_of(["bone"], ["brass"], ["bone", "brass"]), trap=hazard))
        room |= draw(some_of(encounters=own | st.just({"chance": 0})))
        room["goal"] = draw(one_of(False, False, False, True))
        keys += room.get("gives", [])
    for monster in rules["monsters"].values():
        monster["avoidable"] = draw(st.booleans())
    rules["reward"]["goal"] = draw(one_of(3, 0, -1))
    if "flee" not in rules["forbid"] and draw(one_of(False, False, True)):
        rules["check"] |= {"system": "middie"} | draw(MIDDIE_CHECKS)
    _free_the_party(rules)
    return rules


@st.composite
def _rooms(draw, monsters):
    names, rooms = ROOMS[: draw(one_of(2, 3, 4, 1))], {}
    for number, name in enumerate(names):
        doors = draw(st.lists(one_of(*names[:number]), unique=True)) if number else []
        room = rooms[name] = {
            "entrance": not doors or draw(one_of(False, False, True)),
            "doors": doors,
            "monster": draw(one_of(None, *monsters)),
            "treasure": draw(st.integers(0, 4)),
            "obstacle": draw(st.none() | section(harm=counts, **approaches)),
        }
        if name == names[-1] and not any(map(_is_keyed, rooms.values())):
            room["treasure"] = 1
        room["feat"] = _is_keyed(room) and draw(st.booleans())
    return {name: rooms[name] for name in draw(st.permutations(names))}


def _is_keyed(room):
    return bool(room["monster"] or room["obstacle"] or room["treasure"])


def _free_the_party(rules):
    """Where the party cannot flee, a harmless obstacle must be one that it can pass."""
    rooms = list(rules["rooms"].values())
    doors = [door for room in rooms for door in room["doors"] if isinstance(door, dict)]
    for obstacle in (part.get("obstacle") for part in rooms + doors):
        harmless = obstacle and not (obstacle["harm"] and any(rules["milton_die"]))
        if harmless and "flee" in rules["forbid"]:
            least = rules["check"]["target"] - HARDEST_CHECK - rules["party"]["flow"]
            obstacle["flow"] = max(obstacle["flow"], least)
