"""The shipped builds, gear and foes, and how a file changes them."""

import itertools

import pytest

from udom_env import RulesError, load_rules
from udom_env.games.udom.hero.gear import EFFECTS
from udom_env.games.udom.hero.schema import UdomSpec

SHIPPED = UdomSpec(game="udom")


def test_there_is_enough_to_choose_from():
    least = {"builds": 3, "weapons": 6, "armors": 4, "tools": 5, "foes": 6}
    for section, count in least.items():
        entries = list(getattr(SHIPPED, section).values())
        assert len(entries) >= count
        assert all(one != other for one, other in itertools.combinations(entries, 2))


def test_the_four_styles_each_have_a_weapon_and_three_effects_of_their_own():
    styles = ["sword and shield", "pole-arm", "two-handed sword", "kusarigama and chain"]
    assert list(SHIPPED.styles) == styles
    assert {weapon.style for weapon in SHIPPED.weapons.values()} == {*styles, None}
    assert all(len(style.abilities) >= 3 for style in SHIPPED.styles.values())
    assert sorted(ability.effect for _, ability in SHIPPED.abilities.values()) == sorted(EFFECTS)


def test_a_file_changes_shipped_entries_key_by_key():
    spec = load_rules("warlord", {"weapons": {"SPEAR": {"hit": 3}, "pick": {"damage": "d4"}}}).spec
    assert spec.weapons["spear"] == SHIPPED.weapons["spear"].model_copy(update={"hit": 3})
    assert list(spec.weapons) == [*SHIPPED.weapons, "pick"]
    assert load_rules("warlord").spec.weapons == SHIPPED.weapons


def test_a_file_can_do_without_the_catalogue():
    with pytest.raises(RulesError, match="no build called 'warden'; there are none"):
        load_rules("warlord", {"catalogue": False})
