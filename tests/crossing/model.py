"""Crossing in plain Python, written from its rules page and sharing no code with the game.

It reads the checked file, and rolls every die face by face.
"""

import itertools
from collections import Counter
from functools import cache
from typing import NamedTuple

DRYNESS = ["wet", "tacky", "dried"]


class Goo(NamedTuple):
    kind: str
    size: int
    dryness: str = "wet"
    clings: bool = False
    creep: int = 0


class Spot(NamedTuple):
    hp: int
    armor: int
    rations: int
    weather: str
    at: int = 0
    gel: int = 0
    goo: Goo | None = None
    phase: str = "travelling"


DEAD = Spot(0, 0, 0, "", phase="dead")


@cache
def _middles(pool):
    falls = itertools.product(*(entry.faces for entry in pool))
    return Counter(sorted(fall)[len(pool) == 3] for fall in falls)


def _shares(weights):
    total = sum(weights.values())
    return [(key, float(weight / total)) for key, weight in weights.items() if weight]


class Model:
    """Each rule yields (chance, spot) pairs, and `step` adds the reward."""

    def __init__(self, spec):
        self.spec, self.armor = spec, spec.armor_of(spec.sheet)
        self.full_hp = spec.sheet.attributes.endurance + spec.sheet.attributes.willpower
        self.way = [None, *spec.route.values(), None]
        weather = spec.journey.weather or next(iter(spec.weather))
        self.start = Spot(self.full_hp, self.armor.hp, spec.journey.rations, weather)
        self.value = cache(self._value)

    def position(self, spot):
        counts = {"phase": spot.phase, "hp": spot.hp, "armor": spot.armor, "gel": spot.gel}
        if spot.phase != "travelling":
            return counts
        at = [None, *self.spec.route][spot.at]
        goo = spot.goo and spot.goo._asdict()
        return counts | {"at": at, "rations": spot.rations, "weather": spot.weather, "goo": goo}

    def legal(self, spot):
        spec, goo, ahead = self.spec, spot.goo, self.way[spot.at + 1]
        roofed = spot.at == 0 or self.way[spot.at].shelter
        lying = goo and not goo.clings
        dries = lying and (goo.dryness == "dried" or spec.weather[spot.weather].drying)
        conditions = {
            "press on": True,
            "detour": ahead and self._damp(spot.at + 1) and self._detour(ahead),
            "wait": roofed,
            "burn": lying,
            "harvest": dries and spec.slate and spot.gel < spec.journey.tins,
            "scrape": goo and goo.clings and (roofed or not self._inside(goo)),
            "turn back": spot.at > 0,
        }
        return [
            action for action, holds in conditions.items() if holds and action not in spec.forbid
        ]

    def step(self, spot, action):
        """Each spot that can follow, with its chance, and the mean reward."""
        pay, ends, reward = self.spec.reward, Counter(), 0.0
        for chance, begun, watches in self._deeds(spot, action):
            spots = {begun: chance}
            for _ in range(watches):
                spots = self._then(spots, self._feed)
                reward += pay.watch * sum(p for it, p in spots.items() if it != DEAD)
                spots = self._then(spots, lambda it: self._watch(it, action == "wait"))
                spots = self._then(spots, self._weather)
            if action == "press on" and watches:
                spots = self._then(spots, self._lurk)
            ends.update(spots)
        for end, chance in ends.items():
            prize = {"arrived": pay.arrival, "dead": pay.death}.get(end.phase, 0)
            reward += chance * (prize + pay.tin * end.gel * (end.phase != "travelling"))
        return {end: chance for end, chance in ends.items() if chance}, reward

    def _value(self, spot):
        if spot.phase != "travelling":
            return 0.0
        steps = [self.step(spot, action) for action in self.legal(spot)]
        return max(pay + sum(p * self.value(it) for it, p in ends.items()) for ends, pay in steps)

    def _then(self, spots, rule):
        after = Counter()
        for spot, chance in spots.items():
            for share, result in [(1, DEAD)] if spot == DEAD else rule(spot):
                after[result if result.hp > 0 else DEAD] += chance * share
        return after

    def _deeds(self, spot, action):
        """(chance, spot, watches to pass)."""
        rules, goo = self.spec.journey, spot.goo
        kind = goo and self.spec.goo.kinds[goo.kind]
        if action == "wait":
            yield 1, spot, 1
        elif action == "burn":
            hp = min(spot.hp + goo.size * kind.heat * (spot.rations > 0), self.full_hp)
            yield 1, spot._replace(hp=hp, goo=None), getattr(rules.burn, goo.dryness)
        elif action == "scrape":
            freed = self._chance("hardship", kind.grip)
            yield freed, spot._replace(goo=goo._replace(clings=False, creep=0)), 1
            yield 1 - freed, spot, 1
        elif action == "harvest":
            safe, gel = self._outpace(goo), min(spot.gel + goo.size * kind.gel, rules.tins)
            yield safe, spot._replace(gel=gel, goo=None), getattr(rules.harvest, goo.dryness)
            yield 1 - safe, self._stuck(spot, goo.kind, goo.size), 1
        else:
            yield from self._walks(spot, action)

    def _walks(self, spot, action):
        goo, to = spot.goo, spot.at - 1 if action == "turn back" else spot.at + 1
        if not 0 < to <= len(self.spec.route):
            phase = "returned" if to <= 0 else "arrived"
            yield 1, DEAD._replace(hp=spot.hp, armor=spot.armor, gel=spot.gel, phase=phase), 0
            return
        moved, watches = spot._replace(at=to), 1
        if action == "detour":
            watches += self._detour(self.way[to])
        if goo and not goo.clings:
            yield self._outpace(goo), moved._replace(goo=None), watches
            yield 1 - self._outpace(goo), self._stuck(moved, goo.kind, goo.size), watches
        else:
            yield 1, moved, watches

    def _feed(self, spot):
        goo, rules = spot.goo, self.spec.goo
        if goo and goo.clings:
            reach = {
                "rations": ("rations", self.spec.journey.pack not in rules.immune),
                "leather": ("armor", self.armor.organic),
                "flesh": ("hp", goo.creep == 0),
            }
            for field, reached in map(reach.get, rules.kinds[goo.kind].diet):
                if reached and (left := getattr(spot, field)):
                    size = min(goo.size + rules.kinds[goo.kind].growth, rules.max_size)
                    eaten = {field: max(left - goo.size, 0), "goo": goo._replace(size=size)}
                    return [(1, spot._replace(**eaten))]
        return [(1, spot)]

    def _watch(self, spot, waiting):
        goo, sky = spot.goo, self.spec.weather[spot.weather]
        if goo:
            moist = self._inside(goo) if goo.clings else self._damp(spot.at)
            dryness = DRYNESS[min(DRYNESS.index(goo.dryness) + sky.drying * (not moist), 2)]
            clings = goo.clings and dryness != "dried"
            goo = Goo(goo.kind, goo.size, dryness, clings, max(goo.creep - 1, 0) * clings)
        hp = spot.hp - (0 if spot.rations else self.spec.journey.hunger)
        spot = spot._replace(goo=goo, hp=hp, rations=max(spot.rations - 1, 0))
        roof = waiting and spot.at and self.way[spot.at].shelter
        safe = waiting and (spot.at == 0 or roof in self.spec.goo.immune)
        hits = 0 if safe else float(sky.hits)
        yield 1 - float(sky.gobs), spot
        for share, kind, size in self._lumps(sky, sky.gobs):
            yield share * (1 - hits), spot._replace(goo=goo or Goo(kind, size))
            struck, faces = self._stuck(spot, kind, size), self.spec.goo.kinds[kind].blow.faces
            falls = (
                [[0]] if self.armor.plate or roof else list(itertools.product(faces, repeat=size))
            )
            for harm, ways in Counter(map(sum, falls)).items():
                armor, wound = max(spot.armor - harm, 0), max(harm - spot.armor, 0)
                yield share * hits * ways / len(falls), struck._replace(armor=armor, hp=hp - wound)

    def _weather(self, spot):
        following = self.spec.weather[spot.weather].next or {spot.weather: 1}
        return [(share, spot._replace(weather=name)) for name, share in _shares(following)]

    def _lurk(self, spot):
        terrain = self.spec.terrains[self.way[spot.at].terrain]
        yield 1 - float(terrain.lurkers), spot
        for share, kind, size in self._lumps(terrain, terrain.lurkers):
            seen = self._chance("stealth", self.spec.goo.kinds[kind].hiding)
            yield share * seen, spot._replace(goo=spot.goo or Goo(kind, size))
            yield share * (1 - seen), self._stuck(spot, kind, size)

    def _lumps(self, source, chance):
        for kind, of_kind in _shares(source.kinds) if chance else ():
            for size, of_size in _shares(dict(enumerate(source.sizes, 1))):
                yield float(chance) * of_kind * of_size, kind, min(size, self.spec.goo.max_size)

    def _stuck(self, spot, kind, size):
        goo, rules = spot.goo, self.spec.goo
        if goo and goo.clings:
            joined = goo._replace(size=min(goo.size + size, rules.max_size), dryness="wet")
            return spot._replace(goo=joined)
        return spot._replace(goo=Goo(kind, size, "wet", True, rules.creep * self.armor.plate))

    def _outpace(self, goo):
        speed = self.spec.goo.kinds[goo.kind].speed
        return 1 if goo.dryness == "dried" else self._chance("chase", speed)

    def _chance(self, challenge, against):
        mine, theirs = _middles(self.spec.pool(self.spec.sheet, challenge)), _middles(against)
        burden = 0 if challenge == "hardship" else self.armor.burden
        wins = sum(m * t for a, m in mine.items() for b, t in theirs.items() if a - burden > b)
        return wins / mine.total() / theirs.total()

    def _damp(self, at):
        return at > 0 and self.spec.terrains[self.way[at].terrain].lurkers > 0

    def _detour(self, stretch):
        usual = self.spec.terrains[stretch.terrain].detour
        return usual if stretch.detour is None else stretch.detour

    def _inside(self, goo):
        return self.armor.plate and goo.clings and goo.creep == 0
