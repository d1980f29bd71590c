"""Frontier for a player who only reads. Delve words what holds in a dungeon."""

from collections.abc import Iterable, Iterator

from udom_env.api import counted, joined, listed
from udom_env.games.meltingmoor.delve import briefing as delve
from udom_env.games.meltingmoor.delve.parts import APPROACHES
from udom_env.games.meltingmoor.delve.positions import describe
from udom_env.games.meltingmoor.delve.state import FACING
from udom_env.games.meltingmoor.frontier.parts import DEEDS, Deeds, Faction, Host
from udom_env.games.meltingmoor.frontier.queries import members, standings, world_of
from udom_env.games.meltingmoor.frontier.schema import Choice, FrontierSpec
from udom_env.games.meltingmoor.frontier.state import AT_WAR, DELVING, PLANNING, RAIDED, State

_KEPT_BETWEEN_DELVES = {"cleared": "Cleared", "sprung": "Traps spent"}


def rules(spec: FrontierSpec) -> Iterator[str]:
    yield spec.reward.in_words()
    yield joined(
        f"A party of {counted(spec.party.size, 'PC')} with {spec.party.morale} full Morale and",
        f"{counted(spec.creation.pouches, 'pouch')} has {counted(spec.seasons, 'season')}, unless",
        "every PC dies first.",
    )
    yield from _creation(spec)
    yield from _plans(spec)
    yield from listed("Forbidden", spec.forbid)
    yield from _war(spec)
    yield from _factions(spec)
    yield from _dungeons(spec)


def _creation(spec: FrontierSpec) -> Iterator[str]:
    given = "is dealt" if spec.creation.given == "dealt" else "picks"
    yield joined(
        f'First each PC picks a negative trait ("be"), and {given} a positive one.',
        spec.offered("mutations") and 'Then each picks a different mutation ("take").',
    )
    kinds: tuple[Choice, ...] = ("negative", "positive")
    for kind in kinds:
        traits = (name + _shifts(spec.traits.all[name]) for name in spec.offered(kind))
        yield from listed(f"{kind.title()} traits", traits)
    yield from listed(
        f"Two PCs whose traits clash cost {spec.traits.clash_cost} full Morale while both live",
        (" with ".join(pair) for pair in spec.traits.clashes),
    )
    yield delve.who_rolls(spec.world)
    for pc in spec.world.pcs:
        scores = zip(APPROACHES, pc.scores, strict=True)
        yield f"- {pc.name}: " + ", ".join(f"{name} {score:+}" for name, score in scores)


def _shifts(shifts: Iterable[tuple[str, int]]) -> str:
    text = ", ".join(f"{name} {shift:+}" for name, shift in shifts if shift)
    return f" ({text})" if text else ""


def _plans(spec: FrontierSpec) -> Iterator[str]:
    enterprise, castle, recruit = spec.enterprise, spec.castle, spec.recruit
    yield "Each of these takes a season:"
    yield '- "delve": one trip into a dungeon, at full Morale. "retreat" ends it.'
    yield (
        f'- "establish enterprise" costs {counted(enterprise.cost, "pouch")}, and pays '
        f"{enterprise.income} at the end of that season and each later one. The limit is "
        f"{enterprise.limit}."
    )
    yield (
        f'- "repair castle" costs {counted(castle.cost, "pouch")}, and adds {castle.army} to the '
        f"army's Morale and full Morale. Each musters {castle.muster} back a season. The limit is "
        f"{castle.limit}."
    )
    yield '- "wage war" on the next enemy, "deal with" a faction for its price, or "rest".'
    yield (
        f'"recruit" takes no season: for {counted(recruit.cost, "pouch")} it replaces a dead PC, '
        f"and gives back {recruit.morale} full Morale."
    )


def _war(spec: FrontierSpec) -> Iterator[str]:
    war = spec.war
    yield joined(
        "A battle is a fight, as below, on the army's Morale and with no mutations or items. An",
        "army that retreats keeps its Morale, and the enemy recovers.",
        f"A victory in war adds {war.feat} to the army's full Morale.",
        war.rout_kills and "A rout in battle kills a PC.",
        war.rout_razes and "A rout in battle razes a castle.",
        spec.enemies and "The enemies, in order:",
    )
    for name, enemy in spec.enemies.items():
        yield f"- {name}: {_host(spec, enemy)}, {enemy.glory} glory"


def _host(spec: FrontierSpec, host: Host) -> str:
    return joined(
        f"Power {host.power}, Toughness {host.toughness}",
        delve.chances(spec.field, host),
        host.pouches and f"carries {counted(host.pouches, 'pouch')}",
        by=", ",
    )


def _factions(spec: FrontierSpec) -> Iterator[str]:
    if spec.factions:
        yield (
            "Deeds move each faction's clock and standing (mutation is each use of one). At a "
            "season's end a full clock empties: above 0 standing it brings the gift, and otherwise "
            "the raid, a battle on the army's Morale and the party's together. The factions:"
        )
        yield from (f"- {name}: {_faction(spec, it)}" for name, it in spec.factions.items())


def _faction(spec: FrontierSpec, faction: Faction) -> str:
    standing, raid = faction.standing, faction.raid
    return joined(
        f"price {faction.price}",
        (raid or faction.gift) and f"clock of {faction.clock.size}{_deeds(faction.clock)}",
        f"standing starts at {standing.start}, within {standing.limit} of 0{_deeds(standing)}",
        faction.gift and f"gift of {counted(faction.gift, 'pouch')} for each point of standing",
        faction.troops and f"{faction.troops} more full Morale to an army for each point above 0",
        raid
        and f"raid of {_host(spec, raid)}, with {raid.anger} more Toughness for each point below "
        f"0; unless beaten it steals {counted(raid.steals, 'pouch')} and burns "
        f"{counted(raid.burns, 'enterprise')}",
        by="; ",
    )


def _deeds(deeds: Deeds) -> str:
    return _shifts((deed, getattr(deeds, deed)) for deed in DEEDS)


def _dungeons(spec: FrontierSpec) -> Iterator[str]:
    world = spec.world
    kept = "Cleared rooms are restocked" if spec.restock else "Cleared rooms stay empty"
    yield f"Each delve finds every room unexplored again. {kept}."
    yield from delve.dungeon_rules(world)
    yield from delve.bestiary(world, world.monsters)
    for (name, dungeon), span in zip(spec.dungeons.items(), spec.spans, strict=True):
        yield f"Rooms of {name}. Wandering monsters: {delve.wandering(dungeon.encounters)}."
        yield from (delve.room_line(world, number, dungeon.encounters) for number in span)


def details(spec: FrontierSpec, state: State) -> Iterator[str]:
    world, scene = world_of(spec, state), state.battle.scene
    if state.phase == DELVING:
        yield from delve.details(world, state.delve)
    else:
        if state.phase in (AT_WAR, RAIDED):
            yield joined(
                scene.stage == FACING and "Its blow is about to fall.",
                f"Maneuvers: {delve.chances(spec.field, spec.hosts[scene.monster])}.",
            )
        position = describe(world, state.delve)
        army = f" The army has {state.army} Morale." if state.army else ""
        yield f"The party's full Morale is {position['full_morale']}.{army}"
        yield from listed("Dead", (name for name, pc in members(spec, state).items() if not pc))
        items = (f"{name} ({it})" for name in world.kit.items if (it := position["uses"][name]))
        yield from listed("Items", items)
        for key, label in _KEPT_BETWEEN_DELVES.items():
            yield from listed(label, position[key])
    factions = list(zip(spec.factions.items(), state.clocks.tolist(), strict=False))
    clocks = (f"{name} {at}/{it.clock.size}" for (name, it), at in factions if it.raid or it.gift)
    yield from listed("Clocks", clocks)
    if state.phase != PLANNING:  # where the situation gives them
        yield from listed(
            "Standing", (f"{name} {it:+}" for name, it in standings(spec, state).items())
        )
