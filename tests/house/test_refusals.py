"""What is not in the language is refused with its line, and never run."""

import pytest

from udom_env import RulesError, load_rules

FILE = """\
game: delve
monsters: {rat: {power: 1, toughness: 2}}
rooms: {den: {entrance: true, monster: rat}}
house_rules:
  counters: {lamp oil: {start: 2, max: 3}}
  triggers:
    - {when: after attack, do: morale += 1}
    - RULE
"""


def load(tmp_path, rule):
    (tmp_path / "den.yaml").write_text(FILE.replace("RULE", rule), "utf-8")
    return load_rules(tmp_path / "den.yaml")


def entering(condition):
    return f'{{when: room entered, if: "{condition}", do: end trip}}'


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (entering("__import__('os').system('true')"), "is not in the language"),
        (entering("morale.real"), "is not in the language"),
        (entering("2 ** 99 > 1"), "is not in the language"),
        (entering("morale if alive else 0"), "not a counter or a known name"),
        (entering("moral > 1"), "did you mean 'morale'"),
        (entering("morale = 1"), "compare with =="),
        (entering("1d6 > 3"), "cannot roll dice"),
        (entering("morale // alive"), "only by a number above 0"),
        (entering("morale // 0"), "only by a number above 0"),
        (entering("morale / 2"), "divide with //"),
        (entering("pouches > 1"), "cannot be read"),
        (entering("9" * 40), "at most 1,000,000"),
        (entering("1000000 * " * 4 + "1"), "too large to hold"),
        (entering("1 + " * 100_000 + "1"), "limit of 300 characters"),
        (entering("-" * 200 + "1"), "nested deeper"),
        (entering("(0 < " * 20 + "1" + " < 2)" * 20), "limit of 2,048 terms"),
        (entering("(" * 250), "cannot be read"),
        ("{when: room entered, do: power += 1}", "needs a fight"),
        ("{when: room entered, do: foe flees}", "needs a fight"),
        ("{when: after strike, do: encounter}", "an encounter comes while choosing"),
        ("{when: room explored, do: encounter}", "encounters.table"),
        ("{when: room entered, do: alive = 1}", "not set"),
        ("{when: room entered, do: pouches -= 1}", "only be gained"),
        ("{when: room entered, do: morale -= 999d6}", "1 to 20 dice"),
        ("{when: room entered, do: morale -= 9d99 * 9d99}", "too many dice"),
        ("{when: room entered, do: dance}", "is not a step"),
        ("{when: room entered, monster: rat, do: end trip}", "there is no foe"),
        ("{when: after strike, monster: bat, do: end trip}", "did you mean 'rat'"),
        ("{when: lunch, do: end trip}", "must be 'room entered'"),
        ("{when: room entered, do: " + "{do: " * 9 + "end trip" + "}" * 10, "nested deeper"),
    ],
    ids=lambda it: it[:50],
)
def test_a_wrong_rule_is_refused_at_its_line(tmp_path, rule, cause):
    with pytest.raises(RulesError, match=r"den\.yaml, line 8") as refusal:
        load(tmp_path, rule)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "rule",
    [
        "{when: Room_Entered, if: Lamp Oil ≥ 1, do: [lamp_oil -= min(1, alive)]}",
        "{when: room entered, if: max(lamp oil, 0) >= 1, do: lamp oil -= min(1, alive)}",
    ],
)
def test_rules_as_people_type_them(tmp_path, rule):
    (_, trigger) = load(tmp_path, rule).spec.house_rules.triggers
    assert [it.replace("_", " ") for it in trigger.do] == ["lamp oil -= min(1, alive)"]
