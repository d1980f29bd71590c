"""House rules for the plain model. Python itself evaluates their expressions here."""

import re
from fractions import Fraction

from tests.support.mutant_reference import MutantReference
from tests.support.reference import ENTER, NOTHING, SURE, Reference, exact, scaled
from tests.support.reference_parts import milton_dice, sum_of_dice


def model_of(rules):
    data = rules.to_dict()
    rooms = data["rooms"].values()
    is_rolled = any(isinstance(it["treasure"], str) for it in rooms)
    has_lineups = any(isinstance(it["monster"], list) for it in rooms)
    has_mutants = data["traits"] is not None  # the catalogue is written out in such a file
    if is_rolled or has_lineups or any(data["house_rules"].values()):
        return HouseMutants(data) if has_mutants else House(data)
    return MutantReference(data) if has_mutants else Reference(data)


class House(Reference):
    def __init__(self, rules):
        super().__init__(rules)
        self.house = rules["house_rules"]
        self.counters = self.house["counters"]
        self.first_own = ENTER + len(self.deeds)
        self.deeds += [("own", name) for name in self.house["actions"]]
        self.start = self.start._replace(
            counters=tuple(it["start"] for it in self.counters.values())
        )

    def position(self, state):
        counters = dict(zip(self.counters, state.counters, strict=True))
        own = {"counters": counters, "blunted": state.blunted, "waiting": state.waiting}
        return super().position(state) | own

    def legal(self, state):
        return super().legal(state) + [
            self.first_own + number
            for number, rule in enumerate(self.house["actions"].values())
            if rule["while"] == state.phase and not state.tunnel and self._applies(rule, state)
        ]

    def _own(self, state, name):
        rule = self.house["actions"][name]
        then = self._round if state.phase == "fighting" else self._choose
        return self._try(rule, state, then)

    def _at(self, moment, state, then):
        return self._run([it for it in self.house["triggers"] if it["when"] == moment], state, then)

    def _applies(self, rule, state):
        return (
            state.monster in (rule["monster"] or [state.monster])
            and state.room in (rule["room"] or [state.room])
            and eval(rule["if"] or "1", self._names(state))
        )

    def _names(self, state):
        listed = self.monsters.get(state.monster, {})
        return dict(zip(self.counters, state.counters, strict=True)) | {
            "morale": state.morale,
            "full_morale": state.full_morale,
            "trips_left": 1000 if state.trips_left is None else state.trips_left,
            "alive": self.rules["party"]["size"] - state.dead,
            "power": state.power or 0,
            "toughness": state.toughness or 0,
            "blunt": state.blunted,
            "listed_power": listed.get("power", 0),
            "listed_toughness": listed.get("toughness", 0),
        }

    def _try(self, rule, state, then):
        chance = SURE if rule["chance"] is None else exact(rule["chance"])
        yield from scaled(chance, NOTHING, self._run(rule["do"], state, then))
        if chance < 1:
            yield from scaled(1 - chance, NOTHING, then(state))

    def _run(self, steps, state, then):
        """`then` follows, unless a command, a rout or a kill comes first."""
        if not steps:
            yield from then(state)
            return
        step, rest = steps[0], lambda after: self._run(steps[1:], after, then)
        if isinstance(step, dict):
            yield from self._try(step, state, rest) if self._applies(step, state) else rest(state)
        elif step == "encounter":
            yield from self._wanderer(self._choosing(state), self.rules["encounters"]["table"])
        elif step == "foe flees":
            yield from self._win(state)
        elif step == "end trip":
            yield from self._end_trip(state)
        else:
            name, sign, text = step.split(" ", 2)
            old = self._names(state).get(name, 0)
            for value, chance in self._values(text, state):
                new = {"=": value, "+=": old + value, "-=": old - value}[sign]
                yield from scaled(chance, NOTHING, self._set(state, name, new, rest))

    def _values(self, text, state):
        if not (dice := re.search(r"milton\(([^()]*)\)|\b\d*d\d+", text)):
            yield int(eval(text, self._names(state))), Fraction(1)
            return
        if dice[1]:
            count = min(max(eval(dice[1], self._names(state)), 0), 100)
            rolls = milton_dice(tuple(self.rules["milton_die"]), count)
        else:
            rolls = sum_of_dice(dice[0])
        for roll, chance in rolls.items():
            for value, later in self._values(text.replace(dice[0], str(roll), 1), state):
                yield value, chance * later

    def _set(self, state, name, value, then):
        listed, maneuver = self.monsters.get(state.monster), self.rules["maneuver"]
        if name == "morale":
            full = state._replace(morale=min(value, state.full_morale))
            return then(full) if value > 0 else self._rout(state)
        if name == "toughness":
            hurt = state._replace(toughness=min(value, listed["toughness"]))
            return then(hurt) if value > 0 else self._kill(state)
        if name == "power":
            highest = listed["power"] + maneuver["max_rise"]
            return then(state._replace(power=max(min(value, highest), maneuver["min_power"])))
        value = max(value, 0)
        if name == "blunt":
            return then(state._replace(blunted=min(value, 100)))
        if name == "pouches":
            return scaled(SURE, value * self.pay["pouch"], then(self._carry(state, value)))
        counters = dict(zip(self.counters, state.counters, strict=True))
        counters[name] = min(value, self.counters[name]["max"])
        return then(state._replace(counters=tuple(counters.values())))

    def _end_trip(self, state):
        pairs = zip(self.counters.values(), state.counters, strict=True)
        counters = tuple(it["start"] if it["each_trip"] else now for it, now in pairs)
        return super()._end_trip(state._replace(counters=counters))


class HouseMutants(House, MutantReference):
    pass
