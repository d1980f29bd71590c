"""Caves for a player who only reads. Duel words its fights, and Crossing its journeys."""

from collections.abc import Callable, Iterator

from udom_env.api import counted, joined, listed, members_of, percent
from udom_env.dice.middie import Pool, pool_text
from udom_env.games.udom.caves.display import pairing_of, room_of, trail_of
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import (
    CHECKS,
    CHOOSING,
    EXPLORING,
    FACING,
    FIGHTING,
    TRAVELLING,
    State,
)
from udom_env.games.udom.caves.world import WAYS, Room
from udom_env.games.udom.crossing.surface_briefing import (
    journey_details,
    stretch_words,
    surface_rules,
)
from udom_env.games.udom.duel.fight.briefing import fight_details, fight_rules, foe_words
from udom_env.games.udom.hero.briefing import armor_words, middie_rules, weapon_words
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.system import D20_FROM_RANK, PLAIN_SKILLS, Challenge


def rules(spec: CavesSpec) -> Iterator[str]:
    atlas = spec.atlas
    abilities = {name: spec.abilities[name][1] for name in spec.stock.abilities}
    yield spec.reward.in_words()
    yield from _campaign(spec)
    yield from _learning(spec)
    yield from listed("Forbidden", spec.forbid)
    yield "Heroes:"
    yield from (f"- {name}: {_sheet(spec, it)}" for name, it in spec.stock.builds.items())
    yield from _shop(spec)
    for number, (name, cave) in enumerate(spec.caves.items()):
        heading = f"Cave {name} (home):" if number == atlas.home else f"Cave {name}:"
        yield heading if cave.rooms else f"{heading} no rooms"
        yield from (_room_line(spec, room) for room in cave.rooms)
    if atlas.foes:
        yield from fight_rules(spec, {f"use {name}": it for name, it in abilities.items()})
        yield "Foes:"
        yield from (f"- {name}: {foe_words(spec, name, abilities)}" for name in atlas.foes)
    if spec.routes:
        yield "Routes over the surface, each passable both ways:"
        for route in spec.routes.values():
            stretches = ", ".join(stretch_words(spec, *it) for it in route.stretches.items())
            yield f"- {' to '.join(route.between)}: {stretches}"
        crossed = [it for route in spec.routes.values() for it in route.stretches.values()]
        yield from surface_rules(spec, crossed, spec.slate, _against)


def _against(_: Challenge, pool: Pool) -> str:
    return f"against {pool_text(pool)}"


def _campaign(spec: CavesSpec) -> Iterator[str]:
    time = spec.time
    yield joined(
        f"One hero has {counted(spec.watches, 'watch')} to raid caves. Death ends the game, and",
        "so does a move that needs more watches than are left. Only treasure that is home by",
        "then counts.",
        middie_rules(spec),
    )
    yield joined(
        f'"enter" takes {counted(time.room, "watch")}, into an entrance or a room next to an',
        'explored one. There the hero may "withdraw", "fight" its foe, or try a check that it',
        'offers: "talk" (social), "sneak" (stealth), "run past" (chase) or "endure" (hardship).',
        "A failure costs the room's harm in HP, past armor, and starts the fight, or with no foe",
        f"takes {counted(time.retry, 'watch')}.",
        spec.first_strike and "Choosing to fight gives an opening.",
        "Passing, or beating or talking down the foe, explores the room and takes its treasure.",
        "Explored rooms are crossed freely.",
        spec.exit.reset_rooms
        and "A rest or a journey makes every room unexplored; treasure stays taken.",
    )
    yield joined(
        f'"go to" starts a journey, or takes {counted(time.tunnel, "watch")} where explored rooms',
        f'join two caves. At home, "rest" takes {counted(time.rest, "watch")} and restores HP and',
        f'armor, and "sell gel" pays {spec.home.gel_price} a tin.',
    )


def _learning(spec: CavesSpec) -> Iterator[str]:
    head_start = spec.skills.head_start
    rank = f"Rank N, counted {head_start} higher," if head_start else "Rank N"
    cap = f" (d20 from {D20_FROM_RANK})" if spec.middie.high_ranks == "d20" else ""
    yield joined(
        "Each failed check earns a point in its skill; a weapon's style is the skill for attack",
        "and defense.",
        not spec.learning.safe_checks and "A room with no foe and no harm teaches nothing.",
        f'"train" buys rank N for N points, up to rank {spec.learning.max_rank}, and takes no',
        "time.",
        f"{rank} offers a die of 2N faces{cap}. That, or a tool's offer, replaces the smallest of",
        "the three dice,",
        "if it is better." if spec.skills.use == "best" else "even if it is worse.",
    )
    for style in spec.stock.skills[len(PLAIN_SKILLS) :]:
        yield from listed(
            f'"learn" buys abilities of {style}, which need its weapon in hand',
            (
                f"{name} ({counted(it.cost, 'point')}, rank {it.rank})"
                for name, it in spec.styles[style].abilities.items()
            ),
        )


def _sheet(spec: CavesSpec, hero: Build) -> str:
    skills = spec.stock.skills
    ranks = ", ".join(f"{it} {hero.ranks[it]}" for it in skills if hero.ranks.get(it))
    points = ", ".join(f"{it} {hero.points[it]}" for it in skills if hero.points.get(it))
    return joined(
        f"full HP {spec.hp_of(hero)}",
        _weapon(spec, hero.weapon),
        armor_words(spec, hero.armor),
        *(_tool(spec, name) for name in hero.tools),
        f"attack {pool_text(spec.attack_pool(hero))}",
        f"defense {pool_text(spec.pool(hero, 'combat'))}",
        *(f"{skill} {pool_text(spec.pool(hero, skill))}" for skill in PLAIN_SKILLS),
        ranks and f"ranks: {ranks}",
        points and f"points: {points}",
        hero.abilities and f"knows {', '.join(hero.abilities)}",
        by="; ",
    )


def _weapon(spec: CavesSpec, name: str) -> str:
    style = spec.weapons[name].style
    return joined(weapon_words(spec, name), style and f"of the style {style}")


def _tool(spec: CavesSpec, name: str) -> str:
    tool = spec.tools[name]
    use = "defense" if tool.challenge == "combat" else tool.challenge
    eaten = ", eaten by clinging goo" if tool.organic else ""
    return f"{name} (offers {tool.offers} to {use}{eaten})"


def _shop(spec: CavesSpec) -> Iterator[str]:
    stock = spec.stock
    if stock.wares:
        yield (
            f'At home, "buy" spends from a purse that starts at {spec.home.purse} and grows with '
            "the treasure brought home. A weapon or an armor replaces the old one. Prices:"
        )
    for name in stock.wares:
        if name in stock.sold_weapons:
            ware = _weapon(spec, name)
        else:
            ware = armor_words(spec, name) if name in stock.sold_armors else _tool(spec, name)
        yield f"- {ware}: {stock.price_of(name)}"


def _room_line(spec: CavesSpec, name: str) -> str:
    atlas, rooms = spec.atlas, list(spec.atlas.rooms)
    room, doors = atlas.rooms[name], atlas.map.doors[rooms.index(name)]
    contents = joined(room.entrance and "entrance", _challenge(spec, room, _against), by="; ")
    onward = ", ".join(rooms[other] for other in doors)
    return joined(f"- {name}: {contents}.", onward and f"Doors to {onward}.")


def _challenge(
    spec: CavesSpec, room: Room, check: Callable[[Challenge, Pool], str], looted: bool = False
) -> str:
    pools = spec.checks_in(room)
    ways = zip(CHECKS, WAYS.items(), strict=True)
    return joined(
        room.foe,
        ", ".join(f"{it} {check(skill, pools[way])}" for it, (way, skill) in ways if way in pools),
        room.harm and f"harm {room.harm}",
        f"treasure {0 if looted else room.treasure}",
        by="; ",
    )


def details(spec: CavesSpec, state: State) -> Iterator[str]:
    if state.phase == CHOOSING:
        return
    hero, rooms = spec.stock.read(state.hero), list(spec.atlas.rooms.values())

    def prospect(number: int) -> str:
        return _challenge(
            spec,
            rooms[number],
            lambda *check: percent(spec.chance(hero, *check)),
            looted=bool(state.looted >> number & 1),
        )

    if state.phase == FIGHTING:
        yield from fight_details(pairing_of(spec, state), state.fight)
        yield (
            f"The fight is in {room_of(spec, state)[0]}, with {counted(state.clock, 'watch')} left "
            f"and {state.carried} treasure carried."
        )
    elif state.phase == TRAVELLING:
        trail = trail_of(spec, state)
        yield f"On the way from {trail.start} to {trail.end}."
        yield from journey_details(trail, state.journey)
    elif state.phase == FACING:
        yield f"This room: {prospect(int(state.room))}."
    elif state.phase == EXPLORING:
        for number, name in members_of(state.open, enumerate(spec.atlas.rooms)):
            yield f"Open: {name} ({prospect(number)})."
    for label, bits in (("Explored", state.explored), ("Looted so far", state.looted)):
        yield from listed(label, members_of(bits, spec.atlas.rooms))
    purse = f"; purse {state.purse}" if state.purse else ""
    yield f"The hero: {_sheet(spec, hero)}{purse}."
