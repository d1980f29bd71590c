"""Frontier in words. Delve tells what happens in a dungeon."""

from collections.abc import Iterator

from udom_env.api import Move, counted, joined
from udom_env.games.meltingmoor.delve import narrate as delve
from udom_env.games.meltingmoor.delve.actions import ATTACK, FORCE, RETREAT, STAND
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.state import FLED, PASSED, STRIKING
from udom_env.games.meltingmoor.frontier.queries import members, opponent, standings, world_of
from udom_env.games.meltingmoor.frontier.rules import ACTIONS
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.state import (
    AT_WAR,
    CLOSING,
    DELVING,
    ENDED,
    LEAVING,
    MOURNING,
    PHASES,
    PICKING_MUTATION,
    PICKING_NEGATIVE,
    PLANNING,
    RAIDED,
    RECKONING,
    State,
)


def situation(spec: FrontierSpec, state: State) -> str:
    party, phase = members(spec, state), state.phase
    wealth = [counted(state.pouches, "pouch")]
    wealth += [counted(state[f"{it}s"], it) for it in ("enterprise", "castle") if state[f"{it}s"]]
    if state.victories:
        wealth.append(f"{state.victories} of {len(spec.enemies)} enemies beaten")
    if phase == ENDED:
        ending = "is over" if any(party.values()) else "ends with every PC dead"
        return f"The campaign {ending}: {', '.join(wealth)}."
    season = f"Season {state.season + 1} of {spec.seasons}: {', '.join(wealth)}."
    if phase == DELVING:
        where = list(spec.dungeons)[state.dungeon]
        return f"{season} In {where}. {delve.situation(world_of(spec, state), state.delve)}"
    if phase in (AT_WAR, RAIDED):
        return f"{season} Morale {state.battle.scene.morale}, against {_host(spec, state)}."
    lives = "; ".join(
        f"{name} ({', '.join([*pc.traits, *filter(None, [pc.mutation])])})"
        for name, pc in party.items()
        if pc and (pc.traits or pc.mutation)
    )
    so_far = lives and f"The party: {lives}."
    if phase == PLANNING:
        views = ", ".join(f"{name} {it:+}" for name, it in standings(spec, state).items())
        return joined(season, so_far, views and f"Standing: {views}.")
    return joined(f"{list(party)[state.pc]} needs a {PHASES[phase]}.", so_far)


def tell(spec: FrontierSpec, move: Move[State]) -> Iterator[str]:
    phase = move.before.phase
    if phase == DELVING:
        yield from delve.tell(world_of(spec, move.before), move.within("delve"))
    elif phase == LEAVING:
        yield f"Nothing is left in {list(spec.dungeons)[move.before.dungeon]}, so the party leaves."
    elif phase in (AT_WAR, RAIDED):
        yield from _battle(spec, move)
    elif phase == MOURNING:
        lives = zip(
            members(spec, move.before).items(), members(spec, move.after).values(), strict=True
        )
        victim = next(name for (name, was), now in lives if was and not now)
        yield f"{victim} dies in the rout: full Morale {move.after.delve.full_morale}."
    elif phase == PLANNING:
        yield _plan(spec, move)
    elif phase == CLOSING:
        yield from _upkeep(move)
    elif phase == RECKONING:
        yield from _reckoning(spec, move)
    else:
        yield from _creation(spec, move)
    was = standings(spec, move.before)
    for name, standing in standings(spec, move.after).items():
        if standing != was[name]:
            verb = "rises" if standing > was[name] else "falls"
            yield f"Standing with {name} {verb} to {standing:+}."


def _creation(spec: FrontierSpec, move: Move[State]) -> Iterator[str]:
    before, after = move.before, move.after
    name, pc = list(members(spec, after).items())[before.pc]
    assert pc is not None
    if before.phase == PICKING_MUTATION:
        yield f"{name} takes {pc.mutation}."
    elif before.phase == PICKING_NEGATIVE:
        yield f"{name} is {pc.negative}."
    else:
        yield f"The others find {name} {pc.positive}."
    if after.delve.full_morale < before.delve.full_morale:
        yield f"That clashes with another PC: full Morale falls to {after.delve.full_morale}."
    if move.events.pouches:
        yield f"The party sets out with {counted(after.pouches, 'pouch')}."


def _plan(spec: FrontierSpec, move: Move[State]) -> str:
    after, events = move.after, move.events
    price = f" for {counted(-events.pouches, 'pouch')}" if events.pouches else ""
    if events.delves:
        return f"The party goes down into {list(spec.dungeons)[after.dungeon]}."
    if events.wars:
        return f"An army of Morale {move.before.army} marches against {_host(spec, after)}."
    if events.recruits:
        name = list(members(spec, after))[after.pc]
        return f"A recruit takes the place of {name}{price}: full Morale {after.delve.full_morale}."
    if events.enterprises:
        return f"The party establishes an enterprise{price}."
    if events.castles:
        return f"The party repairs a castle{price}: its army has Morale {after.army}."
    if events.deals:
        number = ACTIONS.find(spec, move.action)[1]
        return f"The party deals with {list(spec.factions)[number]}{price}."
    return "The party rests."


def _upkeep(move: Move[State]) -> Iterator[str]:
    if move.events.pouches:
        yield f"Enterprises pay {counted(move.events.pouches, 'pouch')}."
    if move.after.army != move.before.army:
        verb = "musters" if move.after.army > move.before.army else "dwindles"
        yield f"The army {verb} to Morale {move.after.army}."


def _reckoning(spec: FrontierSpec, move: Move[State]) -> Iterator[str]:
    before, after = move.before, move.after
    if after.season > before.season:
        yield f"Season {after.season} ends."
        return
    name = list(spec.factions)[(before.clocks[:] != after.clocks[:]).argmax()]
    if after.phase == RAIDED:
        morale = after.battle.scene.morale
        yield f"A clock fills: a raid by {_host(spec, after)}, met with Morale {morale}."
    elif move.events.pouches:
        yield f"A clock fills: {counted(move.events.pouches, 'pouch')} from {name}."
    elif spec.factions[name].raid:
        yield f"A clock fills, but {name} keeps the peace."


def _battle(spec: FrontierSpec, move: Move[State]) -> Iterator[str]:
    was, now, events = move.before.battle.scene, move.after.battle.scene, move.events
    raided = move.before.phase == RAIDED
    name, side = opponent(spec, move.before), "The party" if raided else "The army"
    if was.stage >= PASSED:
        yield from _outcome(name, move)
    elif was.stage == STRIKING:
        loss = f"{move.rolled} Morale lost, {now.morale} left" if move.rolled else "no loss"
        if was.power:
            yield f"Strike by {name}: {loss}."
    elif move.action == RETREAT:
        yield f"{side} falls back."
    elif move.action == STAND:
        yield f"{side} stands its ground."
    elif move.action != ATTACK:
        result = "passes" if move.rolled else "fails"
        yield f"A {APPROACHES[move.action - FORCE].title()} maneuver {result}: Power {now.power}."
    elif now.toughness:
        yield f"{side} attacks: Toughness {now.toughness}."
    else:
        spoils = f" and takes {counted(events.pouches, 'pouch')}" if events.pouches else ""
        yield f"{side} beats {name}{spoils}."


def _outcome(name: str, move: Move[State]) -> Iterator[str]:
    ending, events = move.before.battle.scene.stage, move.events
    if events.victories:
        yield f"The victory over {name} brings {events.glory} glory."
    if ending not in (PASSED, FLED):
        yield "Rout! A castle is razed." if events.castles else "Rout!"
    counts = {"pouch": -events.pouches, "enterprise": -events.enterprises}
    if losses := [counted(count, noun) for noun, count in counts.items() if count]:
        yield f"The raid costs {' and '.join(losses)}."


def _host(spec: FrontierSpec, state: State) -> str:
    scene, name = state.battle.scene, opponent(spec, state)
    return f"{name} (Power {scene.power}, Toughness {scene.toughness})"
