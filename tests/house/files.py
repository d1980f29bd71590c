"""Random house rules, lineups and rolled treasure, on top of random Delve files."""

from hypothesis import strategies as st

from tests.mutants.files import mutant_files
from tests.support.strategies import extended_files, one_of, rule_files, section, some_of
from udom_env import Ruleset, load_rules

PLAIN, EXTENDED, MUTANT = rule_files(), extended_files(), mutant_files().map(Ruleset.to_dict)
OUTSIDE = ("room entered", "room explored", "choosing")
IN_A_FIGHT = ("fight starts", "after strike", "after attack", "after maneuver", "fighting")
COUNTERS = ("torches", "luck")
NAMES = (
    *(*COUNTERS, "morale", "full_morale", "trips_left", "alive"),
    *("power", "toughness", "blunt", "listed_power", "listed_toughness"),
)


def _joined(parts, *forms):
    return st.builds(str.format, one_of(*forms), parts, parts)


def _sums(parts):
    forms = ("{} + {}", "{} - {}", "({}) * ({})", "({} - {}) // 2", "min({}, {})", "max({}, -{})")
    return _joined(parts, *forms)


_atoms = one_of(*NAMES) | one_of("1", "2", "0", "3")
numbers = st.recursive(_atoms, _sums, max_leaves=3)
_dice = one_of("1d2", "d3", "2d2", "milton(1)", "milton(torches)", "milton(power - 1)")
amounts = one_of("1", "2") | numbers | _dice | _sums(_atoms | _dice)
conditions = st.recursive(
    _joined(numbers, *(f"{{}} {it} {{}}" for it in ("<", "<=", ">", ">=", "==", "!=", "< 2 <="))),
    lambda parts: _joined(parts, "{} and {}", "{} or {}", "not ({} and {})"),
    max_leaves=2,
)


def rules_at(moment, file, depth=0):
    in_a_fight = moment in IN_A_FIGHT
    targets = [*COUNTERS, "morale", *["power", "toughness", "blunt"] * in_a_fight]
    can_meet = moment in OUTSIDE[1:] and any(file["encounters"]["table"].values())
    commands = ["end trip", *["foe flees"] * 2 * in_a_fight, *["encounter"] * 2 * can_meet]
    steps = st.builds("{} {} {}".format, one_of(*targets), one_of("-=", "+=", "="), amounts)
    steps |= one_of(*commands, "pouches += 1", "pouches += 1d3 - 2", "torches -= 1")
    if depth < 2:
        steps |= st.deferred(lambda: rules_at(moment, file, depth + 1))
    tests = {"if": conditions, "chance": one_of("1/2", "1/3", 1, 0)}
    for key, names in (("monster", file["monsters"]), ("room", file["rooms"])):
        if names and (in_a_fight if key == "monster" else moment != "choosing"):
            tests[key] = st.lists(one_of(*names), max_size=2)
    do = section(do=st.lists(steps, min_size=1, max_size=3 - depth))
    return st.builds(dict.__or__, some_of(**tests), do)


@st.composite
def house_files(draw, dungeons=PLAIN):
    """Each kind of dungeon has its own compile flags, and so costs a compile."""
    file = draw(dungeons)
    counter = section(start=st.integers(0, 1), max=st.integers(1, 3), each_trip=st.booleans())
    house = {"counters": {name: draw(counter) for name in COUNTERS}, "actions": {}, "triggers": []}
    for name in ("rest", "pray")[: draw(st.integers(0, 2))]:
        phase = draw(one_of("choosing", "fighting"))
        house["actions"][name] = draw(rules_at(phase, file)) | {"while": phase}
    for moment in draw(st.lists(one_of(*OUTSIDE[:2], *IN_A_FIGHT[:4]), min_size=1, max_size=3)):
        house["triggers"].append(draw(rules_at(moment, file)) | {"when": moment})
    for room in file["rooms"].values():
        if room.get("monster"):
            later = draw(st.lists(one_of(*file["monsters"]), max_size=2))
            room["monster"] = [room["monster"], *later]
        if room.get("treasure"):
            room["treasure"] = draw(one_of(room["treasure"], "1d2", "2d2-3"))
    return load_rules(file | {"house_rules": house})
