"""A room's fight, which is Duel's. This only hands the hero over and takes the result back."""

from udom_env.dice.roll import Dice
from udom_env.engine.jit import rule
from udom_env.engine.memory import blank, clear, copy, unsigned
from udom_env.games.caves.hero import earn_point, finish
from udom_env.games.caves.rooms import leave_room
from udom_env.games.caves.state import (
    FIGHT,
    FIGHTING,
    FIRST_BLOW,
    FIRST_USE,
    PASSING,
    RUN_PAST,
    TALK,
    Rules,
    State,
    Tally,
)
from udom_env.games.duel.fight.hero import fight_act
from udom_env.games.duel.fight.records import (
    DOWN,
    FAILED_SOCIAL,
    FAILED_STYLE,
    FIRST_ABILITY,
    FLED,
    NO_FAILURE,
    Bout,
)
from udom_env.games.duel.fight.rounds import fight_proceed, start_fight

BOUT = Bout.dtype


@rule
def stock_bout(rules: Rules, state: State) -> Bout:
    """The hero's kit against the room's foe, with every ability of the style allowed."""
    foe = rules.rooms[unsigned(state.room)].foe
    return rules.bouts[unsigned(state.hero.pools[FIGHT] * rules.count.foes + foe)]


@rule
def fit_bout(rules: Rules, state: State, bout: Bout) -> None:
    """Fill in the bout of the hero as the sheet now stands."""
    hero, foe = state.hero, rules.foes[unsigned(rules.rooms[unsigned(state.room)].foe)]
    copy(bout, stock_bout(rules, state))
    bout.parley = foe.parley[unsigned(hero.pools[TALK])]
    bout.run = foe.run[unsigned(hero.pools[RUN_PAST])]
    bout.armored = rules.suits[unsigned(hero.suit)].hp > 0
    known = hero.abilities >> rules.weapons[unsigned(hero.weapon)].first_ability
    bout.allowed &= known << FIRST_ABILITY | (1 << FIRST_ABILITY) - 1


@rule
def campaign_action(rules: Rules, state: State, action: int) -> int:
    """The campaign's number for one of the fight's actions."""
    skipped = rules.weapons[unsigned(state.hero.weapon)].first_ability
    return FIRST_BLOW + action + skipped * (action >= FIRST_ABILITY)


@rule
def begin_fight(rules: Rules, state: State, tally: Tally, picked: bool) -> None:
    hero = state.hero
    start_fight(stock_bout(rules, state), state.fight, hero.hp, hero.armor)
    state.fight.opening = picked & rules.first_strike
    hero.hp = hero.armor = 0
    state.phase = FIGHTING
    tally.fights += 1


@rule
def fight_on(rules: Rules, state: State, dice: Dice, tally: Tally, action: int) -> None:
    bout = blank(BOUT)
    fit_bout(rules, state, bout)
    skipped = rules.weapons[state.hero.weapon].first_ability * (action >= FIRST_USE)
    failed = fight_act(rules.combat, bout, state.fight, dice, action - FIRST_BLOW - skipped)
    _learn_from(rules, state, tally, failed)


@rule
def roll_fight(rules: Rules, state: State, dice: Dice, tally: Tally) -> None:
    bout = blank(BOUT)
    fit_bout(rules, state, bout)
    _learn_from(rules, state, tally, fight_proceed(rules.combat, bout, state.fight, dice))


@rule
def _learn_from(rules: Rules, state: State, tally: Tally, failed: int) -> None:
    if failed != NO_FAILURE:
        plain = TALK if failed == FAILED_SOCIAL else RUN_PAST
        style = rules.weapons[state.hero.weapon].skill
        earn_point(rules, state.hero, tally, style if failed == FAILED_STYLE else plain)


@rule
def after_fight(state: State, tally: Tally) -> None:
    """A foe that is beaten or talked down gives up the room. One that is fled from recovers."""
    fight, ending = state.fight, state.fight.stage
    state.hero.hp, state.hero.armor = fight.hp, fight.armor
    clear(fight)
    if ending == DOWN:
        finish(state, tally)
    elif ending == FLED:
        leave_room(state)
    else:
        state.phase = PASSING
