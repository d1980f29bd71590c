"""The parts from which schemas are built, and the one message that a wrong file gets."""

import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from udom_env.errors import RulesError
from udom_env.files.document import BareKey, Document, KeyPath
from udom_env.files.names import fold, misspelt_key, suggest

MAX_NAME_LENGTH = 200
MAX_PROSE_LENGTH = 5_000
MAX_LISTED = 1_000
SCHEMA_KEY = "$schema"  # how a JSON file tells an editor where its schema is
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
    "dict_type": "must be a mapping of keys to values",
    "string_type": "must be text",
    "greater_than": "must be more than {gt:,}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "literal_error": "must be {expected}",
    "too_long": "has more than the limit of {max_length} entries",
    "too_short": "must not be empty",
}

S = TypeVar("S", bound=BaseModel)
T = TypeVar("T")


class FaultAt(ValueError):
    """Raised by a validator that knows which key, below its own, is at fault."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


class UnknownKey(FaultAt):
    def __init__(self, key: str, cause: str, meant: str | None = None) -> None:
        super().__init__((key,), cause)
        self.meant = meant


class LocalFault(FaultAt):
    """One that no fault elsewhere can have caused, unless that is in what `name` refers to."""

    def __init__(self, path: KeyPath, cause: str, name: str = "") -> None:
        super().__init__(path, cause)
        self.name = name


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


AsName = BeforeValidator(_name)
Name = Annotated[str, AsName]
ByName = BeforeValidator(_by_name)
OneOrMore = BeforeValidator(_listed)
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)


def option(default: Any, description: str, key: str | None = None) -> Any:
    """A key and its default: a value, a class or a function that makes it, or `...` for none.

    The description goes into starter files, the JSON Schema and the reference. `key` is how a
    file spells it, if that cannot be a Python name.
    """
    if callable(default):
        return Field(default_factory=default, description=description, alias=key)
    return Field(default, description=description, alias=key)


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

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True, serialize_by_alias=True)
    # For a word that people use in place of a key: that key, or else a sentence of advice.
    hints: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def fields_by_key(cls) -> dict[str, FieldInfo]:
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        entries = {fold(key): entry for key, entry in _by_name(value).items()}
        entries.pop(SCHEMA_KEY, None)
        fields = cls.fields_by_key()
        for key in value or ():
            if isinstance(key, BareKey) and value[key] is None:
                _check_bare(cls, fold(key))
        for key in entries:
            if key not in fields:
                if "format" in entries and "format" in fields:
                    # A newer format explains an unknown key better than a suggestion does.
                    _check_format(fields["format"], entries["format"])
                raise _unknown_key(cls, key)
            if fields[key].annotation is bool and isinstance(entries[key], str):
                entries[key] = fold(entries[key])
        return entries


def _unknown_key(section: type[Section], key: str) -> UnknownKey:
    fields, word = section.fields_by_key(), key.replace("-", " ").replace("_", " ")
    hints: dict[str, str] = {}
    for base in reversed(section.__mro__):
        hints |= vars(base).get("hints", {})
    hint = hints.get(word) or hints.get(word.removesuffix("s")) or misspelt_key(key, fields)
    if hint in fields:
        return UnknownKey(key, f"unknown key; did you mean {hint!r}?", hint)
    homes = (
        name for name, it in fields.items() if key in getattr(it.annotation, "model_fields", ())
    )
    if not hint and (home := next(homes, None)):
        hint = f"it belongs under {home!r}"
    if "notes" in fields:
        known = [name for name in fields if name not in Described.model_fields]
        choices = f"choose from {', '.join(known)}, or keep it as free text under 'notes'"
    else:
        choices = f"choose from {', '.join(fields)}"
    return UnknownKey(key, f"unknown key; {hint or choices}")


def _check_bare(section: type[Section], key: str) -> None:
    """Alone, a section has its defaults. Any other key would be dropped without a word."""
    fields, (name, colon, rest) = section.fields_by_key(), key.partition(":")
    if colon and name in fields:
        raise LocalFault((key,), f"put a space after the colon, as in {name}: {rest}")
    if key in fields:
        kind = fields[key].annotation
        if not (isinstance(kind, type) and issubclass(kind, Section)):
            raise LocalFault((key,), f"has no value; write {key}: and a value, or leave it out")
    elif " " in key and not _unknown_key(section, key).meant:
        raise LocalFault((key,), "is not a key; inside braces, text with a comma needs quotes")


def _prose(value: Any) -> str:
    if isinstance(value, Mapping | list):
        raise ValueError("must be text; put quotes around it, or move it under 'notes'")
    if len(text := str(value)) > MAX_PROSE_LENGTH:
        raise ValueError(f"has more than the limit of {MAX_PROSE_LENGTH:,} characters")
    kept = (" " if unicodedata.category(it) in ("Cc", "Cs") else it for it in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def _notes(value: Any) -> list[str]:
    """Text, or any lists and mappings of it, as lines."""
    if isinstance(value, Mapping):
        return [f"{key}: {'; '.join(_notes(it))}".removesuffix(": ") for key, it in value.items()]
    if isinstance(value, list):
        return [line for item in value for line in _notes(item)]
    return [] if value is None else [str(value)]


Prose = Annotated[str, BeforeValidator(_prose)]


class Described(Section):
    """A section with words for people. They change no result."""

    hints = {"name": "title", "desc": "description", "text": "description", "comment": "notes"}

    title: Prose | None = option(None, "what people call it")
    description: Prose | None = option(None, "shown in play, in reports and in prompts")
    notes: Annotated[list[Prose], BeforeValidator(_notes, json_schema_input_type=Any)] = option(
        list, "anything else, as text, a list or a mapping; shown as the description is"
    )

    @property
    def prose(self) -> str:
        """All three, as sentences."""
        parts = filter(None, [self.title, self.description, *self.notes])
        return " ".join(f"{part}." if part[-1].isalnum() else part for part in parts)


def prose_in(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Of each described section, with the keys that lead to it."""
    if isinstance(value, Described) and value.prose:
        yield path, value.prose
    if isinstance(value, Section):
        value = {key: getattr(value, key) for key in type(value).model_fields}
    if isinstance(value, list):
        value = {str(number): it for number, it in enumerate(value, 1)}
    for key, entry in value.items() if isinstance(value, dict) else ():
        yield from prose_in(entry, (*path, key))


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
            raise LocalFault(path, f"there is no {self.kind} called {name!r}; {hint}", name)
        return self.spellings[fold(name)]

    def resolve_keys(self, entries: Mapping[str, T], path: KeyPath) -> dict[str, T]:
        """The mapping at `path`, with each key spelled as its definition is."""
        return {self.resolve(name, (*path, name)): entry for name, entry in entries.items()}


def validate(schema: type[S], document: Document) -> S:
    """The document as the schema reads it, or a RulesError about its first fault."""
    try:
        return schema.model_validate(document.data)
    except ValidationError as errors:
        path, cause = explained(errors)
    raise RulesError(fault_line(document, path, cause))


def fault_line(document: Document, path: KeyPath, cause: str) -> str:
    key = ".".join(repr(part)[1:-1][:MAX_NAME_LENGTH] for part in path if isinstance(part, str))
    return ": ".join(filter(None, [document.place(path), key, cause]))


def explained(errors: ValidationError) -> tuple[KeyPath, str]:
    """Where the first fault is, and its cause in plain words."""
    return in_plain_words(errors.errors()[0])


def in_plain_words(error: ErrorDetails) -> tuple[KeyPath, str]:
    path, context = error["loc"], error.get("ctx", {})
    if isinstance(fault := context.get("error"), ValueError):
        return (*path, *getattr(fault, "path", ())), str(fault)
    wording = _PLAIN_WORDS.get(error["type"])
    cause = wording.format(**context) if wording else error["msg"]
    if error["type"] not in ("missing", "too_long", "too_short"):
        given = error["input"]
        cause += ", not empty" if given is None else f", not {reprlib.repr(given)}"
    return path, cause
