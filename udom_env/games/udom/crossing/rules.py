"""Crossing's records and rules: one journey, and what is counted in it."""

from udom_env.api import (
    DICE,
    I32,
    I64,
    OVER,
    PLAYER,
    Action,
    Actions,
    Dice,
    DiceTables,
    Features,
    GameParams,
    Group,
    OneHot,
    Record,
    Vec,
    rule,
    setting,
    shown,
)
from udom_env.games.udom.crossing.journey import (
    journey_act,
    journey_action_mask,
    journey_chance_step,
    journey_start,
)
from udom_env.games.udom.crossing.land import Checks, fill_land, fill_route
from udom_env.games.udom.crossing.records import (
    ARRIVED,
    DECIDING,
    JOURNEY_FEATURES,
    PERISHED,
    RETURNED,
    Journey,
    Land,
    Log,
    Route,
    Traveller,
)
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.scripts import Habits, scripted_journey_action
from udom_env.games.udom.crossing.surface import ACTIONS as ACTION_NAMES


class Counters(Log):
    arrivals: I64
    sold: I64  # tins brought indoors, at either end
    deaths: I64
    returns: I64


class Params(GameParams):
    armor: I32 = setting("most_armor")
    hero: Traveller
    route: Route
    land: Land


class State(Record):
    journey: Journey


def fill_params(spec: CrossingSpec, params: Params, dice: DiceTables) -> None:
    hero, armor, checks = params.hero, spec.armor_of(spec.sheet), Checks(spec, dice)
    hero.full_hp, hero.slate = spec.most_hp, spec.slate
    hero.plate, hero.leather = armor.plate, armor.organic
    for challenge in ("stealth", "chase", "hardship"):
        hero[challenge] = checks.number(spec.sheet, challenge)
    fill_land(params.land, spec, spec.forbid, checks, dice)
    fill_route(params.route, spec, spec.route.values(), dice)


@rule
def start(params: Params, state: State) -> None:
    journey_start(params.land, state.journey, params.hero.full_hp, params.armor, 0)


@rule
def turn(params: Params, state: State) -> int:
    stage = state.journey.stage
    return PLAYER if stage == DECIDING else DICE if stage < ARRIVED else OVER


@rule
def _is_deciding(params: Params, state: State) -> bool:
    return state.journey.stage == DECIDING


@rule
def _mark(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    journey_action_mask(params.land, params.route, params.hero, state.journey, mask, first)


@rule
def _act(params: Params, state: State, dice: Dice, counters: Counters, action: int) -> None:
    journey = state.journey
    journey_act(params.land, params.route, params.hero, journey, dice, counters, action)
    counters.arrivals += journey.stage == ARRIVED
    counters.returns += journey.stage == RETURNED
    counters.sold += journey.gel * (journey.stage >= ARRIVED)


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    journey_chance_step(params.land, params.route, params.hero, state.journey, dice, counters)
    counters.deaths += state.journey.stage == PERISHED


@rule
def scripted_action(params: Params, state: State, style: Habits, mask: Vec[bool]) -> int:
    land, route = params.land, params.route
    return scripted_journey_action(land, route, params.hero, state.journey, style, mask, 0)


def _places(spec: CrossingSpec) -> list[str]:
    return ["at the start", *(f"in: {name}" for name in spec.route)]


ACTIONS = Actions(Action("{}", _act, each=ACTION_NAMES, mark=_mark, when=_is_deciding))
FEATURES = Features(
    *(shown(State, f"journey.{field}") for field in ("hp", "armor", "gel")),
    Group(
        [*JOURNEY_FEATURES, OneHot("{}", _places, "at")],
        params=lambda params, state: params.route,
        state="journey",
        when=_is_deciding,
    ),
)
