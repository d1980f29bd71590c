"""Delve files with mutants: random ones, and a small one to change."""

from hypothesis import reject
from hypothesis import strategies as st

from tests.support.strategies import counts, extended_files, one_of, rule_files, section, some_of
from udom_env import RulesError, load_rules

EFFECTS = {
    "slip": st.just(True),
    "wound": one_of(1, 2),
    "weaken": one_of(1, 2),
    "blunt": one_of(1, 2),
    "bypass": st.just(True),
    "tunnel": one_of(1, 2),
    "reveal": st.just(True),
    "restore": one_of(1, 3),
}
shifts = some_of(force=one_of(-3, 1), focus=one_of(-1, 2), flow=one_of(-2, 3))
members = some_of(
    force=one_of(-9, 0, 2),
    flow=one_of(9, -1, 1),
    negative=one_of("rash", "vain", "sour"),
    positive=one_of("patient", "worldly", "sunny"),
)


@st.composite
def tricks(draw):
    effects = draw(st.lists(one_of(*EFFECTS), min_size=1, max_size=4, unique=True))
    return {name: draw(EFFECTS[name]) for name in effects} | {"cost": draw(one_of(0, 0, 1))}


@st.composite
def mutant_files(draw):
    rules = draw(extended_files() | rule_files())
    party, items = rules["party"], st.lists(one_of("rod", "orb"), max_size=2)
    party["morale"] += 1
    party["mutations"] = draw(st.lists(one_of("horn", "fin"), max_size=party["size"]))
    party["members"] = draw(
        st.dictionaries(one_of("Ann", "Bo", "Cy"), members, max_size=party["size"])
    )
    party["items"] = draw(items)
    rules["mutations"] = {"horn": draw(tricks()), "fin": draw(tricks())}
    rules["items"] = {"rod": draw(tricks()) | {"charges": 2}, "orb": draw(tricks())}
    rules["traits"] = {"negative": {"sour": draw(shifts)}, "positive": {"sunny": draw(shifts)}}
    rules["traits"] |= draw(some_of(clashes=st.just([["sour", "sour"], ["sunny", "rash"]])))
    rules["traits"] |= draw(some_of(clash_cost=counts))
    rules["rout"]["victim"] = draw(one_of("last", "random"))
    for monster in rules["monsters"].values():
        monster |= draw(some_of(effects=section(regenerate=one_of("1/2", 0, 1), drain=counts)))
    for room in rules["rooms"].values():
        effects = section(restore=counts, drain=one_of(0, 1), refresh=st.booleans())
        room |= draw(some_of(items=items, effects=effects))
    try:
        return load_rules(rules)
    except RulesError as error:
        if "stuck" not in str(error) and "clashes cost" not in str(error):
            raise
        return reject()


# Every Milton Die counts 1, so a blow costs its Power.
CELLAR = {
    "game": "delve",
    "party": {"size": 2, "morale": 10},
    "milton_die": [1],
    "monsters": {"ogre": {"power": 2, "toughness": 3, "pouches": 1}},
    "rooms": {
        "hall": {"entrance": True, "doors": ["den", "pit", {"to": "nook", "secret": True}]},
        "den": {"monster": "ogre", "treasure": 3, "doors": ["lair"]},
        "pit": {"obstacle": {"harm": 2}, "treasure": 2},
        "nook": {"treasure": 1},
        "lair": {"treasure": 4},
    },
}
