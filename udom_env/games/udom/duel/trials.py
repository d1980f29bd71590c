"""Ranks, weapons, styles and builds put to trial in small duels, for any of UDOM's games."""

from collections.abc import Sequence
from typing import Any

from udom_env.api import MAX_COUNT, Limit, Matchup, Progression, Trial, Yardstick
from udom_env.dice.middie import MAX_SIZE, Pool, pool_text
from udom_env.games.udom.hero.character import Build
from udom_env.games.udom.hero.limits import MAX_BONUS, MAX_HP
from udom_env.games.udom.hero.schema import UdomSpec
from udom_env.games.udom.hero.system import SAVES, Challenge

LIMITS = {
    "rank_trap": Limit(
        "<=", 0.0, "Gain from the rank", "a rank adds {} or less to the best of those below", True
    ),
    "dominant_choice": Limit(
        ">=", 1.0, "Foes that it is best against", "one option is best against {} of foes", True
    ),
}
RANKS = range(10)
MOST_COMPARED = 12  # options, and foes, in one table
_HP_LEFT = "HP left after a fight"
_SHARED = {"middie", "skills", "attribute_total", "derived", "criticals", "armor", "fight"}


def duel(spec: UdomSpec, hero: Build, foe: str) -> dict[str, Any]:
    """Whole rules, with no more of the catalogue than they need, so that equal trials are equal."""
    bearers = (hero, spec.foes[foe])
    weapons = {it.weapon for it in bearers if it.weapon}
    styles = {spec.weapon(name).style for name in weapons} - {None}
    needed: dict[str, Any] = dict.fromkeys(_SHARED, True)
    needed |= {"weapons": weapons, "styles": styles, "foes": {foe}, "tools": set(hero.tools)}
    needed["armors"] = {it.armor for it in bearers if it.armor}
    style = spec.skill_for(hero, "combat")
    sheet = hero.but(
        ranks={name: rank for name, rank in hero.ranks.items() if name in (style, *SAVES)},
        abilities=[name for name in hero.abilities if spec.abilities[name][0] == style],
    ).model_dump(mode="json", exclude={"points"})
    rules = {"game": "duel", "catalogue": False, "hero": sheet, "foe": foe}
    return rules | spec.model_dump(mode="json", include=needed)


def to_the_finish(spec: UdomSpec, hero: Build, foe: str) -> dict[str, Any]:
    """A duel with no way out, whose return is the share of the hero's HP that is left.

    A parley is paid because a menace counts as one.
    """
    reward = {"win": 1, "parley": 1, "death": 1, "wound": -1 / spec.hp_of(hero)}
    return duel(spec, hero, foe) | {"forbid": ["parley", "run"], "reward": reward}


def style_ranks(spec: UdomSpec, hero: Build, foe: str, ranks: range = RANKS) -> list[Progression]:
    """Of the style in hand, if there is one, in a fight to the finish without abilities."""
    if (style := spec.skill_for(hero, "combat")) is None:
        return []
    heroes = [hero.but(abilities=[]).at_rank(style, rank) for rank in ranks]
    steps = [to_the_finish(spec, each, foe) for each in heroes]
    trial = f"Each rank fights the {foe} to the finish, with no abilities."
    pools = [spec.attack_pool(each) for each in heroes]
    return [_progression(style, steps, pools, Yardstick(_HP_LEFT, True, trial))]


def skill_ranks(
    spec: UdomSpec, hero: Build, skill: Challenge, against: Pool, ranks: range = RANKS
) -> Progression:
    """Of a skill other than a style, by the chance to pass one check."""
    heroes = [hero.at_rank(skill, rank) for rank in ranks]
    steps = [_one_check(spec, each, skill, against) for each in heroes]
    trial = f"Each rank makes one check against {pool_text(against)}."
    pools = [spec.pool(each, skill) for each in heroes]
    return _progression(skill, steps, pools, Yardstick("Chance to pass", True, trial))


def _one_check(spec: UdomSpec, hero: Build, skill: Challenge, against: Pool) -> Trial:
    """A run or a parley stands for the check, and the foe ends the game at once if it fails."""
    played: Challenge = "chase" if skill == "chase" else "social"
    penalty = -spec.bonus(hero, skill)
    foe = {"hp": MAX_HP, SAVES[played]: pool_text(against), "resolve": penalty}
    foe |= {"attack": MAX_SIZE, "natural": {"hit": MAX_BONUS, "critical": MAX_COUNT}}
    tools = {name: it for name in hero.tools if (it := spec.tools[name]).challenge == skill}
    sheet = {"attributes": dict(hero.attributes), "ranks": {played: hero.ranks[skill]}}
    rules = spec.model_dump(mode="json", include={"middie", "skills", "attribute_total"})
    return rules | {
        "game": "duel",
        "catalogue": False,
        "derived": {SAVES[played]: getattr(spec.derived, SAVES[skill]), "hp": spec.derived.hp},
        "weapons": {"fist": {"damage": "d1"}},
        "armors": {"load": {"hp": 0, "burden": penalty}},
        "tools": {n: {"challenge": played, "offers": str(it.offers)} for n, it in tools.items()},
        "builds": {"hero": sheet | {"weapon": "fist", "armor": "load", "tools": list(tools)}},
        "foes": {"opponent": foe},
        "hero": "hero",
        "wounds": spec.hp_of(hero) - 1,
        "foe": "opponent",
        "forbid": ["defend", "parley" if played == "chase" else "run"],
        "reward": {"parley": 1, "escape": 1, "death": 0},
    }


def _progression(
    skill: str, steps: Sequence[Trial], pools: Sequence[Pool], yardstick: Yardstick
) -> Progression:
    labels = [f"rank {rank}" for rank in range(len(steps))]
    trials = dict(zip(labels, steps, strict=True))
    dice = dict(zip(labels, map(pool_text, pools), strict=True))
    subject = f"the {skill} skill"
    return Progression("rank_trap", "Rank trap", subject, trials, yardstick, dice)


def matchups(
    spec: UdomSpec, hero: Build, builds: Sequence[str], foes: Sequence[str]
) -> list[Matchup]:
    """Weapons and styles are tried in the hero's hands, all at the rank of the hero's best style.

    A weapon comes with no abilities; a style with all of them, and the first of its weapons.
    Those fight to the finish. A build is tried as it stands, and may talk or run.
    """
    rank = max([1, *(hero.ranks.get(style, 0) for style in spec.styles)])
    novice = hero.but(abilities=[], ranks=hero.ranks | dict.fromkeys(spec.styles, rank))
    armed = {name: novice.but(weapon=name) for name in spec.weapons}
    masters = {}
    for name, weapon in spec.weapons.items():
        if weapon.style and weapon.style not in masters:
            abilities = spec.styles[weapon.style].abilities
            known = [each for each, ability in abilities.items() if ability.rank <= rank]
            masters[weapon.style] = armed[name].but(abilities=known)
    fights = f"The hero fights each foe to the finish, at rank {rank} and with"
    by_weapon = Yardstick(_HP_LEFT, True, f"{fights} no abilities.")
    by_style = Yardstick(_HP_LEFT, True, f"{fights} the style's abilities and first weapon.")
    by_build = Yardstick(trial="Each build duels each foe, for a duel's default rewards.")
    sorts = [
        ("weapon", armed, to_the_finish, by_weapon),
        ("style", masters, to_the_finish, by_style),
        ("build", {name: spec.builds[name] for name in builds}, duel, by_build),
    ]
    return [
        Matchup(
            "dominant_choice",
            "Dominant choice",
            sort,
            {
                option: {foe: trial(spec, each, foe) for foe in foes[:MOST_COMPARED]}
                for option, each in list(options.items())[:MOST_COMPARED]
            },
            yardstick,
        )
        for sort, options, trial, yardstick in sorts
        if len(options) > 1 and len(foes) > 1
    ]
