"""A duel in plain Python, a whole round at a time, from the rules pages. It shares no engine code.

It reads a file with its defaults filled in. Positions are as `get_state` gives them.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

from tests.support.duels import key_of
from tests.support.reference_parts import middie_roll, sum_of_dice

BLOWS = ("attack", "smash")
ON_ITS_FEET = ("free", "at bay")


def average(entry):
    return (int(entry[1:]) + 1) / 2 if entry[0] == "d" else int(entry)


class Reference:
    def __init__(self, file):
        self.file, self.numbers = file, file["fight"]
        self.hero, self.foe = file["builds"][file["hero"]["build"]], file["foes"][file["foe"]]
        self.weapon = file["weapons"][self.hero["weapon"]]
        style = self.weapon["style"]
        self.abilities = file["styles"][style]["abilities"] if style else {}
        self.armor, self.foe_armor = (
            file["armors"][it["armor"]] if it["armor"] else {"hp": 0, "burden": 0}
            for it in (self.hero, self.foe)
        )
        self.attack = self.pool("attack", style, None)
        self.defense = self.pool("defense", style, "combat")

    @property
    def start(self):
        hp = sum(self.hero["attributes"][it] for it in self.file["derived"]["hp"])
        hero = {"phase": "fighting", "hp": hp - self.file["wounds"], "armor": self.armor["hp"]}
        foe = {"foe_hp": self.foe["hp"], "foe_armor": self.foe_armor["hp"], "hold": "free"}
        flags = dict.fromkeys(("opening", "disarmed", "sundered"), False)
        return hero | foe | flags | {"beat": 1, "spent": []}

    def pool(self, derived, skill, challenge):
        middie, skills = self.file["middie"], self.file["skills"]
        scores = [self.hero["attributes"][it] for it in self.file["derived"][derived]]
        even = middie["attribute_die"] == "even"
        own = [f"d{max(it // 2 * 2, 1) if even else it}" for it in scores]
        tools = [self.file["tools"][it] for it in self.hero["tools"]]
        offers = [it["offers"] for it in tools if it["challenge"] == challenge]
        if rank := self.hero["ranks"].get(skill):
            rank += skills["head_start"]
            offers.append("d20" if rank > 6 and middie["high_ranks"] == "d20" else f"d{2 * rank}")
        own, offers = (sorted(it, key=average, reverse=True) for it in (own, offers))
        if skills["use"] == "always":
            return " ".join((offers + own)[: len(own)])
        return " ".join(sorted(own + offers, key=average, reverse=True)[: len(own)])

    def check(self, own, against, bonus=0):
        """Each chance, with the margin of a success or else None."""
        rolls = [middie_roll(it, self.file["middie"]["two_entries"]) for it in (own, against)]
        found = Counter()
        for (mine, ways), (theirs, more) in product(*(it.items() for it in rolls)):
            margin = mine + bonus - theirs
            wins = margin > 0 or (margin == 0 and self.file["middie"]["ties"] == "attacker")
            found[margin if wins else None] += ways * more
        return [(Fraction(ways, found.total()), margin) for margin, ways in found.items()]

    def criticals(self, margin, arms, armor=0, armor_left=0):
        if armor_left if self.file["armor"]["stops_criticals"] == "while_intact" else armor:
            return 0
        beyond = margin + (self.file["criticals"] == "reach")
        return len(range(arms["critical"], beyond, arms["critical"]))

    def foe_arms(self, now):
        if self.foe["weapon"] and not now["disarmed"]:
            return self.file["weapons"][self.foe["weapon"]]
        return self.foe["natural"] or self.numbers["unarmed"]

    def move(self, now):
        return "struggle" if now["hold"] == "entangled" else self.foe["tactic"][now["beat"] - 1]

    def legal(self, now):
        possible = {
            "parley": self.foe["talks"],
            "block": self.move(now) in BLOWS,
            "riposte": self.move(now) in BLOWS,
            "brace": self.move(now) == "smash",
            "reach": now["hold"] == "free",
            "trip": now["hold"] in ON_ITS_FEET,
            "sunder": self.foe_armor["hp"] and not now["sundered"],
            "entangle": now["hold"] != "entangled",
            "disarm": self.foe["weapon"] and not now["disarmed"],
            "choke": now["hold"] == "entangled",
        }
        known = [it for it in self.abilities if it in self.hero["abilities"]]
        actions = ["attack", "defend", "parley", "run", *known]
        barred = now["spent"] + self.file["forbid"]
        return [it for it in actions if it not in barred and possible.get(self.effect(it), True)]

    def effect(self, action):
        return self.abilities[action]["effect"] if action in self.abilities else action

    def outcomes(self, before, action):
        """The chance of each end of the round, by `key_of`."""
        used = [*before["spent"], action]
        spent = [name for name, it in self.abilities.items() if it["once"] and name in used]
        ends = Counter()
        for chance, middle in self.hero_acts(before | {"spent": spent}, self.effect(action)):
            middle = middle | {"opening": False}
            for more, now in self.foe_acts(middle, self.effect(action)):
                now = now | {"beat": now["beat"] % len(self.foe["tactic"]) + 1}
                kept = before if now["phase"] == "fighting" else ("phase", "hp", "armor")
                counts = before["hp"] - now["hp"], now.get("points", 0)
                ends[key_of({key: now[key] for key in kept}, *counts)] += chance * more
        return ends

    def hero_acts(self, now, effect):
        if effect in ("defend", "block", "riposte"):
            return [(1, now)]
        if effect == "reach":
            return [(1, now | {"hold": "at bay"})]
        if effect == "choke":
            return self.damage(now, "foe_", self.weapon, 1, past_armor=True)
        if effect == "run" and now["hold"] not in ON_ITS_FEET:
            return [(1, now | {"phase": "fled"})]
        resolve = self.foe["resolve"] * (now["foe_hp"] > self.foe["hp"] / 2 and not now["disarmed"])
        own, against, penalty, ending = {
            "run": (
                self.pool("athletics", "chase", "chase"),
                "athletics",
                self.armor["burden"],
                "fled",
            ),
            "parley": (
                self.pool("first_impression", "social", "social"),
                "first_impression",
                resolve,
                "talked down",
            ),
            "menace": (self.attack, "toughness", resolve, "talked down"),
        }.get(effect, [None] * 4)
        if ending is None:
            return self.hero_strikes(now, effect)
        return [
            (chance, now | ({"points": 1} if margin is None else {"phase": ending}))
            for chance, margin in self.check(own, self.foe[against], -penalty)
        ]

    def hero_strikes(self, now, effect):
        guard = self.foe_arms(now)["guard"]
        guard += self.numbers["defend"] * (self.move(now) == "defend" and now["hold"] != "prone")
        hit = self.weapon["hit"] + self.numbers["opening"] * (
            now["opening"] or now["hold"] == "prone"
        )
        for chance, margin in self.check(self.attack, self.foe["defense"], hit - guard):
            if margin is None or (effect == "disarm" and not self.criticals(margin, self.weapon)):
                results = [(1, now | {"points": int(self.weapon["style"] is not None)})]
            else:
                results = self.hero_hits(now, effect, margin)
            yield from ((chance * more, after) for more, after in results)

    def hero_hits(self, now, effect, margin):
        now = now | {"stunned": effect in ("bash", "trip", "brace")}
        if effect in ("trip", "entangle"):
            return [(1, now | {"hold": "prone" if effect == "trip" else "entangled"})]
        if effect == "disarm":
            return [(1, now | {"disarmed": True})]
        if effect == "bash":
            return self.damage(now, "foe_", self.numbers["unarmed"], 1)
        if effect == "sunder":
            return self.damage(now | {"foe_armor": 0, "sundered": True}, "foe_", self.weapon, 1)
        armor = 0 if now["sundered"] else self.foe_armor["hp"]
        dice = 1 + self.criticals(margin, self.weapon, armor, now["foe_armor"])
        return self.damage(
            now, "foe_", self.weapon, dice + self.numbers["heavy_dice"] * (effect != "attack")
        )

    def foe_acts(self, now, effect):
        if now["phase"] != "fighting" or now.get("stunned"):
            yield 1, now
        elif now["hold"] == "entangled":
            for chance, margin in self.check(self.foe["toughness"], self.attack):
                yield chance, now if margin is None else now | {"hold": "free"}
        elif now["hold"] == "prone":
            yield from self.foe_acts(now | {"hold": "free"}, effect)
        elif self.move(now) not in BLOWS:
            yield 1, now
        elif now["hold"] == "at bay":
            for chance, margin in self.check(self.foe["athletics"], self.attack):
                closed = self.foe_acts(now | {"hold": "free"}, effect)
                yield from (
                    (chance * p, it) for p, it in ([(1, now)] if margin is None else closed)
                )
        elif effect == "block":
            yield 1, now | {"opening": True}
        else:
            yield from self.foe_strikes(now, effect)

    def foe_strikes(self, now, effect):
        arms, guard = self.foe_arms(now), self.weapon["guard"]
        guard += self.numbers["defend"] * (effect == "defend")
        guard -= self.numbers["exposed"] * (effect in ("cleave", "brace"))
        for chance, margin in self.check(self.foe["attack"], self.defense, arms["hit"] - guard):
            if margin is not None:
                dice = 1 + self.criticals(margin, arms, self.armor["hp"], now["armor"])
                dice += self.numbers["heavy_dice"] * (self.move(now) == "smash")
                results = self.damage(now, "", arms, dice)
            elif effect == "riposte":
                results = self.hero_strikes(now, effect)
            else:
                results = [(1, now | {"opening": effect == "defend"})]
            yield from ((chance * more, after) for more, after in results)

    def damage(self, now, whose, arms, dice, past_armor=False):
        own, rest = arms["damage"].split("d")
        hp, armor = now[f"{whose}hp"], now[f"{whose}armor"]
        for total, chance in sum_of_dice(f"{int(own or 1) + dice - 1}d{rest}").items():
            left = armor if past_armor else max(armor - total, 0)
            after = {f"{whose}armor": left, f"{whose}hp": max(hp + armor - left - total, 0)}
            ending = {} if after[f"{whose}hp"] else {"phase": "won" if whose else "down"}
            yield chance, now | after | ending
