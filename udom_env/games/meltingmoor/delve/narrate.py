"""Delve in words."""

from collections.abc import Iterator, Sequence

from udom_env.api import NO_ACTION, Move, counted, joined
from udom_env.games.meltingmoor.delve.actions import ACTIONS
from udom_env.games.meltingmoor.delve.house.words import counter_values, tell_house_rules
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.queries import (
    door_at,
    full_morale,
    is_in_a_room,
    living,
    marked,
    monsters_waiting,
    uses_left,
)
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.state import (
    AT_OBSTACLE,
    CHOOSING,
    ENDED,
    ENTERING,
    FACING,
    FIGHTING,
    HARMING,
    PASSED,
    ROUTED,
    RULING,
    RULING_OUTSIDE,
    STRIKING,
    TRAPPED,
    Scene,
    State,
)

_HURTS = {HARMING: "The obstacle hurts", TRAPPED: "The trap hurts"}


def situation(spec: DelveSpec, state: State, open_rooms: Sequence[str] = ()) -> str:
    """`open_rooms` may say the open rooms in other words than their names."""
    scene, names = state.scene, spec.map.names
    alive = f"{spec.party.size - state.dead} of {spec.party.size} PCs alive"
    if scene.stage == ENDED:
        return f"The game is over, with {alive}."
    trip = f"Trip {spec.trips - state.trips_left} of {spec.trips}, " if spec.trips else ""
    counters = counter_values(spec.house_rules, state).items()
    party = joined(
        f"{trip}Morale {scene.morale}/{full_morale(spec, state)}, {alive}.",
        *(f"{capitalised(name)}: {value}." for name, value in counters),
        _tricks_ready(spec, state),
    )
    if scene.stage == CHOOSING:
        lists = {"Open": open_rooms or marked(names, state, "open") or ["nothing"]}
        if spec.extended:
            lists["To search for"] = marked(spec.secret_names, state, "searchable")
            lists["To breach"] = marked(spec.barrier_names, state, "breachable")
            keys = marked(spec.keys, state, "keys")  # in the order of the rooms, seen or not
            lists["Keys"] = sorted(keys) if spec.fog else keys
        return party + "".join(f" {label}: {', '.join(it)}." for label, it in lists.items() if it)
    if door := door_at(spec, state):
        return f"{party} At the door from {door}."
    if scene.stage == AT_OBSTACLE:
        return f"{party} At the obstacle in {names[state.room]}."
    verb = "Facing" if scene.stage == FACING else "Fighting"
    verb = "Unseen by" if spec.extended and scene.unseen else verb
    place = f"in {names[state.room]}" if is_in_a_room(spec, state) else "between rooms"
    waiting = monsters_waiting(spec, state)
    more = f", with {waiting} more to come" if waiting else ""
    return f"{party} {verb} {_foe(spec, scene)} {place}{more}."


def tell(spec: DelveSpec, move: Move[State]) -> Iterator[str]:
    was, now = move.before.scene, move.after.scene
    if move.action != NO_ACTION:
        yield from _action(spec, move, *ACTIONS.find(spec, move.action))
    elif was.stage in (STRIKING, HARMING, TRAPPED):
        blow = _HURTS.get(was.stage) or f"Strike by {_name(spec, was)}"
        if was.stage != STRIKING or was.power:
            loss = f"{move.rolled} Morale lost, {now.morale} left" if move.rolled else "no loss"
            yield f"{blow}: {loss}."
    elif was.stage in (RULING, RULING_OUTSIDE):
        yield from tell_house_rules(
            spec.house_rules, move, _name(spec, was) if was.toughness else ""
        )
        if move.events.kills:
            yield _kill(spec, move)
    elif was.stage != ENTERING:
        yield from _aftermath(spec, move)
    if spec.has_mutants:
        yield from _tell_effects(spec, move)
    if now.toughness and (not was.toughness or _is_next_foe(spec, move)):
        is_random = was.stage == ENTERING or not is_in_a_room(spec, move.after)
        how = "Next" if was.toughness else "Random encounter" if is_random else "Waiting there"
        yield joined(f"{how}: {_foe(spec, now)}.", spec.monsters[_name(spec, now)].prose)
        if spec.extended and now.unseen:
            yield "It has not seen the party."
    if now.stage == AT_OBSTACLE and was.stage != HARMING:
        obstacle = spec.numbered_obstacles[now.obstacle - 1]
        yield joined("An obstacle bars the way.", obstacle and obstacle.prose)
    if move.events.new_trips:
        yield f"The party rests outside and returns with Morale {now.morale}."


def _action(spec: DelveSpec, move: Move[State], kind: str, index: int) -> Iterator[str]:
    was, now, passed = move.before.scene, move.after.scene, move.rolled
    match kind:
        case "retreat" if was.stage == CHOOSING:
            yield "The party leaves the dungeon."
        case "retreat":
            whither = "outside" if spec.retreat.to == "outside" else "to the corridor"
            yield f"The party flees {whither}."
        case "retire":
            yield "The party retires."
        case "attack":
            if not move.events.kills:
                yield f"The party attacks: Toughness {now.toughness}."
        case "{}":
            approach, result = APPROACHES[index].title(), "passes" if passed else "fails"
            if was.stage == FIGHTING:
                yield f"A {approach} maneuver {result}: Power {now.power}."
            else:
                yield f"A {approach} check {result}."
        case "stand":
            yield "The party stands its ground."
        case "enter {}":
            name, room = list(spec.rooms.items())[index]
            yield joined(f"The party enters {name}.", room.prose)
            if room.trap and move.events.traps:
                ending = ", but the party avoids it." if passed else "!"
                yield joined(f"A trap springs{ending}", room.trap.prose)
        case "sneak":
            yield f"The party {'sneaks past' if passed else 'is seen by'} {_name(spec, was)}."
        case "search {}":
            door = spec.secret_names[index]
            result = "finds it" if passed else "will not find it on this trip"
            yield f"The party searches for a secret door from {door}, and {result}."
        case "breach {}":
            yield f"The party tries the door from {spec.barrier_names[index]}."
        case "use {}":
            yield from _tell_trick(spec, move, list(spec.kit.tricks)[index])
        case _:
            yield f"The party chooses to {ACTIONS.names(spec)[move.action]}."
    if move.events.kills:
        yield _kill(spec, move)


def _is_next_foe(spec: DelveSpec, move: Move[State]) -> bool:
    return bool(spec.waiting_count and move.after.scene.lineup != move.before.scene.lineup)


def _kill(spec: DelveSpec, move: Move[State]) -> str:
    spoils = f" and takes {_pouches(move.events.pouches)}" if move.events.pouches else ""
    return f"The party kills {_name(spec, move.before.scene)}{spoils}."


def _aftermath(spec: DelveSpec, move: Move[State]) -> Iterator[str]:
    ending, events = move.before.scene.stage, move.events
    room = spec.map.names[move.before.room]
    if ending == ROUTED:
        dropped = f", dropping {_pouches(events.dropped)}" if events.dropped else ""
        yield f"Rout! {_victim(spec, move)} dies and the rest flee{dropped}."
    elif ending == PASSED and (door := door_at(spec, move.before)):
        yield f"The party breaches the door from {door}."
    elif ending == PASSED and events.cleared:
        yield f"The party clears {room} and gains {_pouches(events.pouches)}."
        if move.after.full_morale > full_morale(spec, move.before):
            yield f"A feat: full Morale rises to {move.after.full_morale}."
        if keys := spec.rooms[room].gives + spec.rooms[room].items:
            items = (spec.items[name].prose for name in spec.rooms[room].items)
            yield joined(f"The party takes {' and '.join(keys)}.", *items)
        if spec.rooms[room].goal:
            yield "The party has reached its goal."
    elif ending == PASSED and is_in_a_room(spec, move.before):
        guarded = spec.extended and move.before.scene.guarded
        yield f"The party is through {room}{', which is still guarded' if guarded else ''}."


def _name(spec: DelveSpec, scene: Scene) -> str:
    return str(list(spec.monsters)[scene.monster])


def _foe(spec: DelveSpec, scene: Scene) -> str:
    return f"{_name(spec, scene)} (Power {scene.power}, Toughness {scene.toughness})"


def _pouches(count: int) -> str:
    return counted(count, "pouch") if count else "no pouches"


def _tricks_ready(spec: DelveSpec, state: State) -> str:
    left = uses_left(spec, state).items()
    ready = ", ".join(f"{name} ({uses})" if uses > 1 else name for name, uses in left if uses)
    return joined(
        ready and f"Ready: {ready}.", spec.has_mutants and state.tunnel and "In a tunnel."
    )


def _victim(spec: DelveSpec, move: Move[State]) -> str:
    survivors = living(spec, move.after)
    return next((pc.name for pc in living(spec, move.before) if pc not in survivors), "One PC")


def _tell_trick(spec: DelveSpec, move: Move[State], name: str) -> Iterator[str]:
    trick, was, now = spec.kit.tricks[name], move.before.scene, move.after.scene
    owners = [pc.name for pc in living(spec, move.before) if pc.mutation == name]
    user = owners[uses_left(spec, move.after)[name]] if owners else "The party"
    yield f"{user} uses {name}{f', for {trick.cost} Morale' if trick.cost else ''}."
    if was.stage == AT_OBSTACLE:
        yield "The party is past the obstacle."
    elif was.stage == CHOOSING:
        if now.morale > was.morale - trick.cost:
            yield f"Morale rises to {now.morale}."
        known = marked(spec.secret_names, move.before, "found")
        for door in marked(spec.secret_names, move.after, "found"):
            if door not in known:
                yield f"The party finds a secret door from {door}."
        if move.after.tunnel:
            yield "A way opens where there was none."
    elif now.toughness and not move.events.kills:
        if trick.wound or now.power < was.power:
            foe = capitalised(_name(spec, was))
            yield f"{foe} is down to Power {now.power}, Toughness {now.toughness}."
        if now.blunted > was.blunted:
            dice = max(now.power - now.blunted, 0)
            yield f"The next blow will roll {dice} Milton {'Die' if dice == 1 else 'Dice'}."
    elif not move.events.kills:
        yield f"The party slips past {_name(spec, was)}."


def _tell_effects(spec: DelveSpec, move: Move[State]) -> Iterator[str]:
    """Of a monster's blow, of a room just explored, and of a death."""
    before, after = move.before, move.after
    was, now = before.scene, after.scene
    if was.stage == STRIKING and now.toughness > was.toughness:
        yield f"{capitalised(_name(spec, was))} regenerates: Toughness {now.toughness}."
    if now.drained > was.drained:
        yield f"The blow drains full Morale to {full_morale(spec, after)}."
    if was.stage == ROUTED:
        ended = spec.kit.friction(living(spec, before)) - spec.kit.friction(living(spec, after))
        if refund := ended - (before.unpaid - after.unpaid):
            yield f"A clash is over, which gives back {refund} full Morale."
    effects = list(spec.rooms.values())[before.room].effects
    if move.events.rooms and effects:
        if effects.drain:
            yield f"The room drains full Morale to {after.full_morale}."
        if effects.restore:
            yield f"The room restores Morale to {now.morale}."
        if effects.refresh and spec.kit.mutations:
            yield "The room makes every mutation ready again."


def capitalised(name: str) -> str:
    """Unlike `str.capitalize`, it keeps the case of the other letters."""
    return name[0].upper() + name[1:]
