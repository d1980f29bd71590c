"""A wrong file gets one line with the file, the line, the key and the cause."""

import pytest

from udom_env import RulesError, load_rules

FILE = """\
game: delve
monsters:
  ogre: {power: 2, toughness: 3}
rooms:
  gate: {entrance: true, doors: [den]}
  den:
    monster: ogre
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("trip: 2", "trip: unknown key; did you mean 'trips'?"),
        ("party: {moral: 2}", "party.moral: unknown key; did you mean 'morale'?"),
        ("check: {zzz: 2}", "check.zzz: unknown key; choose from target"),
        ("    treasur: 1", "rooms.den.treasur: unknown key; did you mean 'treasure'?"),
        ("    doors: gat", "rooms.den.doors: there is no room called 'gat'; did you mean 'gate'?"),
        ("encounters: {table: {ogr: 1}}", "encounters.table.ogr: there is no monster called 'ogr'"),
        ("game: delve", "'game' is given twice, first on line 1"),
        ("  DEN:", "'rooms.den' is given twice, first on line 6"),
        ("  attic: {treasure: 1}", "rooms.attic: no entrance leads to this room"),
        ("  hall: {doors: gate, feat: true}", "rooms.hall.feat: needs a keyed room"),
        ("encounters: {chance: 1/6}", "encounters.table: is empty"),
        ("encounters: {chance: 1, table: {ogre: 0}}", "encounters.table: is empty, or all its"),
        ("encounters: {table: {ogre: -1}}", "encounters.table.ogre: must be at least 0"),
        ("encounters: {table: {ogre: 1e300}}", "encounters.table.ogre: is too large or too small"),
        ("encounters: {table: [ogre]}", "encounters.table: must be a mapping"),
        ("encounters: {chance: 33}", "encounters.chance: a chance must be at most 1 (or 100%)"),
        ("encounters: {chance: 7 in 6}", "encounters.chance: a chance must be at most 1"),
        ("encounters: {chance: -5%}", "encounters.chance: must be at least 0"),
        ("encounters: {chance: 1/0}", "encounters.chance: must be a number such as 0.25"),
        ("encounters: {chance: '0,25'}", "encounters.chance: must be a number such as 0.25"),
        ("encounters: {chance: 1e999999999}", "encounters.chance: must be a number such as"),
        (f"encounters: {{chance: 1/1{'0' * 100}}}", "encounters.chance: has too many digits"),
        ("    treasure: 0.5", "rooms.den.treasure: must be a whole number, not '0.5'"),
        ("    treasure: -1", "rooms.den.treasure: must be at least 0"),
        ("    treasure:", "rooms.den.treasure: must be a whole number, not empty"),
        ("    feat: maybe", "rooms.den.feat: must be true or false, not 'maybe'"),
        ("    obstacle: {force: 1}", "rooms.den.obstacle.harm: is required"),
        ("    obstacle: {harm: 101}", "rooms.den.obstacle.harm: must be at most 100"),
        ("exit: {restock: true, reset_rooms: false}", "exit.restock: needs exit.reset_rooms"),
        ("party: {size: 0}", "party.size: must be at least 1"),
        ("party: {morale: 0}", "party.morale: must be at least 1"),
        ("party: {morale: 1001}", "party.morale: must be at most 1,000"),
        ("party: {morale: 993}", "party.morale: with advancement.max_gain it could reach 1,001"),
        ("party: 4", "party: must be a mapping of keys to values, not '4'"),
        ("maneuver: {weaken: -1}", "maneuver.weaken: must be at least 0"),
        ("advancement: {death: -2}", "advancement.death: must be at least 0"),
        ("reward: {pouch: inf}", "reward.pouch: must be a finite number"),
        ("reward: {pouch: nan}", "reward.pouch: must be a finite number"),
        ("reward: {death: -.inf}", "reward.death: must be a number"),
        ("reward: {pouch: 1e200}", "reward.pouch: must be at most 1e+100"),
        ("reward: {illegal: 1}", "reward.illegal: must be at most 0"),
        ("trips: 0", "trips: must be at least 1"),
        ("trips: 1001", "trips: must be at most 1,000"),
        ("trips: many", "trips: must be a whole number or 'unlimited', not 'many'"),
        ("trips:", "trips: must be a whole number or 'unlimited', not empty"),
        ("max_steps: 0", "max_steps: must be at least 1"),
        ("milton_die: []", "milton_die: must not be empty"),
        ("milton_die: 6", "milton_die: must be a list"),
        ("milton_die: [1, 21]", "milton_die: must be at most 20"),
        (f"milton_die: {[1] * 21}", "milton_die: has more than the limit of 20 entries"),
        ("forbid: [manoeuvre]", "forbid: must be 'maneuver', 'flee' or 'leave', not 'manoeuvre'"),
        ("retreat: {to: home}", "retreat.to: must be 'outside' or 'corridor', not 'home'"),
        ("format: 2", "format: this release reads formats up to 1, not 2"),
        ("\ttrips: 2", "not valid YAML: found a tab character"),
        ("trips: 2: 3", "not valid YAML: mapping values are not allowed in this context; check"),
        ("party: {size:2}", "party.size:2: put a space after the colon, as in size: 2"),
        ("max_steps: 10.000", "max_steps: 10.000 could mean 10000 or 10; write one of those"),
        ("reward: {pouch: 2.500}", "reward.pouch: 2.500 could mean 2500 or 2.5"),
        ("    trap: { harm }", "rooms.den.trap.harm: has no value"),
        ("  cell: {treasure: 2, trap}", "rooms.cell.trap: has no value"),
        ("  cell: { monster , feat: true}", "rooms.cell.monster: has no value"),
        ("    doors: [{to: gate, secret}]", "rooms.den.doors.secret: has no value"),
        ("trips:2", "not valid YAML: could not find expected ':'"),
        ("   trips: 2", "not valid YAML: did not find expected key while parsing a block mapping"),
        ("\N{IDEOGRAPHIC SPACE}trips: 2", "indented with a special kind of space"),
        ("// trips\ntrips: 2", "not valid YAML: a comment starts with #"),
        ("    doors: gate, den", "rooms.den.doors: there is no room called 'gate, den'; a list"),
        (
            "    doors: [" + "gate," * 1001 + "]",
            "rooms.den.doors: has more than the limit of 1,000",
        ),
        ("    treasure: " + "9" * 5000, "rooms.den.treasure: must have fewer digits"),
        ("trips: *many", "*many refers to no finished anchor"),
        ("party: &loop {size: *loop}", "*loop refers to no finished anchor"),
        ("party: {<<: 3}", "only a mapping can be merged"),
        ("[a]: 1", "a key must be plain text"),
        ("--- {game: delve}", "a second document starts here"),
    ],
    ids=lambda text: text[:40],
)
def test_a_wrong_last_line(refusal, line, message):
    assert refusal(f"{FILE}{line}\n").startswith(f"keep.yaml, line 8: {message}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("delve", "delv", "line 1: game: unknown game; did you mean 'delve'?"),
        ("entrance: true, ", "", "line 4: rooms: there is no entrance"),
        ("    monster: ogre", "", "line 4: rooms: no room is keyed"),
        ("monster: ogre", "monster: oger", "line 7: rooms.den.monster: there is no monster called"),
        ("toughness: 3", "toughness: 0", "line 3: monsters.ogre.toughness: must be at least 1"),
        ("toughness: 3", "toughness: 101", "line 3: monsters.ogre.toughness: must be at most 100"),
        (", toughness: 3", "", "line 3: monsters.ogre.toughness: is required"),
        ("power: 2, ", "", "line 3: monsters.ogre.power: is required"),
        ("power: 2", "power: 98", "line 3: monsters.ogre.power: with maneuver.max_rise it could"),
        ("3}", "3, pouches: 1.5}", "line 3: monsters.ogre.pouches: must be a whole number"),
        ("3}", "3}\nmaneuver: {min_power: 3}", "line 3: monsters.ogre.power: is below maneuver."),
        ("[den]}", "[\n    den,\n    dem]}", "line 7: rooms.gate.doors: there is no room called"),
        ("delve", "delve\nformat: 2\nlanterns: 3", "line 2: format: this release reads formats"),
    ],
)
def test_a_wrong_edit(refusal, old, new, message):
    assert refusal(FILE.replace(old, new)).startswith(f"keep.yaml, {message}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("- game: delve", "rules are a mapping of keys"),
        ("rooms: {}", "game: is required"),
        ('{"rects": []}', "this is a map export; `udom import` makes it rules"),
        ("game: delve", "rooms: is required"),
        (FILE.replace("den", "café").encode("cp1252"), "not readable as text"),
        (b"\x89PNG\r\n\x1a\n\0", "not readable as text"),
    ],
)
def test_a_wrong_file(refusal, content, message):
    assert refusal(content).startswith(f"keep.yaml: {message}")


def test_an_open_bracket_is_traced_to_its_line(refusal):
    assert "that starts on line 8; close the bracket" in refusal(FILE + "forbid: [flee\ntrips: 2")


@pytest.mark.parametrize("anchored", ["{}", "{{? {} : 1}}"])
def test_a_long_text_cannot_be_multiplied_by_aliases(refusal, anchored):
    bomb = f"a: &a {anchored.format('x' * 100_000)}\nb: [{'*a, ' * 50_000}]"
    assert "limit of 4,000,000 characters" in refusal(bomb)


def test_tabs_are_named_as_the_cause(refusal):
    message = refusal(FILE.replace("  ", "\t"))
    assert message.startswith("keep.yaml, line 3: not valid YAML")
    assert "use spaces, not tabs" in message


def test_an_obstacle_must_be_passable_fleeable_or_deadly(load, refusal):
    stuck = FILE + "    obstacle: {harm: 0}\nforbid: flee\ncheck: {target: 15}\n"
    message = "keep.yaml, line 8: rooms.den.obstacle: no roll passes it, it does no harm"
    assert refusal(stuck).startswith(message)
    deadly = {"rooms.den.obstacle.harm": 1}
    assert refusal(stuck, deadly | {"milton_die": [0, 0]}).startswith(message)
    for way_out in ({"check.target": 14}, {"forbid": []}, deadly):
        assert load(stuck, way_out).spec.rooms["den"].obstacle


def test_a_missing_file_or_preset(tmp_path):
    with pytest.raises(RulesError, match=r"no such file or preset; did you mean 'icehouse'\?"):
        load_rules("icehous")
    with pytest.raises(RulesError, match=r"icehouse\.yaml: No such file"):
        load_rules(tmp_path / "icehouse.yaml")
    with pytest.raises(RulesError, match=tmp_path.name):
        load_rules(tmp_path)


@pytest.mark.parametrize("section", ["rooms", "monsters"])
def test_at_most_256_rooms_and_monsters(load, refusal, section):
    entry = {"rooms": "{doors: gate}", "monsters": "{power: 1, toughness: 1}"}[section]

    def with_total(total):
        more = total - {"rooms": 2, "monsters": 1}[section]
        entries = "".join(f"  x{n}: {entry}\n" for n in range(more))
        return FILE.replace(f"{section}:\n", f"{section}:\n{entries}")

    assert len(load(with_total(256)).to_dict()[section]) == 256
    assert f"{section}: has more than the limit of 256 entries" in refusal(with_total(257))


def test_a_file_may_be_1_mb_and_no_more(load, refusal):
    assert load(FILE.ljust(2**20, "#")) == load(FILE)
    assert "larger than the limit of 1 MB" in refusal(FILE.ljust(2**20 + 1, "#"))


@pytest.mark.parametrize("opening", ["[", "{a: ", "- "])
def test_deep_nesting_is_refused(refusal, opening):
    assert "nested deeper than the limit of 32 levels" in refusal(opening * 200_000)


@pytest.mark.parametrize("level", ["[{}]", "{{<<: [{}]}}"])
def test_an_alias_bomb_is_refused_before_it_is_expanded(refusal, level):
    levels = [f"a{n + 1}: &a{n + 1} " + level.format(f"*a{n}, " * 9) for n in range(40)]
    assert "limit of 200,000 values" in refusal("\n".join(["a0: &a0 {x: 1}", *levels]))


@pytest.mark.parametrize(
    "line", ["? {}\n: 1", "? {0}\n: 1\n? {0}\n: 1", "trips: {}", "    monster{}: 1", "trips: *{}"]
)
def test_a_huge_word_gives_a_short_message(refusal, line):
    assert refusal(FILE + line.format("x" * 100_000)).startswith("keep.yaml, line ")
