"""From cave to cave: by a tunnel, or by a journey, which is Crossing's."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank, clear, unsigned
from udom_env.games.caves.hero import earn_point, finish, full_hp, gather_pools, take_time
from udom_env.games.caves.rooms import come_to, end_trip
from udom_env.games.caves.state import (
    ENDURE,
    FIRST_STEP,
    RUN_PAST,
    SNEAK,
    TRAVELLING,
    Rules,
    State,
    Tally,
)
from udom_env.games.crossing.journey import journey_act, journey_proceed, journey_start
from udom_env.games.crossing.records import (
    ARRIVED,
    FEEDING,
    NO_CHECK,
    PERISHED,
    STEALTH,
    WATCH,
    Route,
    Traveller,
)

TRAVELLER = Traveller.dtype


@rule
def route_of(rules: Rules, state: State) -> Route:
    return rules.routes[unsigned(rules.caves[unsigned(state.cave)].route_to[unsigned(state.bound)])]


@rule
def fit_traveller(rules: Rules, state: State, traveller: Traveller) -> None:
    hero, suit = state.hero, rules.suits[unsigned(state.hero.suit)]
    traveller.full_hp, traveller.slate = full_hp(rules, hero), rules.slate
    traveller.stealth, traveller.chase = hero.pools[SNEAK], hero.pools[RUN_PAST]
    traveller.hardship = hero.pools[ENDURE]
    traveller.plate, traveller.leather = suit.plate, suit.leather


@rule
def go_to(rules: Rules, state: State, tally: Tally, cave: int) -> None:
    hero = state.hero
    if state.tunnels >> cave & 1:
        if take_time(state, tally, rules.time.tunnel):
            come_to(rules, state, tally, cave)
        return
    end_trip(rules, state)
    journey_start(rules.land, state.journey, hero.hp, hero.armor, hero.gel)
    hero.hp = hero.armor = hero.gel = 0
    state.phase, state.bound = TRAVELLING, cave
    tally.journeys += 1


@rule
def travel_on(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    traveller, route = blank(TRAVELLER), route_of(rules, state)
    fit_traveller(rules, state, traveller)
    step = action - FIRST_STEP
    failed = journey_act(rules.land, route, traveller, state.journey, dice, tally, step)
    _learn_from(rules, state, tally, failed)


@rule
def roll_journey(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    hero, journey, traveller = state.hero, state.journey, blank(TRAVELLER)
    if journey.stage <= WATCH and state.clock == 0:
        finish(state, tally)
        return
    state.clock -= journey.stage == WATCH
    if journey.stage == FEEDING and hero.tools & rules.organic_tools:
        hero.tools &= ~rules.organic_tools
        gather_pools(rules, hero)
    fit_traveller(rules, state, traveller)
    failed = journey_proceed(rules.land, route_of(rules, state), traveller, journey, dice, tally)
    _learn_from(rules, state, tally, failed)


@rule
def _learn_from(rules: Rules, state: State, tally: Tally, challenge: int) -> None:
    if challenge != NO_CHECK:
        earn_point(rules, state.hero, tally, SNEAK + challenge - STEALTH)


@rule
def after_journey(rules: Rules, state: State, tally: Tally) -> None:
    hero, journey, ending = state.hero, state.journey, state.journey.stage
    hero.hp, hero.armor, hero.gel = journey.hp, journey.armor, journey.gel
    clear(journey)
    if ending == PERISHED:
        finish(state, tally)
    else:
        come_to(rules, state, tally, state.bound if ending == ARRIVED else state.cave)
