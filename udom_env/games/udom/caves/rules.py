"""A campaign's actions, whose turn it is, and what the dice do next."""

from collections.abc import Callable

from udom_env.api import (
    DICE,
    OVER,
    PLAYER,
    Action,
    Actions,
    Dice,
    Vec,
    blank,
    copy,
    greater,
    rule,
    spread_word,
    unsigned,
)
from udom_env.games.udom.caves.fights import (
    after_fight,
    begin_fight,
    fight_on,
    fit_bout,
    roll_fight,
)
from udom_env.games.udom.caves.hero import (
    buy,
    can_buy,
    can_learn,
    gather_pools,
    learn,
    sell_gel,
    train,
    trainable,
)
from udom_env.games.udom.caves.rooms import (
    attempt,
    enter,
    leave_room,
    loot,
    rest,
    survey,
    ways_through,
)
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
    Counters,
    Params,
    State,
)
from udom_env.games.udom.caves.travel import (
    after_journey,
    fit_traveller,
    go_to,
    roll_journey,
    route_of,
    travel_on,
)
from udom_env.games.udom.crossing.journey import journey_action_mask
from udom_env.games.udom.crossing.records import ARRIVED, Traveller
from udom_env.games.udom.crossing.surface import ACTIONS as JOURNEY_ACTIONS
from udom_env.games.udom.duel.fight.hero import legal_actions
from udom_env.games.udom.duel.fight.records import FIRST_ABILITY, PLAIN_ACTIONS, WON, Bout


@rule
def _take_way(params: Params, state: State, dice: Dice, counters: Counters, way: int) -> None:
    if way == FIGHT or attempt(params, state, dice, counters, way):
        begin_fight(params, state, counters, way == FIGHT)


@rule
def _choose(params: Params, state: State, dice: Dice, counters: Counters, build: int) -> None:
    copy(state.hero, params.heroes[build].start)
    state.phase = EXPLORING
    derive(params, state)


@rule
def _mark_steps(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    traveller = blank(Traveller)
    fit_traveller(params, state, traveller)
    journey_action_mask(params.land, route_of(params, state), traveller, state.journey, mask, first)


@rule
def _mark_blows(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    bout, weapon = blank(Bout), params.weapons[unsigned(state.hero.weapon)]
    fit_bout(params, state, bout)
    legal = legal_actions(bout, state.fight)
    spread_word(legal, FIRST_ABILITY, mask, first)
    first_use = first + FIRST_ABILITY + weapon.first_ability
    spread_word(legal >> FIRST_ABILITY, weapon.abilities, mask, first_use)


@rule
def _caves_in_reach(params: Params, state: State) -> int:
    return state.tunnels | params.caves[unsigned(state.cave)].overland


@rule
def _can_rest(params: Params, state: State) -> bool:
    """Someone who is stranded can at least let time pass."""
    return (state.cave == params.home) | (_caves_in_reach(params, state) == 0)


@rule
def _can_sell(params: Params, state: State) -> bool:
    return (state.cave == params.home) & (state.hero.gel > 0)


@rule
def _abilities_to_learn(params: Params, state: State) -> int:
    abilities = 0
    if params.may_learn and greater(state.hero.points, params.short_of_an_ability):
        for ability in range(params.count.abilities):
            abilities |= can_learn(params, state.hero, ability) << ability
    return abilities


@rule
def _wares_to_buy(params: Params, state: State) -> int:
    wares = 0
    for ware in range(params.count.wares * ((state.cave == params.home) & params.may_buy)):
        wares |= can_buy(state, params.wares[unsigned(ware)]) << ware
    return wares


def _in_phase(phase: int) -> Callable[[Params, State], bool]:
    return lambda params, state: state.phase == phase


def _marking(
    legal: Callable[[Params, State], int], count: Callable[[Params], int]
) -> Callable[..., None]:
    """From a rule that gives a bit for each legal action of a kind."""
    return lambda params, state, mask, at: spread_word(
        legal(params, state), count(params), mask, at
    )


def _blows(spec: CavesSpec) -> list[str]:
    return [*PLAIN_ACTIONS, *(f"use {name}" for name in spec.stock.abilities)]


_facing, _exploring = _in_phase(FACING), _in_phase(EXPLORING)
_mark_ways = _marking(ways_through, lambda params: FIGHT + 1)
_mark_abilities = _marking(_abilities_to_learn, lambda params: params.count.abilities)
_mark_skills = _marking(
    lambda params, state: trainable(params, state.hero) * params.may_train,
    lambda params: params.count.skills,
)
_mark_wares = _marking(_wares_to_buy, lambda params: params.count.wares)
_mark_caves = _marking(_caves_in_reach, lambda params: params.count.caves)
_mark_rooms = _marking(lambda params, state: state.open, lambda params: params.count.rooms)

WAY_NAMES = (*CHECKS, "fight")

ACTIONS = Actions(
    Action("{}", _take_way, each=WAY_NAMES, mark=_mark_ways, when=_facing),
    Action("withdraw", lambda params, state, dice, counters: leave_room(state), when=_facing),
    Action("rest", rest, _can_rest, when=_exploring),
    Action("sell gel", sell_gel, _can_sell, when=_exploring),
    Action("{}", travel_on, each=JOURNEY_ACTIONS, mark=_mark_steps, when=_in_phase(TRAVELLING)),
    Action("{}", fight_on, each=_blows, mark=_mark_blows, when=_in_phase(FIGHTING)),
    Action(
        "learn {}", learn, each="stock.abilities", mark=_mark_abilities, when=_exploring, on="hero"
    ),
    Action("train {}", train, each="stock.skills", mark=_mark_skills, when=_exploring, on="hero"),
    Action("buy {}", buy, each="stock.wares", mark=_mark_wares, when=_exploring),
    Action("go to {}", go_to, each="atlas.caves", mark=_mark_caves, when=_exploring),
    Action("enter {}", enter, each="atlas.rooms", mark=_mark_rooms, when=_exploring),
    Action("play {}", _choose, each="stock.builds", when=_in_phase(CHOOSING)),
    when_over="rest",
)
WITHDRAW, REST, SELL_GEL = map(ACTIONS.number, ("withdraw", "rest", "sell gel"))
FIRST_STEP = SELL_GEL + 1
FIRST_BLOW = FIRST_STEP + len(JOURNEY_ACTIONS)


def verb_and_object(spec: CavesSpec, action: int) -> tuple[str, str]:
    """Such as ("buy", "halberd"). An action that has no object is all verb."""
    name, (kind, _) = ACTIONS.names(spec)[action], ACTIONS.find(spec, action)
    verb = "use" if kind == "{}" and name.startswith("use ") else kind.removesuffix(" {}")
    return (name, "") if verb == "{}" else (verb, name[len(verb) + 1 :])


@rule
def start(params: Params, state: State) -> None:
    state.cave, state.clock, state.purse = params.home, params.watches, params.purse


@rule
def turn(params: Params, state: State) -> int:
    if state.fight.stage | state.journey.stage | (state.phase == PASSING):
        return DICE
    return OVER if state.phase == ENDED else PLAYER


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    if state.phase == FIGHTING:
        if state.fight.stage < WON:
            roll_fight(params, state, dice, counters)
        else:
            after_fight(state, counters)
    elif state.phase == TRAVELLING and state.journey.stage < ARRIVED:
        roll_journey(params, state, dice, counters)
    else:
        if state.phase == PASSING:
            loot(params, state, counters)
        else:
            after_journey(params, state, counters)
        survey(params, state)


@rule
def derive(params: Params, state: State) -> None:
    if state.phase != CHOOSING:
        gather_pools(params, state.hero)
        survey(params, state)
