"""Delve's compile flags and records: the rules as tables, the state of a game, and its counters."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

from udom_env.api import (
    I8,
    I16,
    I32,
    I64,
    ByFlag,
    CompileFlag,
    Flag,
    GameParams,
    Record,
    Vec,
    bounded,
    derived,
    nested,
    one_of,
    only,
    pools,
    set_of,
    setting,
)
from udom_env.games.meltingmoor.delve import parts
from udom_env.games.meltingmoor.delve.forgetting import (
    is_prize,
    is_remembered,
    when_forgetting_is_exact,
)
from udom_env.games.meltingmoor.delve.house.records import FACTS, ByCounter, Program
from udom_env.games.meltingmoor.delve.kit import PC, Kit
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.size import most_carried
from udom_env.games.meltingmoor.limits import (
    MAX_BARRIERS,
    MAX_MEMBERS,
    MAX_MODIFIERS,
    MAX_MONSTERS,
    MAX_POWER,
    MAX_ROOMS,
    MAX_SCORE,
    MAX_SECRETS,
    MAX_SHIFT,
    MAX_SPECIAL_DOORS,
    MAX_STATEMENTS,
    MAX_TRAITS,
    MAX_TRICKS,
    MAX_TRIPS,
    MAX_WAITING,
)

# A file is compiled with only the rules that it uses, as each of them enlarges the state.
EXTENDED = CompileFlag("extended")  # traps, sneaking, goals, fog and rooms' own encounters
DOORS = CompileFlag("doors")  # locked, secret, barred and one-way ones
MUTANTS = CompileFlag("mutants")  # members, effects, and tricks, which are mutations and items
HOUSE = CompileFlag("house")  # house rules, several monsters in a room, and rolled treasure
BLUNTING = CompileFlag("blunting")  # with MUTANTS or HOUSE
WIDE = CompileFlag("wide")  # its sets take more than a word
CAMPAIGN = CompileFlag("campaign")  # the game around it keeps the purse, and starts each trip

# Stages. The party decides in the first four, and the rest but ENDED pass within a step.
CHOOSING, FIGHTING, FACING, AT_OBSTACLE = range(4)
ENTERING, STRIKING, HARMING, RULING = range(4, 8)  # the last is for house rules in a fight
PASSED, FLED, ROUTED, RECALLED = range(8, 12)  # how a scene ends; the last is by a house rule
ENDED, TRAPPED, RULING_OUTSIDE, HOME = range(12, 16)
PHASES = ("choosing", "fighting", "facing", "at obstacle")

NOBODY = NONE = -1  # in place of a monster's number, and of anything else's
SCORE_ZERO = MAX_SCORE + 2 * MAX_SHIFT  # added to every score, to keep it above 0
SCORES = 2 * SCORE_ZERO + 1
MOST_SPOILS = 2**30

ByApproach = Annotated[Vec[I8], 3]
ByTrick = Annotated[Vec[I8], MAX_TRICKS]
Bits = Annotated[Vec[I64], ByFlag(WIDE, MAX_ROOMS // 64, 1)]  # a set of rooms, keys or secret doors
WideBits = Annotated[Vec[I64], ByFlag(WIDE, MAX_BARRIERS // 64, 1)]


def flags_for(spec: DelveSpec) -> tuple[CompileFlag, ...]:
    is_wide = max(map(len, (spec.rooms, spec.keys, spec.secrets, spec.barriers))) >= 64
    uses = {EXTENDED: spec.extended, DOORS: spec.extended, MUTANTS: spec.has_mutants, WIDE: is_wide}
    uses |= {HOUSE: spec.has_house, BLUNTING: spec.has_house or spec.has_mutants}
    return tuple(flag for flag in uses if uses[flag])


class Opponent(Record):
    """What checks are made against."""

    checks: Annotated[Vec[I32], 3]  # a dice table for each approach
    best_approach: I8
    modifiers: ByApproach = only(MUTANTS)  # each as its place among the dungeon's different ones


class Monster(Opponent):
    power: I16
    max_power: I16
    toughness: I16
    pouches: I32
    avoidable: Flag = only(EXTENDED)
    regenerates: Flag = only(MUTANTS)
    drain: I16 = only(MUTANTS)
    regeneration: I32 = only(MUTANTS)  # a dice table


class Obstacle(Opponent):
    harm: I8


class RoomEffects(Record):
    neighbours: Bits  # by doors of any kind
    charges: ByTrick  # found in it
    drain: I16
    restore: I16
    refresh: Flag
    has_items: Flag


class Room(Record):
    doors: Bits  # the ordinary ones
    treasure: I32
    monster: I16  # or NOBODY
    has_obstacle: Flag
    feat: Flag
    trap: I16 = only(EXTENDED)  # its bit in `State.sprung`, or NONE
    table: I16 = only(EXTENDED)  # in `Params.encounter_tables`
    goal: Flag = only(EXTENDED)
    gives_keys: Flag = only(DOORS)
    first_doorway: I16 = only(DOORS)  # its span of `Params.doorways_by_room`
    last_doorway: I16 = only(DOORS)
    gives: Bits = only(DOORS)
    effects: RoomEffects = only(MUTANTS)
    rolls_treasure: Flag = only(HOUSE)  # then `treasure` is only its mean, for scripts
    treasure_dice: I32 = only(HOUSE)
    lineup: I16 = only(HOUSE)  # of its monsters after the first, in `Params.lineups`; or 0
    is_alert: Flag = only(HOUSE)  # one of them is not avoidable
    is_named: Flag = only(HOUSE)  # by a house rule that runs in fights
    links: Bits  # by doors of any kind, whichever way they open


class Waiting(Record):
    """A monster that the party has still to meet in a room. The next one follows it."""

    monster: I16
    left: I16  # counting this one


class Doorway(Record):
    keys: Bits
    search: Opponent
    near: I16
    far: I16
    secret: I16  # its number among the secret doors, or NONE
    barrier: I16  # its number among the doors with an obstacle, or NONE
    one_way: Flag
    sealed: Flag  # no roll finds it, or none breaches it


class Member(Record):
    """All zero once dead."""

    alive: I8
    mutation: I8  # 1 + the number of the trick, or 0
    negative: I8  # the number of a trait, or 0
    positive: I8
    scores: Annotated[Vec[I8], 4]  # by approach, before traits; the fourth fills the word


class Party(Record):
    members: Annotated[Vec[Member], MAX_MEMBERS]
    uses: ByTrick  # left: of a mutation on this trip, and of an item for good


class Trick(Record):
    wound: I16
    weaken: I16
    blunt: I16
    tunnel: I16
    restore: I16
    cost: I16
    most_uses: I16
    slip: Flag
    bypass: Flag
    reveal: Flag


class TrickSets(Record):
    """For each of these fields of `Trick`, a bit for each trick that has it."""

    wound: I64
    weaken: I64
    blunt: I64
    tunnel: I64
    restore: I64
    cost: I64
    slip: I64
    bypass: I64
    reveal: I64


class Trait(Record):
    clashes: I64  # a bit for each trait
    shifts: ByApproach


class Check(Record):
    table: I32
    rank: I32  # higher for a likelier check, and 0 for one that cannot pass


def _rooms_where(holds: Callable[[DelveSpec, parts.Room], object]) -> Any:
    return setting(lambda spec: {n for n, it in enumerate(spec.rooms.values()) if holds(spec, it)})


class Forgetting(Record):
    """What `spent` needs to know."""

    on_last_trip: Flag = setting(lambda spec: when_forgetting_is_exact(spec).on_last_trip)
    earlier: Flag = setting(lambda spec: when_forgetting_is_exact(spec).earlier)
    the_dead: Flag = setting(lambda spec: not spec.has_mutants)
    can_reveal: Flag = setting(lambda spec: spec.kit.can("reveal"))
    rooms: Bits = _rooms_where(lambda spec, room: True)
    prizes: Bits = _rooms_where(is_prize)
    feats: Bits = _rooms_where(lambda spec, room: room.feat)
    remembered: Bits = _rooms_where(is_remembered)
    effects: Bits = _rooms_where(lambda spec, room: room.effects)


def _allows(tactic: str) -> Callable[[DelveSpec], bool]:
    return lambda spec: tactic not in spec.forbid


class Params(GameParams):
    """`tables.fill_params` fills in what is not a setting."""

    room_count: I32 = setting(lambda spec: len(spec.rooms))
    monster_count: I32 = setting(lambda spec: len(spec.monsters))
    party_size: I32 = setting("party.size")
    morale: I32 = setting("starting_morale")
    morale_cap: I32 = setting("morale_cap")
    feat_gain: I32 = setting("advancement.feat")
    death_loss: I32 = setting("advancement.death")
    trips: I32 = setting(lambda spec: spec.trips or 0)  # 0 is unlimited
    weaken: I32 = setting("maneuver.weaken")
    backfire: I32 = setting("maneuver.backfire")
    min_power: I32 = setting("maneuver.min_power")
    reset_rooms: Flag = setting("exit.reset_rooms")
    restock: Flag = setting("exit.restock")
    ends_when_cleared: Flag = setting("ends_when_cleared")
    to_corridor: Flag = setting(lambda spec: spec.retreat.to == "corridor")
    before_strike: Flag = setting("retreat.before_strike")
    drop_gold: Flag = setting("rout.drop_gold")
    can_maneuver: Flag = setting(_allows("maneuver"))
    can_flee: Flag = setting(_allows("flee"))
    can_leave: Flag = setting(_allows("leave"))
    entrances: Bits = setting(lambda spec: set(spec.map.entrances))
    keyed: Bits
    encounters: I32  # a dice table that gives a monster or NOBODY
    # A dice table for each number of Milton Dice.
    milton: Annotated[Vec[I32], MAX_POWER + 1] = setting(
        lambda spec: pools(spec.milton_die, spec.most_dice)
    )
    monsters: Annotated[Vec[Monster], MAX_MONSTERS]
    rooms: Annotated[Vec[Room], MAX_ROOMS]
    obstacles: Annotated[Vec[Obstacle], MAX_ROOMS + MAX_BARRIERS]  # rooms', then doors'

    fog: Flag = setting("fog", only=EXTENDED)
    impassable: Bits = setting("impassable", only=EXTENDED)
    traps: Annotated[Vec[Obstacle], MAX_ROOMS] = only(EXTENDED)  # by room
    encounter_tables: Annotated[Vec[I32], MAX_ROOMS + 1] = only(EXTENDED)

    doorway_count: I32 = setting(lambda spec: len(spec.doorways), only=DOORS)
    secret_count: I32 = only(DOORS)
    barrier_count: I32 = only(DOORS)
    doorways: Annotated[Vec[Doorway], MAX_SPECIAL_DOORS] = only(DOORS)
    doorways_by_room: Annotated[Vec[I16], 2 * MAX_SPECIAL_DOORS] = only(DOORS)
    secrets: Annotated[Vec[I16], MAX_SECRETS] = only(DOORS)  # the doorway of each
    barriers: Annotated[Vec[I16], MAX_BARRIERS] = only(DOORS)

    trick_count: I32 = setting(lambda spec: len(spec.kit.tricks), only=MUTANTS)
    mutation_count: I32 = setting(lambda spec: len(spec.kit.mutations), only=MUTANTS)
    clash_cost: I32 = setting("kit.traits.clash_cost", only=MUTANTS)
    random_victim: Flag = setting(lambda spec: spec.rout.victim == "random", only=MUTANTS)
    all_rooms: Bits = setting(lambda spec: set(range(len(spec.rooms))), only=MUTANTS)
    lots: Annotated[Vec[I32], MAX_MEMBERS] = only(MUTANTS)  # tables that pick one of 1, of 2...
    party: Party = only(MUTANTS)  # at the start
    tricks: Annotated[Vec[Trick], MAX_TRICKS] = only(MUTANTS)
    tricks_that: TrickSets = only(MUTANTS)
    traits: Annotated[Vec[Trait], 1 + 2 * MAX_TRAITS] = only(MUTANTS)
    # By modifier, approach and score.
    checks: Annotated[Vec[Check], MAX_MODIFIERS * 3 * SCORES] = only(MUTANTS)

    forgetting: Forgetting
    house: Program = only(HOUSE)
    lineups: Annotated[Vec[Waiting], 1 + MAX_WAITING] = only(HOUSE)


def set_party(kit: Kit, pcs: Iterable[PC | None], items: Sequence[str], party: Party) -> None:
    """Fill a zeroed Party, with every mutation ready. A dead PC is None."""
    party["uses"][: len(kit.tricks)] = kit.charges_of(items)
    for pc, member in zip(pcs, party["members"], strict=False):
        if pc is None:
            continue
        member["alive"] = 1
        member["scores"][: len(pc.scores)] = [SCORE_ZERO + score for score in pc.scores]
        member["negative"], member["positive"] = map(kit.traits.number, (pc.negative, pc.positive))
        if pc.mutation:
            member["mutation"] = 1 + list(kit.mutations).index(pc.mutation)
            party["uses"][member["mutation"] - 1] += 1


def _bound_party(spec: DelveSpec, party: Party) -> None:
    set_party(spec.kit, spec.pcs, (), party)
    party["uses"][: len(spec.kit.tricks)] = [spec.kit.most_uses[it] for it in spec.kit.tricks]


def _most_drained(spec: DelveSpec) -> int:
    return spec.morale_cap if spec.drains else 0


def _own_encounters(spec: DelveSpec) -> int:
    return sum(room.encounters is not None for room in spec.rooms.values())


def _most_spoils(spec: DelveSpec) -> int:
    return spec.rout.drop_gold * (MOST_SPOILS if spec.house_rules else spec.largest_purse)


def _counter_limits(spec: DelveSpec) -> list[int]:
    return [counter.max for counter in spec.house_rules.counters.values()]


def _fact_limits(spec: DelveSpec) -> list[int]:
    return [spec.morale_cap, spec.trips or MAX_TRIPS, spec.party.size, len(spec.rooms)]


class Scene(Record):
    """What happens inside one room, a fight and an obstacle, sees only this."""

    stage: I16 = bounded(HOME)
    morale: I16 = bounded("morale_cap")
    monster: I16 = one_of("monsters")
    power: I16 = bounded("highest_power")
    toughness: I16 = bounded("highest_toughness")
    obstacle: I16 = bounded(lambda spec: len(spec.numbered_obstacles))  # 1 + its number, or 0
    # Pouches won here, kept only where a rout would drop them.
    spoils: I32 = bounded(_most_spoils)
    table: I16 = bounded(_own_encounters, only=EXTENDED)  # of encounters, until it is rolled on
    unseen: I8 = bounded("can_sneak", only=EXTENDED)  # while the party may sneak
    guarded: I8 = bounded("has_guards", only=EXTENDED)  # while a monster that can be passed lives
    # Dice off the monster's next blow.
    blunted: I16 = bounded("most_blunt", only=BLUNTING)
    drained: I16 = bounded(_most_drained, only=MUTANTS)  # off full Morale, once the scene is over
    party: Party = nested(bound=_bound_party, only=MUTANTS)  # here, since a fight changes it
    lineup: I16 = bounded("waiting_count", only=HOUSE)  # the next monster in the room, or 0
    statement: I16 = bounded(MAX_STATEMENTS, only=HOUSE)  # from which house rules are to go on
    counters: ByCounter = bounded(_counter_limits, only=HOUSE)
    # In a fight, a copy of what house rules need of the rest of the state: see `note_facts`.
    facts: Annotated[Vec[I32], FACTS] = bounded(_fact_limits, only=HOUSE)
    haul: I64 = derived(only=CAMPAIGN)  # pouches, which go to the purse before the move ends


class State(Record):
    scene: Scene
    full_morale: I16 = bounded("morale_cap")
    trips_left: I16 = bounded(lambda spec: (spec.trips or 1) - 1)  # after this one
    dead: I32 = bounded("party.size")
    room: I64 = one_of("rooms")  # that is being entered
    carried: I64 = bounded(most_carried)  # pouches of this trip, where a rout would drop them
    explored: Bits = set_of("rooms")
    cleared: Bits = set_of("rooms")
    open: Bits = derived()

    sprung: Bits = set_of("trap_bits", only=EXTENDED)
    seen: Bits = set_of(lambda spec: spec.rooms if spec.fog else (), memory=True, only=EXTENDED)

    breaching: I64 = bounded(lambda spec: len(spec.barriers), only=DOORS)  # 1 + its number, or 0
    found: Bits = set_of("secret_names", only=DOORS)
    missed: Bits = set_of("secret_names", only=DOORS)  # searched for in vain on this trip
    breached: WideBits = set_of("barrier_names", only=DOORS)
    keys: Bits = derived(only=DOORS)
    searchable: Bits = derived(only=DOORS)
    breachable: WideBits = derived(only=DOORS)

    # How far it reaches, while the party chooses where it comes out.
    tunnel: I32 = bounded(lambda spec: spec.kit.greatest("tunnel"), only=MUTANTS)
    # Of what clashes cost, since full Morale stops at 1. Only a campaign leaves any.
    unpaid: I32 = bounded(0, only=MUTANTS)

    roaming: I8 = bounded(1, only=HOUSE)  # the fight is in no room


class Counters(Record):
    windfalls: I64 = only(HOUSE)  # times that a house rule gave pouches
    mutations: I64 = only(MUTANTS)  # used
    charges: I64 = only(MUTANTS)  # spent
    finds: I64 = only(MUTANTS)  # rooms whose items were taken
    goals: I64 = only(EXTENDED)
    searches: I64 = only(EXTENDED)
    breaches: I64 = only(EXTENDED)  # begun
    traps: I64 = only(EXTENDED)  # sprung, whether or not they hurt
    sneaks: I64 = only(EXTENDED)  # tried
    pouches: I64  # gained, less those dropped
    deaths: I64
    kills: I64
    retreats: I64  # of either kind
    flights: I64  # retreats from a monster or an obstacle
    maneuvers: I64
    rooms: I64  # settled, again on each trip
    cleared: I64
    new_trips: I64  # begun after the first
    dropped: I64  # pouches lost in routs
