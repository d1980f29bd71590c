"""The parts from which schemas are built, and the one message that a wrong file gets."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo

from udom_env.errors import RulesError
from udom_env.files.document import BareKey, Document, KeyPath
from udom_env.files.names import NARROW, fold, suggest

MAX_NAME_LENGTH = 200
MAX_RATIO_LENGTH = 100
MAX_LISTED = 1_000
SCHEMA_KEY = "$schema"  # how a JSON file tells an editor where its schema is
_RATIO = re.compile(r"(.+?)\s*(?:[/\u2044]|-?in-?)\s*(.+)")
_POWER_OF_TEN = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?[eE]\+?0?[0-9]")  # as in steps: 1e7
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{2}0")  # a fraction would drop the last 0
_PLAIN_NUMERALS = NARROW | str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
_PLAIN_WORDS = {
    "missing": "is required",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "must have fewer digits",
    "int_from_float": "must be a whole number",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "literal_error": "must be {expected}",
    "too_long": "has more than the limit of {max_length} entries",
    "too_short": "must not be empty",
}


class FaultAt(ValueError):
    """Raised by a validator that knows which key, below its own, is at fault."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def _name(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError(f"must be a name, not {'empty' if value is None else reprlib.repr(value)}")
    name = " ".join(unicodedata.normalize("NFC", str(value)).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(f"a name must have 1 to {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name cannot hold control characters")
    return name


def _by_name(value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise ValueError(f"must be a mapping of keys to values, not {reprlib.repr(value)}")
    entries: dict[str, tuple[str, Any]] = {}
    for key, entry in value.items():
        try:
            name = _name(key)
        except ValueError as error:
            raise FaultAt((str(key),), str(error)) from None
        if fold(name) in entries:
            raise FaultAt((name,), "is given twice")
        entries[fold(name)] = name, entry
    return dict(entries.values())


def _listed(value: Any) -> Any:
    if value is None:
        return []
    if isinstance(value, list) and len(value) > MAX_LISTED:
        raise ValueError(f"has more than the limit of {MAX_LISTED:,} entries")
    return [value] if isinstance(value, str | int | Mapping) else value


def _numeric(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {value}")
    if not isinstance(value, str):
        return value
    text = value.translate(_PLAIN_NUMERALS)  # modifiers get pasted from typeset books
    check_separator(text)
    return float(text) if _POWER_OF_TEN.fullmatch(text) else text


def check_separator(text: str) -> None:
    """Much of the world writes a thousand as 1.000."""
    if _THOUSANDS.fullmatch(text := text.strip()):
        meanings = f"{text.replace('.', '')} or {text.rstrip('0').rstrip('.')}"
        raise ValueError(f"{text} could mean {meanings}; write one of those")


def _weight(value: Any) -> Fraction:
    check_separator(fold(str(value)))
    return _ratio(value)


def _ratio(value: Any) -> Fraction:
    """A number of 0 or more, written as 0.25, 1/4, 25% or 1 in 4."""
    text = fold(str(value))
    if len(text) > MAX_RATIO_LENGTH:
        raise ValueError(f"has too many digits: {reprlib.repr(value)}")
    if len(text) == 1:  # word processors turn 1/4 into one character
        text = unicodedata.normalize("NFKC", text)
    if parts := _RATIO.fullmatch(text):
        above, below = parts.groups()
    else:
        above, below = (text[:-1], "100") if text.endswith("%") else (text, "1")
    try:
        ratio = _decimal(above) / _decimal(below)
    except (ValueError, ZeroDivisionError):
        forms = "a number such as 0.25, 1/4, 25% or 1 in 4"
        raise ValueError(f"must be {forms}, not {reprlib.repr(value)}") from None
    if ratio < 0:
        raise ValueError(f"must be at least 0, not {value}")
    if len(str(ratio)) > MAX_RATIO_LENGTH:  # `to_dict` writes it so, and must be read back
        raise ValueError(f"is too large or too small to hold exactly: {value}")
    return ratio


def _decimal(text: str) -> Fraction:
    # Through float, because Fraction would write out every digit of 1e999999999.
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return Fraction(text if text.isdigit() else repr(number))


def _chance(value: Any) -> Fraction:
    if (chance := _ratio(value)) > 1:
        raise ValueError(f"a chance must be at most 1 (or 100%), not {value}")
    return chance


def _ratio_text(ratio: Fraction) -> int | str:
    return ratio.numerator if ratio.denominator == 1 else str(ratio)


AsName, AsNumber = BeforeValidator(_name), BeforeValidator(_numeric)
AsWeight, AsChance = PlainValidator(_weight), PlainValidator(_chance)

Name = Annotated[str, AsName]
Whole = Annotated[int, AsNumber]
Number = Annotated[float, AsNumber, AfterValidator(lambda x: x + 0.0)]  # no -0.0
Weight = Annotated[Fraction, AsWeight, PlainSerializer(_ratio_text)]
Chance = Annotated[Fraction, AsChance, PlainSerializer(_ratio_text)]

ByName = BeforeValidator(_by_name)
OneOrMore = BeforeValidator(_listed)
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)


def option(default: Any, description: str) -> Any:
    """A key and its default: a value, a class or a function that makes it, or `...` for none.

    The description goes into starter files, the JSON Schema and the reference.
    """
    if callable(default):
        return Field(default_factory=default, description=description)
    return Field(default, description=description)


def format_version(newest: int) -> AfterValidator:
    """Checks a `format` key against the versions that this release reads."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            known = f"this release reads formats up to {newest}, not {version}"
            raise ValueError(f"{known}; a newer file needs a newer udom-env")
        return version

    return AfterValidator(check)


def _check_format(field: FieldInfo, given: Any) -> None:
    try:
        TypeAdapter(field.rebuild_annotation()).validate_python(given)
    except ValidationError as errors:
        below, cause = explained(errors)
        raise FaultAt(("format", *below), cause) from None


class Section(BaseModel):
    """A mapping with fixed keys, in any case. Left empty, it has its defaults."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        entries = {fold(key): entry for key, entry in _by_name(value).items()}
        entries.pop(SCHEMA_KEY, None)
        for key in filter(lambda it: isinstance(it, BareKey) and value[it] is None, value or ()):
            _check_bare(cls, fold(key))
        for key in entries:
            if key not in cls.model_fields:
                if "format" in entries and "format" in cls.model_fields:
                    # A newer format explains an unknown key better than a suggestion does.
                    _check_format(cls.model_fields["format"], entries["format"])
                raise FaultAt((key,), f"unknown key; {suggest(key, cls.model_fields)}")
            if cls.model_fields[key].annotation is bool and isinstance(entries[key], str):
                entries[key] = fold(entries[key])
        return entries


def _check_bare(section: type[Section], key: str) -> None:
    """Alone, a section has its defaults. Any other key would be dropped without a word."""
    name, colon, rest = key.partition(":")
    if colon and name in section.model_fields:
        raise FaultAt((key,), f"put a space after the colon, as in {name}: {rest}")
    if key in section.model_fields:
        kind = section.model_fields[key].annotation
        if not (isinstance(kind, type) and issubclass(kind, Section)):
            raise FaultAt((key,), f"has no value; write {key}: and a value, or leave it out")


class Names:
    """Finds what a reference means among the names that a file defines."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self.kind = kind
        self.spellings = {fold(name): name for name in names}

    def resolve(self, name: str, path: KeyPath) -> str:
        if fold(name) not in self.spellings:
            hint = suggest(name, self.spellings.values())
            if all(fold(part) in self.spellings for part in name.split(",")):
                hint = f"a list needs brackets, as in [{name}]"
            raise FaultAt(path, f"there is no {self.kind} called {name!r}; {hint}")
        return self.spellings[fold(name)]


S = TypeVar("S", bound=BaseModel)


def validate(schema: type[S], document: Document) -> S:
    """The document as the schema reads it, or a RulesError about its first fault."""
    try:
        return schema.model_validate(document.data)
    except ValidationError as errors:
        path, cause = explained(errors)
    key = ".".join(repr(part)[1:-1][:MAX_NAME_LENGTH] for part in path if isinstance(part, str))
    raise RulesError(": ".join(filter(None, [document.place(path), key, cause])))


def explained(errors: ValidationError) -> tuple[KeyPath, str]:
    """Where the first fault is, and its cause in plain words."""
    error = errors.errors()[0]
    path, context = error["loc"], error.get("ctx", {})
    if isinstance(fault := context.get("error"), ValueError):
        return (*path, *getattr(fault, "path", ())), str(fault)
    wording = _PLAIN_WORDS.get(error["type"])
    cause = wording.format(**context) if wording else error["msg"]
    if error["type"] not in ("missing", "too_long", "too_short"):
        given = error["input"]
        cause += ", not empty" if given is None else f", not {reprlib.repr(given)}"
    return path, cause
