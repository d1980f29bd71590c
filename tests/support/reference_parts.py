"""The dice and the doors of the plain model in `reference`."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product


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
def sum_of_dice(text):
    """The chance of each total, for a number or for dice such as "2d4+1"."""
    count, sides, bonus = re.fullmatch(r"(?:(\d*)d(\d+))?([-+]?\d+)?", str(text)).groups()
    totals = milton_dice(tuple(range(1, int(sides) + 1)), int(count or 1)) if sides else {0: 1}
    chances = Counter()
    for total, chance in totals.items():
        chances[max(total + int(bonus or 0), 0)] += chance
    return chances


@cache
def middie_roll(pool, two_entries):
    """The ways to roll each result, for a pool such as "d4 d6 5"."""
    entries = [range(1, int(it[1:]) + 1) if it[0] == "d" else [int(it)] for it in pool.split()]
    kept = 1 if len(entries) == 3 or (len(entries), two_entries) == (2, "higher") else 0
    return Counter(sorted(fall)[kept] for fall in product(*entries))


def pass_chance(check, approach, score, modifier):
    if check["system"] != "middie":
        needed = check["target"] - score - modifier
        return Fraction(sum(a + b >= needed for a, b in product(range(1, 7), repeat=2)), 36)
    pools = check[approach] or f"d{max(6 + 2 * score, 1)} " * 3, check["against"]
    own, theirs = (middie_roll(pool, check["two_entries"]) for pool in pools)
    needed = (check["ties"] != "attacker") - modifier + check["target"] - 8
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
        return [name for name, door in self.special.items() if door[key]]

    def side_at(self, state, name):
        door = self.special[name]
        sides = [door["from"]] if door["one_way"] else [door["from"], door["to"]]
        return next((room for room in sides if room in state.explored), None)

    def offers(self, state, keyed):
        """What a party that is choosing may do with rooms and doors."""
        held = {key for name in state.cleared for key in self.rooms[name]["gives"]}
        beyond = {name for name, room in self.rooms.items() if room["entrance"]}
        beyond |= {there for here, there in self.ordinary if here in state.explored}
        offers = set()
        for name, door in self.special.items():
            if self.side_at(state, name) is None:
                continue
            if door["secret"] and name not in state.found:
                offers |= set() if name in state.missed else {("search", name)}
            elif not held.issuperset(door["key"]):
                continue
            elif door["obstacle"] and name not in state.breached:
                offers.add(("breach", name))
            else:
                beyond |= {door["from"], door["to"]}
        guarded = (state.explored & keyed) - state.cleared
        return offers | {("enter", name) for name in (beyond - state.explored) | guarded}
