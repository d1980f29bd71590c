"""The plain model of Delve, with mutations, items, effects and members."""

from fractions import Fraction
from itertools import combinations

from tests.support.reference import (
    ENTER,
    NOTHING,
    RETIRE,
    RETREAT,
    Reference,
    exact,
    scaled,
    stay,
)
from tests.support.reference_parts import milton_dice, pass_chance


class MutantReference(Reference):
    def __init__(self, rules):
        super().__init__(rules)
        party, self.extended = rules["party"], True
        self.members = dict(party["members"])
        for number in range(len(self.members), party["size"]):
            self.members[f"PC {number + 1}"] = {}
        self.mutation_of = dict(zip(self.members, party["mutations"], strict=False))
        self.keyed |= {name for name, room in self.rooms.items() if room["items"]}
        own = party["items"]
        self.copies = own + [it for room in self.rooms.values() for it in room["items"]]
        self.tricks = {name: rules["mutations"][name] for name in self.mutation_of.values()}
        self.tricks |= {name: it for name, it in rules["items"].items() if name in self.copies}
        self.first_use = ENTER + len(self.deeds)
        self.deeds += [("use", name) for name in self.tricks]
        self.can_slip = any(trick["slip"] for trick in self.tricks.values())
        start = self.start._replace(alive=tuple(self.members), uses=(0,) * len(self.tricks))
        morale = party["morale"] - self._friction(start.alive)
        self.start = self._take(self._rest(start), own)._replace(morale=morale, full_morale=morale)

    def position(self, state):
        uses = dict(zip(self.tricks, state.uses, strict=True))
        own = {"alive": list(state.alive), "uses": uses}
        return super().position(state) | own | {"blunted": state.blunted, "tunnel": state.tunnel}

    def legal(self, state):
        if state.tunnel:
            exits = self._exits(state, state.tunnel)
            return [ENTER + n for n, name in enumerate(self.rooms) if name in exits]
        return super().legal(state) + [
            self.first_use + number
            for number, trick in enumerate(self.tricks.values())
            if state.uses[number] and state.morale > trick["cost"] and self._helps(state, trick)
        ]

    def _helps(self, state, trick):
        if state.phase == "at obstacle":
            return trick["bypass"]
        if state.phase == "choosing":
            return (
                (trick["restore"] and state.morale < state.full_morale)
                or (trick["reveal"] and self._hidden_doors(state))
                or self._exits(state, trick["tunnel"])
            )
        return (
            trick["slip"]
            or trick["wound"]
            or (trick["weaken"] and state.power > self.rules["maneuver"]["min_power"])
            or (trick["blunt"] > state.blunted and state.power)
        )

    def _hidden_doors(self, state):
        secrets = set(self.layout.having("secret")) - state.found
        return {name for name in secrets if self.layout.side_at(state, name)}

    def _exits(self, state, reach):
        offers = self.layout.offers(state, self.keyed)
        known = state.explored | {name for verb, name in offers if verb == "enter"}
        doors = self.layout.ordinary | {
            (it["from"], it["to"]) for it in self.layout.special.values()
        }
        near = known
        for _ in range(reach):
            near = near.union(*(ends for ends in doors if near.intersection(ends)))
        return near - known

    def _traits(self, name):
        return [it for it in map(self.members[name].get, ("negative", "positive")) if it]

    def _friction(self, alive):
        clashes = {frozenset(pair) for pair in self.rules["traits"]["clashes"]}
        return self.rules["traits"]["clash_cost"] * sum(
            frozenset((mine, theirs)) in clashes
            for one, other in combinations(alive, 2)
            for mine in self._traits(one)
            for theirs in self._traits(other)
        )

    def _pass_chance(self, against, approach):
        traits = self.rules["traits"]["negative"] | self.rules["traits"]["positive"]
        scores = []
        for name in self.alive:
            own = self.members[name].get(approach)
            base = self.rules["party"][approach] if own is None else own
            scores.append(base + sum(traits[it][approach] for it in self._traits(name)))
        return pass_chance(self.rules["check"], approach, max(scores), against[approach])

    def _rest(self, state):
        held = [self.mutation_of.get(name) for name in state.alive]
        uses = zip(self.tricks, state.uses, strict=True)
        return state._replace(
            uses=tuple(n if it in self.copies else held.count(it) for it, n in uses)
        )

    def _take(self, state, items):
        uses = dict(zip(self.tricks, state.uses, strict=True))
        for name in items:
            charges = self.tricks[name]["charges"]
            uses[name] = min(uses[name] + charges, charges * self.copies.count(name))
        return state._replace(uses=tuple(uses.values()))

    def _act(self, state, action):
        self.alive = state.alive  # no check follows a death within a step
        if 0 <= action - self.first_use < len(self.tricks):
            return self._use(state, action - self.first_use)
        assert not (state.tunnel and action in (RETREAT, RETIRE))
        return super()._act(state._replace(tunnel=0), action)

    def _use(self, state, number):
        trick, uses = list(self.tricks.values())[number], list(state.uses)
        uses[number] -= 1
        state = state._replace(uses=tuple(uses), morale=state.morale - trick["cost"])
        if state.phase == "choosing":
            state = state._replace(morale=min(state.morale + trick["restore"], state.full_morale))
            if trick["reveal"]:
                found = state.found | self._hidden_doors(state)
                state = state._replace(found=found, missed=state.missed - found)
            return stay(state._replace(tunnel=trick["tunnel"] * bool(self._exits(state, 1))))
        if state.door:
            return stay(self._choosing(state)._replace(breached=state.breached | {state.door}))
        if state.phase == "at obstacle":
            return self._settle(state)
        if state.toughness <= trick["wound"]:
            return self._kill(state)
        if trick["slip"]:
            return self._arrive(state)
        return stay(
            state._replace(
                toughness=state.toughness - trick["wound"],
                power=max(state.power - trick["weaken"], self.rules["maneuver"]["min_power"]),
                blunted=max(state.blunted, trick["blunt"]),
            )
        )

    def _strike(self, state):
        monster = self.monsters[state.monster]
        effects = monster["effects"] or {"regenerate": 0, "drain": 0}
        dice, heals = max(state.power - state.blunted, 0), exact(effects["regenerate"])
        healed = min(state.toughness + 1, monster["toughness"])
        for toughness, share in ((healed, heals), (state.toughness, 1 - heals)):
            struck = state._replace(phase="fighting", toughness=toughness, blunted=0)
            for loss, chance in milton_dice(tuple(self.rules["milton_die"]), dice).items():
                full = state.full_morale - min(loss, effects["drain"])
                hurt = struck._replace(morale=state.morale - loss, full_morale=full)
                after = self._struck(hurt) if hurt.morale > 0 else self._rout(struck)
                yield from scaled(share * chance, NOTHING, after)

    def _take_room(self, state):
        room, is_new = self.rooms[state.room], state.room not in state.explored
        for chance, reward, after in super()._take_room(state):
            if after and after.cleared != state.cleared:
                after = self._take(after, room["items"])
            if after and is_new and (effects := room["effects"]):
                full = max(after.full_morale - effects["drain"], 1)
                after = after._replace(
                    morale=min(after.morale + effects["restore"], full), full_morale=full
                )
                after = self._rest(after) if effects["refresh"] else after
            yield chance, reward, after

    def _rout(self, state):
        victims = state.alive if self.rules["rout"]["victim"] == "random" else state.alive[-1:]
        advancement = self.rules["advancement"]
        cap = self.rules["party"]["morale"] + advancement["max_gain"]
        for victim in victims:
            alive = tuple(name for name in state.alive if name != victim)
            full = state.full_morale + self._friction(state.alive) - self._friction(alive)
            bereaved = state._replace(
                alive=alive,
                dead=state.dead + 1,
                full_morale=min(max(full - advancement["death"], 1), cap),
            )
            reward = self.pay["death"] - state.carried * self.pay["pouch"]
            yield from scaled(Fraction(1, len(victims)), reward, self._end_trip(bereaved))

    def _end_trip(self, state):
        return super()._end_trip(self._rest(state))
