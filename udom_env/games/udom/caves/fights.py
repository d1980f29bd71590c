"""A room's fight, which is Duel's. This only hands the hero over and takes the result back."""

from udom_env.api import Dice, blank, clear, copy, rule, unsigned
from udom_env.games.udom.caves.hero import earn_point, finish
from udom_env.games.udom.caves.rooms import leave_room
from udom_env.games.udom.caves.state import (
    FIGHT,
    FIGHTING,
    PASSING,
    RUN_PAST,
    TALK,
    Counters,
    Params,
    State,
)
from udom_env.games.udom.duel.fight.hero import fight_act
from udom_env.games.udom.duel.fight.records import (
    DOWN,
    FAILED_SOCIAL,
    FAILED_STYLE,
    FIRST_ABILITY,
    FLED,
    NO_FAILURE,
    Bout,
)
from udom_env.games.udom.duel.fight.rounds import fight_chance_step, start_fight


@rule
def stock_bout(params: Params, state: State) -> Bout:
    """The hero's kit against the room's foe, with every ability of the style allowed."""
    foe = params.rooms[unsigned(state.room)].foe
    return params.bouts[unsigned(state.hero.pools[FIGHT] * params.count.foes + foe)]


@rule
def fit_bout(params: Params, state: State, bout: Bout) -> None:
    """Fill in the bout of the hero as the sheet now stands."""
    hero, foe = state.hero, params.foes[unsigned(params.rooms[unsigned(state.room)].foe)]
    copy(bout, stock_bout(params, state))
    bout.parley = foe.parley[unsigned(hero.pools[TALK])]
    bout.run = foe.run[unsigned(hero.pools[RUN_PAST])]
    bout.armored = params.suits[unsigned(hero.suit)].hp > 0
    known = hero.abilities >> params.weapons[unsigned(hero.weapon)].first_ability
    bout.allowed &= known << FIRST_ABILITY | (1 << FIRST_ABILITY) - 1


@rule
def begin_fight(params: Params, state: State, counters: Counters, picked: bool) -> None:
    hero = state.hero
    start_fight(stock_bout(params, state), state.fight, hero.hp, hero.armor)
    state.fight.opening = picked & params.first_strike
    hero.hp = hero.armor = 0
    state.phase = FIGHTING
    counters.fights += 1


@rule
def fight_on(params: Params, state: State, dice: Dice, counters: Counters, index: int) -> None:
    """`index` counts every style's abilities, and a fight only those of the style in hand."""
    bout = blank(Bout)
    fit_bout(params, state, bout)
    skipped = params.weapons[state.hero.weapon].first_ability * (index >= FIRST_ABILITY)
    failed = fight_act(params.combat, bout, state.fight, dice, index - skipped)
    _learn_from(params, state, counters, failed)


@rule
def roll_fight(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    bout = blank(Bout)
    fit_bout(params, state, bout)
    _learn_from(params, state, counters, fight_chance_step(params.combat, bout, state.fight, dice))


@rule
def _learn_from(params: Params, state: State, counters: Counters, failed: int) -> None:
    if failed != NO_FAILURE:
        plain = TALK if failed == FAILED_SOCIAL else RUN_PAST
        style = params.weapons[state.hero.weapon].skill
        earn_point(params, state.hero, counters, style if failed == FAILED_STYLE else plain)


@rule
def after_fight(state: State, counters: Counters) -> None:
    """A foe that is beaten or talked down gives up the room. One that is fled from recovers."""
    fight, ending = state.fight, state.fight.stage
    state.hero.hp, state.hero.armor = fight.hp, fight.armor
    clear(fight)
    if ending == DOWN:
        finish(state, counters)
    elif ending == FLED:
        leave_room(state)
    else:
        state.phase = PASSING
