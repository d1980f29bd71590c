"""An editor that uses `udom schema` agrees with the reader."""

import json
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from tests.files.test_spellings import FILE, TYPINGS
from tests.support.strategies import rule_files
from udom_env import RulesError, load_rules
from udom_env.core.registry import GAMES
from udom_env.core.starter import starter_text
from udom_env.files.json_schema import json_schema


@cache
def editor(game):
    return Draft7Validator(json_schema(GAMES[game].game.spec, game))


def as_an_editor_reads(text):
    return json.loads(json.dumps(YAML(typ="safe").load(text)))


@pytest.mark.parametrize("game", GAMES)
def test_the_printed_schema_accepts_the_games_own_files(udom, game):
    schema = json.loads(udom("schema", game).out)
    Draft7Validator.check_schema(schema)
    udom("new", game, "new.yaml")
    for file in (Path("new.yaml"), *GAMES[game].presets.values()):
        Draft7Validator(schema).validate(as_an_editor_reads(file.read_text("utf-8")))
    Draft7Validator(schema).validate(load_rules(file).to_dict())  # with every key written out


@pytest.mark.parametrize("game", GAMES)
def test_keys_are_described(game):
    schema = editor(game).schema
    sections = {game: schema} | schema["definitions"]
    bare = [
        f"{name}.{key}"
        for name, section in sections.items()
        for shape in section.get("anyOf", [section])
        for key, value in shape.get("properties", {}).items()
        if not value.get("description")
    ]
    assert not bare, "declare these with option(default, description)"


def test_an_entry_of_the_catalogue_may_be_changed_in_part():
    rules = {"game": "duel", "hero": "soldier", "foe": "ogre", "foes": {"ogre": {"hp": 9}}}
    assert load_rules(rules).spec.foes["ogre"].hp == 9
    editor("duel").validate(rules)


def test_a_description_is_in_the_schema_and_once_in_the_starter():
    assert starter_text(GAMES["delve"]).count("  # the total that passes\n") == 1
    schema = editor("delve").schema
    assert schema["definitions"]["Check"]["properties"]["target"]["description"] == (
        "the total that passes"
    )
    assert schema["properties"]["monsters"]["description"] == "the monsters, by name"


@pytest.mark.parametrize(("old", "new"), [*TYPINGS, ("hall", "1"), ("hall", "true")])
def test_loose_spellings_are_accepted(old, new):
    editor("delve").validate(as_an_editor_reads(FILE.replace(old, new)))


@settings(max_examples=8)
@given(rule_files())
def test_random_files_are_accepted(source):
    editor("delve").validate(load_rules(source).to_dict())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("morale", "moral"),
        ("morale: 9", "morale: 0"),
        ("morale: 9", "Morale: 1001"),
        ("morale: 9", "morale: 1.5"),
        ("morale: 9", "morale: high"),
        ("power: 2, ", ""),
        ("corridor", "home"),
        ("[leave]", "[dance]"),
        ("0.25", "25"),
        ("0.25", "often"),
        ("true", "maybe"),
        ("[hall]", "[[hall]]"),
        ("[hall]", "[{key: bone}]"),
        ("game: delve", "game: chess"),
    ],
)
def test_what_the_reader_refuses_is_marked(load, old, new):
    with pytest.raises(RulesError):
        load(FILE.replace(old, new))
    assert not editor("delve").is_valid(as_an_editor_reads(FILE.replace(old, new)))
