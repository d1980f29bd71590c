"""From cave to cave: by a tunnel, or by a journey, which is Crossing's."""

from udom_env.api import Dice, blank, clear, rule, unsigned
from udom_env.games.udom.caves.hero import earn_point, finish, full_hp, gather_pools, take_time
from udom_env.games.udom.caves.rooms import come_to, end_trip, survey
from udom_env.games.udom.caves.state import (
    ENDURE,
    RUN_PAST,
    SNEAK,
    TRAVELLING,
    Counters,
    Params,
    State,
)
from udom_env.games.udom.crossing.journey import journey_act, journey_chance_step, journey_start
from udom_env.games.udom.crossing.records import (
    ARRIVED,
    FEEDING,
    NO_CHECK,
    PERISHED,
    STEALTH,
    WATCH,
    Route,
    Traveller,
)


@rule
def route_of(params: Params, state: State) -> Route:
    return params.routes[
        unsigned(params.caves[unsigned(state.cave)].route_to[unsigned(state.bound)])
    ]


@rule
def fit_traveller(params: Params, state: State, traveller: Traveller) -> None:
    hero, suit = state.hero, params.suits[unsigned(state.hero.suit)]
    traveller.full_hp, traveller.slate = full_hp(params, hero), params.slate
    traveller.stealth, traveller.chase = hero.pools[SNEAK], hero.pools[RUN_PAST]
    traveller.hardship = hero.pools[ENDURE]
    traveller.plate, traveller.leather = suit.plate, suit.leather


@rule
def go_to(params: Params, state: State, dice: Dice, counters: Counters, cave: int) -> None:
    hero = state.hero
    if state.tunnels >> cave & 1:
        if take_time(state, counters, params.time.tunnel):
            come_to(params, state, counters, cave)
        survey(params, state)
        return
    end_trip(params, state)
    survey(params, state)
    journey_start(params.land, state.journey, hero.hp, hero.armor, hero.gel)
    hero.hp = hero.armor = hero.gel = 0
    state.phase, state.bound = TRAVELLING, cave
    counters.journeys += 1


@rule
def travel_on(params: Params, state: State, dice: Dice, counters: Counters, step: int) -> None:
    traveller, route = blank(Traveller), route_of(params, state)
    fit_traveller(params, state, traveller)
    failed = journey_act(params.land, route, traveller, state.journey, dice, counters, step)
    _learn_from(params, state, counters, failed)


@rule
def roll_journey(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    hero, journey, traveller = state.hero, state.journey, blank(Traveller)
    if journey.stage <= WATCH and state.clock == 0:
        finish(state, counters)
        return
    state.clock -= journey.stage == WATCH
    if journey.stage == FEEDING and hero.tools & params.organic_tools:
        hero.tools &= ~params.organic_tools
        gather_pools(params, hero)
    fit_traveller(params, state, traveller)
    failed = journey_chance_step(
        params.land, route_of(params, state), traveller, journey, dice, counters
    )
    _learn_from(params, state, counters, failed)


@rule
def _learn_from(params: Params, state: State, counters: Counters, challenge: int) -> None:
    if challenge != NO_CHECK:
        earn_point(params, state.hero, counters, SNEAK + challenge - STEALTH)


@rule
def after_journey(params: Params, state: State, counters: Counters) -> None:
    hero, journey, ending = state.hero, state.journey, state.journey.stage
    hero.hp, hero.armor, hero.gel = journey.hp, journey.armor, journey.gel
    clear(journey)
    if ending == PERISHED:
        finish(state, counters)
    else:
        come_to(params, state, counters, state.bound if ending == ARRIVED else state.cave)
