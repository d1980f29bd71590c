"""The dice and the doors of the plain model in `reference`."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

BASIC = {"monster", "obstacle", "doors", "table", "monsters", "forbid", "feat", "entrance"}
SWITCHES = {"restock", "before_strike", "drop_gold", "reset_rooms"}
USUAL = {"victim": "last", "system": "2d6", "against": "d6 d6 d6", "ties": "defender"}
USUAL["two_entries"] = "lower"


def in_use(data, is_door=False):
    """A file without the later keys that it leaves empty, which is how the model tells them."""
    if isinstance(data, list):
        return [in_use(item, is_door=True) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: value if key in ("mutations", "items", "traits", "members") else in_use(value)
        for key, value in data.items()
        if (key in BASIC | SWITCHES and not is_door)
        or not (value is None or value is False or value in ([], {}, USUAL.get(key)))
    }


@cache
def milton_dice(faces, count):
    """The chance of each total."""
    ways = Counter([0])
    for _ in range(count):
        before, ways = ways, Counter()
        for (total, old), (face, new) in product(before.items(), Counter(faces).items()):
            ways[total + face] += old * new
    return {total: Fraction(n, len(faces) ** count) for total, n in ways.items()}


@cache
def middie_roll(pool, two_entries):
    """The ways to roll each result, for a pool such as "d4 d6 5"."""
    entries = [range(1, int(it[1:]) + 1) if it[0] == "d" else [int(it)] for it in pool.split()]
    kept = 1 if len(entries) == 3 or (len(entries), two_entries) == (2, "higher") else 0
    return Counter(sorted(fall)[kept] for fall in product(*entries))


def pass_chance(check, approach, score, modifier):
    if check.get("system") != "middie":
        needed = check["target"] - score - modifier
        return Fraction(sum(a + b >= needed for a, b in product(range(1, 7), repeat=2)), 36)
    pools = check.get(approach, f"d{max(6 + 2 * score, 1)} " * 3), check.get("against", "d6 d6 d6")
    own, theirs = (middie_roll(pool, check.get("two_entries")) for pool in pools)
    needed = (check.get("ties") != "attacker") - modifier + check["target"] - 8
    wins = sum(own[a] * theirs[b] for a, b in product(own, theirs) if a - b >= needed)
    return Fraction(wins, own.total() * theirs.total())


class Layout:
    def __init__(self, rooms):
        self.rooms, self.special, self.ordinary = rooms, {}, set()
        described = set()
        for name, room in rooms.items():
            for door in room["doors"]:
                if isinstance(door, str):
                    self.ordinary |= {(name, door), (door, name)}
                elif (name, door["to"]) not in described:
                    described |= {(name, door["to"]), (door["to"], name)}
                    self.special[f"{name} to {door['to']}"] = door | {"from": name}
        self.ordinary -= described

    def having(self, key):
        return [name for name, door in self.special.items() if key in door]

    def side_at(self, state, name):
        door = self.special[name]
        sides = [door["from"]] if door.get("one_way") else [door["from"], door["to"]]
        return next((room for room in sides if room in state.explored), None)

    def offers(self, state, keyed):
        """What a party that is choosing may do with rooms and doors."""
        held = {key for name in state.cleared for key in self.rooms[name].get("gives", ())}
        beyond = {name for name, room in self.rooms.items() if room["entrance"]}
        beyond |= {there for here, there in self.ordinary if here in state.explored}
        offers = set()
        for name, door in self.special.items():
            if self.side_at(state, name) is None:
                continue
            if "secret" in door and name not in state.found:
                offers |= set() if name in state.missed else {("search", name)}
            elif not held.issuperset(door.get("key", ())):
                continue
            elif "obstacle" in door and name not in state.breached:
                offers.add(("breach", name))
            else:
                beyond |= {door["from"], door["to"]}
        guarded = (state.explored & keyed) - state.cleared
        return offers | {("enter", name) for name in (beyond - state.explored) | guarded}
