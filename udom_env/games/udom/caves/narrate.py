"""A campaign in words."""

from collections.abc import Iterator

from udom_env.api import Move, counted, joined, members_of
from udom_env.games.udom.caves.display import (
    fight_action,
    pairing_of,
    room_of,
    trail_of,
    vitals,
    within_journey,
)
from udom_env.games.udom.caves.rules import WITHDRAW, verb_and_object
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import (
    CHECKS,
    CHOOSING,
    ENDED,
    EXPLORING,
    FACING,
    FIGHT,
    FIGHTING,
    PASSING,
    TRAVELLING,
    State,
)
from udom_env.games.udom.caves.world import WAYS
from udom_env.games.udom.crossing.records import ARRIVED
from udom_env.games.udom.crossing.surface_words import journey_situation, tell_journey
from udom_env.games.udom.duel.fight.narrate import fight_situation, tell_fight
from udom_env.games.udom.duel.fight.records import WON
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.system import rank_cost

_TRIES = ("talk a way through", "sneak through", "run past", "endure it")


def situation(spec: CavesSpec, state: State) -> str:
    hero, (hp, armor, gel) = spec.stock.read(state.hero), vitals(state)
    if state.phase == CHOOSING:
        return f"Choose a hero: {'; '.join(_introduced(spec, name) for name in spec.heroes)}."
    if state.phase == ENDED:
        return f"The game is over: {'time has run out' if hp else 'the hero is dead'}."
    if state.phase == FIGHTING:
        return fight_situation(pairing_of(spec, state), state.fight)
    status = joined(
        f"HP {hp}/{spec.hp_of(hero)}",
        f"armor {armor}",
        state.carried and f"{state.carried} treasure",
        gel and f"{counted(gel, 'tin')} of gel",
        f"{counted(state.clock, 'watch')} left.",
        by=", ",
    )
    if state.phase == TRAVELLING:
        return f"{status} {journey_situation(trail_of(spec, state), state.journey)}"
    if state.phase == FACING:
        return f"{status} {_challenge(spec, hero, state)}"
    return " ".join([status, *_surroundings(spec, hero, state)])


def _introduced(spec: CavesSpec, name: str) -> str:
    hero = spec.builds[name]
    best = sorted(hero.ranks, key=lambda skill: -hero.ranks[skill])[:1]
    marks = [f"HP {spec.hp_of(hero)}", *(f"{skill} {hero.ranks[skill]}" for skill in best)]
    return f"{name} ({', '.join(marks)})"


def _challenge(spec: CavesSpec, hero: Build, state: State) -> str:
    name, room = room_of(spec, state)
    pools = spec.checks_in(room)
    odds = ", ".join(
        f"{action} {float(spec.chance(hero, challenge, pools[way])):.0%}"
        for action, (way, challenge) in zip(CHECKS, WAYS.items(), strict=True)
        if way in pools and action not in spec.forbid
    )
    place = f"In {name}, facing the {room.foe}" if room.foe else f"In {name}"
    return f"{place}: {odds}." if odds else f"{place}."


def _surroundings(spec: CavesSpec, hero: Build, state: State) -> Iterator[str]:
    stock, at_home = spec.stock, state.cave == spec.atlas.home
    yield f"{'At home in' if at_home else 'In'} {spec.atlas.caves[state.cave]}."
    held = {hero.weapon, hero.armor, *hero.tools}
    prices = {ware: stock.price_of(ware) for ware in stock.wares if ware not in held}
    wares = [f"{ware} {price}" for ware, price in prices.items() if price <= state.purse]
    points = [
        f"{skill} {count} of {rank_cost(hero.ranks[skill] + 1)}"
        for skill, count in hero.points.items()
        if count
    ]
    lists = {
        f"Purse {state.purse}": wares if at_home else [],
        "Already looted": members_of(state.open & state.looted, spec.atlas.rooms),
        "Points for the next rank": points,
    }
    yield from (f"{label}: {', '.join(items)}." for label, items in lists.items() if items)


def tell(spec: CavesSpec, move: Move[State]) -> Iterator[str]:
    was, now, events = move.before, move.after, move.events
    if was.phase == FIGHTING and was.fight.stage < WON:
        pairing = pairing_of(spec, was)
        action = fight_action(spec, pairing, move.action)
        yield from tell_fight(pairing, was.fight, action, move.rolled, now.fight)
    elif was.phase == TRAVELLING and was.journey.stage < ARRIVED and now.phase != ENDED:
        yield from tell_journey(trail_of(spec, was), within_journey(move))
        kept = spec.stock.read(now.hero).tools
        for tool in spec.stock.read(was.hero).tools:
            if tool not in kept:
                yield f"The goo eats the {tool}."
    elif was.phase == FACING:
        yield from _attempt(spec, move)
    elif was.phase == PASSING:
        name, room = room_of(spec, was)
        found = f" and takes {room.treasure} treasure" if was.looted != now.looted else ""
        yield f"The hero gets through {name}{found}."
    elif was.phase in (CHOOSING, EXPLORING) and now.phase != ENDED:
        yield _errand(spec, move)
    if events.skill_points:
        skill = int((now.hero.points[:] - was.hero.points[:]).argmax())
        yield f"The failure earns a point in {spec.stock.skills[skill]}."
    if events.treasure and not events.sold:
        yield f"{events.treasure} treasure is safe at home."
    if now.phase == ENDED and not events.deaths:
        yield "Time runs out."
    if events.lost:
        yield f"{events.lost} treasure never comes home."


def _attempt(spec: CavesSpec, move: Move[State]) -> Iterator[str]:
    (name, room), now = room_of(spec, move.before), move.after
    if move.action == WITHDRAW:
        yield f"The hero withdraws from {name}."
    elif move.action == FIGHT:
        yield f"The hero takes on the {room.foe}."
    elif now.phase == PASSING:
        yield f"The hero tries to {_TRIES[move.action]}, and does."
    else:
        harm = f", for {move.rolled} harm" if room.harm else ""
        yield f"The hero tries to {_TRIES[move.action]}, and fails{harm}."
        if move.events.deaths:
            yield "The hero dies."
        elif room.foe:
            yield f"The {room.foe} turns on the hero."


def _errand(spec: CavesSpec, move: Move[State]) -> str:
    (verb, what), now, events = verb_and_object(spec, move.action), move.after, move.events
    if verb == "train":
        return f"The hero reaches rank {spec.stock.read(now.hero).ranks[what]} in {what}."
    return {
        "play": f"The {what} gets ready in {spec.atlas.caves[now.cave]}.",
        "rest": f"The hero rests for {counted(spec.time.rest, 'watch')}.",
        "sell gel": f"The hero sells {counted(events.sold, 'tin')} of gel for {events.treasure}.",
        "learn": f"The hero learns {what}.",
        "buy": f"The hero buys the {what} for {events.spent}.",
        "go to": f"The hero {'sets out for' if events.journeys else 'takes the tunnel to'} {what}.",
        "enter": f"The hero enters {what}.",
    }[verb]
