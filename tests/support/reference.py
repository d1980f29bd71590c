"""A slow, plain model of Delve with exact fractions. It shares no code with the real rules.

Each rule is a generator of (chance, reward, state), where the state is None once the game is over.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from tests.support.reference_parts import Layout, milton_dice, pass_chance, sum_of_dice

RETREAT, RETIRE, ATTACK, FORCE, FOCUS, FLOW, STAND, ENTER = range(8)
APPROACHES = {FORCE: "force", FOCUS: "focus", FLOW: "flow"}
SURE, NOTHING = Fraction(1), Fraction(0)


class State(NamedTuple):
    phase: str
    morale: int
    full_morale: int
    trips_left: int | None  # after this one; None is unlimited
    dead: int = 0
    carried: int = 0  # only counted when a rout would drop it
    explored: frozenset = frozenset()
    cleared: frozenset = frozenset()
    room: str | None = None
    monster: str | None = None
    power: int | None = None
    toughness: int | None = None
    found: frozenset = frozenset()  # doors, by name
    missed: frozenset = frozenset()
    breached: frozenset = frozenset()
    sprung: frozenset = frozenset()  # rooms
    door: str | None = None  # being breached
    unseen: bool = False
    guarded: bool = False
    blunted: int = 0
    alive: tuple = ()  # these three are for mutants
    uses: tuple = ()
    tunnel: int = 0
    counters: tuple = ()
    waiting: int = 0  # of the room's monsters


BASIC_FIELDS = State._fields[: State._fields.index("found")]
EXTENDED_FIELDS = State._fields[: State._fields.index("blunted")]
EXTENDED_KEYS = ("gives", "trap", "goal", "encounters")


def exact(number):
    return Fraction(str(number))


def scaled(chance, reward, outcomes):
    """The outcomes that follow an event with this chance and reward."""
    if chance:
        for later_chance, later_reward, state in outcomes:
            yield chance * later_chance, reward + later_reward, state


def stay(state):
    yield SURE, NOTHING, state


class Reference:
    """Takes `rules.to_dict()`. Chances and rewards are Fractions; states are hashable."""

    can_slip = False

    def __init__(self, rules):
        self.rules = rules
        self.rooms, self.monsters = rules["rooms"], rules["monsters"]
        self.pay = {name: exact(value) for name, value in rules["reward"].items()}
        self.keyed = {
            name
            for name, room in self.rooms.items()
            if room["monster"] is not None
            or room["obstacle"]
            or room["treasure"]
            or room["gives"]
            or room["goal"]
        }
        self.layout = Layout(self.rooms)
        self.sneaky = {name for name, it in self.monsters.items() if it["avoidable"]}
        self.extended = bool(self.layout.special or self.sneaky) or any(
            room[key] for room in self.rooms.values() for key in EXTENDED_KEYS
        )
        # Each action from ENTER on, as a verb and its object.
        self.deeds = [
            *(("enter", name) for name in self.rooms),
            *([("sneak", None)] if self.sneaky else []),
            *(("search", name) for name in self.layout.having("secret")),
            *(("breach", name) for name in self.layout.having("obstacle")),
        ]
        morale, trips = rules["party"]["morale"], rules["trips"]
        self.start = State("choosing", morale, morale, None if trips == "unlimited" else trips - 1)

    def legal(self, state):
        forbid = self.rules["forbid"]
        if state.phase == "choosing":
            offered = self.layout.offers(state, self.keyed)
            deeds = [ENTER + n for n, deed in enumerate(self.deeds) if deed in offered]
            return [*([] if "leave" in forbid else [RETREAT]), RETIRE, *deeds]
        others = {
            "fighting": [ATTACK, *([] if "maneuver" in forbid else APPROACHES)],
            "facing": [STAND, *([ENTER + len(self.rooms)] if state.unseen else [])],
            "at obstacle": list(APPROACHES),
        }
        return [*([] if "flee" in forbid else [RETREAT]), *others[state.phase]]

    def outcomes(self, state, action):
        """Each distinct (chance, reward, next state); the next state is None if the game ends."""
        legal, merged = self.legal(state), defaultdict(Fraction)
        played, pay = [action], self.pay["step"]
        if action not in legal:
            played, pay = legal, pay + self.pay["illegal"]
        for each in played:
            for chance, reward, after in scaled(SURE / len(played), pay, self._act(state, each)):
                merged[reward, after] += chance
        return [(chance, reward, after) for (reward, after), chance in merged.items()]

    def position(self, state):
        """The state in the form of `env.get_state()["position"]`."""
        position = state._asdict()
        for key in ("explored", "cleared", "sprung"):
            position[key] = [name for name in self.rooms if name in position[key]]
        for key in ("found", "missed", "breached"):
            position[key] = [name for name in self.layout.special if name in position[key]]
        return {key: position[key] for key in (EXTENDED_FIELDS if self.extended else BASIC_FIELDS)}

    def _act(self, state, action):
        state = state._replace(unseen=False)
        if action == RETIRE:
            return stay(None)
        if action == RETREAT:
            if state.phase != "choosing" and self.rules["retreat"]["to"] == "corridor":
                return stay(self._choosing(state))
            return self._end_trip(state)
        if action == ATTACK:
            return self._attack(state)
        if action == STAND:
            return self._strike(state)
        if action >= ENTER:
            verb, name = self.deeds[action - ENTER]
            return getattr(self, f"_{verb}")(state, name)
        if state.phase == "fighting":
            return self._maneuver(state, APPROACHES[action])
        return self._try_obstacle(state, APPROACHES[action])

    def _search(self, state, door):
        passing = self._best_chance(self.layout.special[door]["secret"])
        yield from scaled(passing, NOTHING, stay(state._replace(found=state.found | {door})))
        yield from scaled(1 - passing, NOTHING, stay(state._replace(missed=state.missed | {door})))

    def _breach(self, state, door):
        room = self.layout.side_at(state, door)
        return stay(state._replace(phase="at obstacle", door=door, room=room))

    def _sneak(self, state, _):
        passing = self._best_chance(self.monsters[state.monster])
        yield from scaled(passing, NOTHING, self._arrive(state))
        yield from scaled(1 - passing, NOTHING, self._strike(state))

    def _enter(self, state, name):
        state, trap = state._replace(room=name), self.rooms[name]["trap"]
        if not trap or name in state.sprung:
            yield from self._go_in(state)
            return
        state, passing = state._replace(sprung=state.sprung | {name}), self._best_chance(trap)
        yield from scaled(passing, NOTHING, self._go_in(state))
        yield from scaled(1 - passing, NOTHING, self._suffer(state, trap["harm"], self._go_in))

    def _at(self, moment, state, then):
        """Where house rules come in."""
        return then(state)

    def _residents(self, room):
        own = self.rooms[room]["monster"]
        return [own] if isinstance(own, str) else own or []

    def _go_in(self, state):
        return self._at("room entered", state, self._look_inside)

    def _look_inside(self, state):
        if (residents := self._residents(state.room)) and state.room not in state.cleared:
            unwary = self.sneaky.issuperset(residents)
            state = state._replace(guarded=unwary or self.can_slip, waiting=len(residents) - 1)
            yield from self._fight(state, residents[0], unwary and state.room not in state.explored)
            return
        own = (self.rooms[state.room]["encounters"] or {}).items()
        encounters = self.rules["encounters"] | {key: it for key, it in own if it is not None}
        chance = exact(encounters["chance"])
        yield from scaled(chance, NOTHING, self._wanderer(state, encounters["table"]))
        yield from scaled(1 - chance, NOTHING, self._arrive(state))

    def _wanderer(self, state, table):
        for name, weight in table.items():
            share = exact(weight) / sum(map(exact, table.values()))
            yield from scaled(share, NOTHING, self._fight(state, name, name in self.sneaky))

    def _fight(self, state, name, unseen):
        power, toughness = self.monsters[name]["power"], self.monsters[name]["toughness"]
        state = state._replace(monster=name, power=power, toughness=toughness, unseen=unseen)
        return self._at("fight starts", state._replace(blunted=0), self._round)

    def _round(self, state):
        if state.unseen or self.rules["retreat"]["before_strike"]:
            return stay(state._replace(phase="facing"))
        return self._strike(state)

    def _strike(self, state):
        dice = max(state.power - state.blunted, 0)
        return self._suffer(state._replace(phase="fighting", blunted=0), dice, self._struck)

    def _struck(self, state):
        return self._at("after strike", state, stay)

    def _suffer(self, state, dice, then=stay):
        for loss, chance in milton_dice(tuple(self.rules["milton_die"]), dice).items():
            if loss >= state.morale:
                yield from scaled(chance, NOTHING, self._rout(state))
            else:
                yield from scaled(chance, NOTHING, then(state._replace(morale=state.morale - loss)))

    def _attack(self, state):
        if state.toughness > 1:
            wounded = state._replace(toughness=state.toughness - 1)
            return self._at("after attack", wounded, self._round)
        return self._kill(state)

    def _kill(self, state):
        pouches = self.monsters[state.monster]["pouches"]
        reward = self.pay["kill"] + pouches * self.pay["pouch"]
        return scaled(SURE, reward, self._win(self._carry(state, pouches)))

    def _win(self, state):
        if state.waiting:
            following = self._residents(state.room)[-state.waiting]
            return self._fight(state._replace(waiting=state.waiting - 1), following, False)
        return self._arrive(state._replace(guarded=False))

    def _maneuver(self, state, approach):
        monster, rule = self.monsters[state.monster], self.rules["maneuver"]
        passing = self._pass_chance(monster, approach)
        lower = max(state.power - rule["weaken"], rule["min_power"])
        higher = min(state.power + rule["backfire"], monster["power"] + rule["max_rise"])
        for chance, power in ((passing, lower), (1 - passing, higher)):
            after = self._at("after maneuver", state._replace(power=power), self._round)
            yield from scaled(chance, NOTHING, after)

    def _pass_chance(self, against, approach):
        return pass_chance(
            self.rules["check"], approach, self.rules["party"][approach], against[approach]
        )

    def _best_chance(self, against):
        return max(self._pass_chance(against, approach) for approach in APPROACHES.values())

    def _arrive(self, state):
        state = self._out_of_the_fight(state)
        if state.room is None:
            return stay(self._choosing(state))
        if self.rooms[state.room]["obstacle"] and state.room not in state.cleared:
            return stay(state._replace(phase="at obstacle"))
        return self._settle(state)

    def _try_obstacle(self, state, approach):
        if state.door:
            obstacle = self.layout.special[state.door]["obstacle"]
            through = stay(self._choosing(state)._replace(breached=state.breached | {state.door}))
        else:
            obstacle, through = self.rooms[state.room]["obstacle"], self._settle(state)
        passing = self._pass_chance(obstacle, approach)
        yield from scaled(passing, NOTHING, through)
        yield from scaled(1 - passing, NOTHING, self._suffer(state, obstacle["harm"]))

    def _settle(self, state):
        name = state.room
        for chance, reward, after in self._take_room(state):
            if after is None or name in state.explored:
                yield chance, reward, after
            else:
                later = self._at("room explored", after._replace(room=name), self._choose)
                yield from scaled(chance, reward, later)

    def _choose(self, state):
        return stay(self._choosing(state))

    def _take_room(self, state):
        room = self.rooms[state.room]
        worth = sum(self.rules["items"][name]["value"] for name in room["items"])
        for pouches, chance in sum_of_dice(room["treasure"]).items():
            yield from scaled(chance, NOTHING, self._take_treasure(state, pouches + worth))

    def _take_treasure(self, state, pouches):
        name, room, guarded = state.room, self.rooms[state.room], state.guarded
        reward = NOTHING if name in state.explored else self.pay["room"]
        state = self._choosing(state)._replace(explored=state.explored | {name})
        if name in self.keyed - state.cleared and not guarded:
            reward += pouches * self.pay["pouch"]
            state = self._carry(state, pouches)._replace(cleared=state.cleared | {name})
            if room["feat"]:
                advancement = self.rules["advancement"]
                cap = self.start.full_morale + advancement["max_gain"]
                gain = min(advancement["feat"], cap - state.full_morale)
                state = state._replace(
                    morale=state.morale + gain, full_morale=state.full_morale + gain
                )
            if room["goal"]:
                yield SURE, reward + self.pay["goal"], None
                return
        won = state.cleared == self.keyed and not self.rules["exit"]["restock"]
        yield SURE, reward, None if won else state

    def _carry(self, state, pouches):
        if not self.rules["rout"]["drop_gold"]:
            return state
        return state._replace(carried=state.carried + pouches)

    def _rout(self, state):
        full_morale = max(state.full_morale - self.rules["advancement"]["death"], 1)
        reward = self.pay["death"] - state.carried * self.pay["pouch"]
        state = state._replace(full_morale=full_morale, dead=state.dead + 1)
        return scaled(SURE, reward, self._end_trip(state))

    def _end_trip(self, state):
        if state.trips_left == 0 or state.dead == self.rules["party"]["size"]:
            yield SURE, NOTHING, None
            return
        state = self._choosing(state)._replace(
            morale=state.full_morale,
            trips_left=None if state.trips_left is None else state.trips_left - 1,
            carried=0,
            explored=frozenset() if self.rules["exit"]["reset_rooms"] else state.explored,
            cleared=frozenset() if self.rules["exit"]["restock"] else state.cleared,
            breached=frozenset() if self.rules["exit"]["restock"] else state.breached,
            missed=frozenset(),
        )
        yield SURE, self.pay["trip"], state

    def _out_of_the_fight(self, state):
        nothing = dict.fromkeys(("monster", "power", "toughness"))
        return state._replace(**nothing, unseen=False, blunted=0, waiting=0)

    def _choosing(self, state):
        state = self._out_of_the_fight(state)
        return state._replace(phase="choosing", room=None, door=None, guarded=False)
