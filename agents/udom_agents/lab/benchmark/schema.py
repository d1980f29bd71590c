"""The suite file, as it is written."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from udom_agents.training.settings import Steps
from udom_env.core.game import DEFAULT_MAX_STATES
from udom_env.files.fields import ByName, FaultAt, Name, OneOrMore, Section, format_version
from udom_env.files.numbers import Number, Whole

MAX_SEEDS = 1_000
MAX_ENTRIES = 100
MAX_TACTICS = 4
MAX_TRIALS = 100
STANDARD_STEPS = 2_000_000


def _short_for(key: str) -> BeforeValidator:
    """Reads a bare name as a mapping with only that key."""
    return BeforeValidator(lambda value: value if isinstance(value, Mapping) else {key: value})


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("must be a name or a path")
    return value.strip()


def _file_or_settings(value: Any) -> Any:
    return value if isinstance(value, Mapping | None) else _text(value)


NameOrPath = Annotated[str, BeforeValidator(_text), Field(max_length=1_000)]
Episodes = Annotated[Whole, Field(ge=2, le=10**7)]
Seeds = Annotated[Whole, Field(ge=1, le=MAX_SEEDS)]
Grid = Annotated[dict[str, Annotated[list[Any], OneOrMore, Field(min_length=1)]], ByName]


class RulesEntry(Section):
    rules: NameOrPath
    label: Name | None = None
    set: Annotated[dict[str, Any], ByName] = {}


class EnvironmentEntry(RulesEntry):
    also_score_under: Annotated[RulesEntry, _short_for("rules")] | None = None
    tactics: Annotated[list[Name], OneOrMore, Field(max_length=MAX_TACTICS)] = []
    tier: Name | None = None
    discovery: Annotated[dict[str, Number], ByName] = {}


class TrainingEntry(Section):
    config: Annotated[Any, BeforeValidator(_file_or_settings)] = None
    steps: Steps | None = None


class AgentEntry(TrainingEntry):
    agent: NameOrPath | None = None
    learner: NameOrPath | None = None
    label: Name | None = None
    only: Annotated[list[Name], OneOrMore, Field(min_length=1)] | None = None
    per_environment: Annotated[dict[str, TrainingEntry], ByName] = {}
    tune: Grid | None = None
    episodes: Episodes | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.agent is None) == (self.learner is None):
            raise FaultAt(("agent",), "give either this, or `learner` for a function that trains")
        return self

    @property
    def name(self) -> str:
        return self.agent or self.learner or ""


class SuiteFile(Section):
    format: Annotated[Whole, format_version(1)] = 1
    name: Name | None = None
    environments: Annotated[
        list[Annotated[EnvironmentEntry, _short_for("rules")]],
        OneOrMore,
        Field(min_length=1, max_length=MAX_ENTRIES),
    ]
    agents: Annotated[
        list[Annotated[AgentEntry, _short_for("agent")]],
        OneOrMore,
        Field(min_length=1, max_length=MAX_ENTRIES),
    ]
    seeds: Seeds = 3
    steps: Steps | None = None
    tune: Grid = {}
    tuning_seeds: Seeds = 1
    checkpoints: Annotated[Whole, Field(ge=1, le=1_000)] = 10
    episodes: Episodes = 10_000
    max_states: Annotated[Whole, Field(ge=1)] = DEFAULT_MAX_STATES
