"""A game's file as JSON Schema, for editors: as lenient about spelling as the reader is."""

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from udom_env.files.fields import (
    MAX_NAME_LENGTH,
    SCHEMA_KEY,
    AnyCase,
    AsName,
    ByName,
    OneOrMore,
    Section,
)
from udom_env.files.numbers import AsChance, AsNumber, AsWeight

_SIGN = "[-+\N{MINUS SIGN}\N{EN DASH}]?"
_DECIMAL = r"([0-9][0-9_]*\.?[0-9_]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
_RATIO = rf"^\s*(\+?{_DECIMAL}\s*(%|(/|-?[iI][nN]-?)\s*{_DECIMAL})?|[¼-¾⅐-⅞])\s*$"
_TRUTHS = ("true", "false", "yes", "no", "on", "off", "t", "f", "y", "n", "0", "1")
# An editor's YAML reads a room called 1 or true as a number or a boolean.
_SCALAR = ["string", "number", "boolean"]
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def json_schema(model: type[Section], game: str) -> JsonSchemaValue:
    schema = model.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_Lenient
    )
    schema["definitions"] = schema.pop("$defs", {})
    if "anyOf" in schema:
        # The game fills a file in from a catalogue before reading it, so entries may be partial.
        schema = schema.pop("anyOf")[0] | schema
        for definition in schema["definitions"].values():
            definition.pop("required", None)
    _allow_any_case(schema, "#")
    for name, definition in schema["definitions"].items():
        _allow_any_case(definition, f"#/definitions/{name}")
    schema["properties"][SCHEMA_KEY] = {"type": "string", "description": "where this schema is"}
    schema["properties"]["game"] |= {"default": game, "pattern": _any_case(game)}
    return {"$schema": "http://json-schema.org/draft-07/schema#"} | schema


def _any_case(*words: str) -> str:
    """A pattern for these words. The patterns of JSON Schema have no flag for case."""
    spelled = [re.sub("[a-z]", lambda it: f"[{it[0]}{it[0].upper()}]", word) for word in words]
    return rf"^\s*({'|'.join(spelled)})\s*$"


class _Lenient(GenerateJsonSchema):
    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        # A bound put on top of a validator comes out under pydantic's own name for it.
        result = super().generate_inner(schema)
        return {_BOUNDS.get(word, word): value for word, value in result.items()}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        quoted = {"type": ["integer", "string"], "pattern": rf"^\s*{_SIGN}[0-9_]+(\.0+)?\s*$"}
        return super().int_schema(schema) | quoted

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        quoted = {"type": ["number", "string"], "pattern": rf"^\s*{_SIGN}{_DECIMAL}\s*$"}
        return super().float_schema(schema) | quoted

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        words = {"type": "string", "pattern": _any_case(*_TRUTHS)}
        return {"anyOf": [{"type": "boolean"}, words, {"type": "integer", "enum": [0, 1]}]}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        words = [str(word) for word in schema["expected"]]
        other_case = {"type": "string", "pattern": _any_case(*words)}
        return {"anyOf": [{"enum": schema["expected"]}, other_case]}

    def function_plain_schema(self, schema: Any) -> JsonSchemaValue:
        ratio = {"type": ["number", "string"], "pattern": _RATIO, "minimum": 0}
        if schema["function"]["function"] is AsWeight.func:
            return ratio
        if schema["function"]["function"] is AsChance.func:
            return ratio | {"maximum": 1}
        return super().function_plain_schema(schema)

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        inner, reader = super().function_before_schema(schema), schema["function"]["function"]
        if reader is AsName.func:
            return {"type": _SCALAR, "minLength": 1, "maxLength": MAX_NAME_LENGTH}
        if reader is ByName.func:
            return inner | {"type": ["object", "null"]}
        if reader is OneOrMore.func:
            return {"anyOf": [inner, inner.get("items", {"type": _SCALAR}), {"type": "null"}]}
        is_section = getattr(reader, "__func__", None) is Section._known_keys.__func__
        if is_section or reader in (AsNumber.func, AnyCase.func):
            return inner
        if schema.get("json_schema_input_schema"):
            return inner
        # A game's own shorthand, for the value or for each of its items.
        if "items" in inner:
            return inner | {"items": {"anyOf": [inner["items"], {"type": _SCALAR}]}}
        return {"anyOf": [inner, {"type": _SCALAR}]}


def _allow_any_case(node: JsonSchemaValue, pointer: str) -> None:
    for number, choice in enumerate(node.get("anyOf", [])):
        _allow_any_case(choice, f"{pointer}/anyOf/{number}")
    if "properties" not in node:
        return
    required = node.pop("required", [])
    node["type"] = "object" if required else ["object", "null"]
    node["additionalProperties"] = False
    node["patternProperties"] = {
        f"^(?!{key}$){_any_case(key)[1:]}": {"$ref": f"{pointer}/properties/{key}"}
        for key in node["properties"]
    }
    for key in required:
        some_spelling = {"not": {"propertyNames": {"not": {"pattern": _any_case(key)}}}}
        node.setdefault("allOf", []).append({"anyOf": [{"required": [key]}, some_spelling]})
