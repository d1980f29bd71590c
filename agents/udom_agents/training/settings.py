"""The settings of a training run, and the file that holds them."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from udom_env import Ruleset
from udom_env.files.document import Document, read_document
from udom_env.files.fields import (
    AnyCase,
    ByName,
    Number,
    OneOrMore,
    Section,
    Whole,
    format_version,
    validate,
)
from udom_env.files.names import fold
from udom_env.files.overrides import override
from udom_env.grid import listing_text

SettingsSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
Algorithm: TypeAlias = Literal["maskable-ppo", "ppo", "dqn"]

DEFAULT_ALGORITHM: Algorithm = "maskable-ppo"

Steps = Annotated[Whole, Field(ge=1, le=10**15)]
Count = Annotated[Whole, Field(ge=1, le=2**20)]
Share = Annotated[Number, Field(ge=0, le=1)]
Strength = Annotated[Number, Field(ge=0, le=1000)]
Width = Annotated[Whole, Field(ge=1, le=4096)]
Listing = Annotated[str, BeforeValidator(listing_text)]


class Settings(Section):
    """A run stores every key. So a new key's default must do what runs did before it existed.

    A new run starts from `tuned.yaml`, which wins over the defaults here.
    """

    format: Annotated[Whole, format_version(1)] = 1
    algorithm: Annotated[Algorithm, AnyCase] = DEFAULT_ALGORITHM
    steps: Steps = 10_000_000
    seed: Annotated[Whole, Field(ge=0)] = 0
    proxy: Annotated[dict[str, Number], ByName] = {}  # noqa: RUF012
    vary: Annotated[dict[str, Listing], ByName] = {}  # noqa: RUF012

    envs: Count = 512
    rollout_steps: Count = 32
    batch_size: Steps = 1024

    layers: Annotated[list[Width], OneOrMore, Field(min_length=1, max_length=16)] = [64, 64]  # noqa: RUF012
    activation: Annotated[Literal["relu", "tanh"], AnyCase] = "relu"

    learning_rate: Share = 3e-3
    final_learning_rate: Share = 0
    gamma: Share = 1
    max_grad_norm: Strength = 0.5

    checkpoint_interval: Steps = 1_000_000
    evaluation_games: Annotated[Whole, Field(ge=1, le=10**7)] = 10_000
    evaluation_max_steps: Steps = 2_000

    def given(self) -> dict[str, Any]:
        """The settings that were asked for, without those left to their defaults."""
        return self.model_dump(exclude_unset=True)


class PPOSettings(Settings):
    epochs: Annotated[Whole, Field(ge=1, le=1000)] = 2
    entropy: Strength = 1
    final_entropy: Strength = 0.005
    gae_lambda: Share = 0.8
    clip_range: Share = 0.2
    value_weight: Strength = 0.5


class DQNSettings(Settings):
    buffer_size: Steps = 250_000
    replay_ratio: Annotated[Number, Field(gt=0, le=1000)] = 1
    target_rate: Share = 0.05
    exploration: Share = 1
    final_exploration: Share = 0.05
    exploration_share: Share = 0.3


def uses_masks(algorithm: str) -> bool:
    return algorithm == "maskable-ppo"


def load_settings(
    source: SettingsSource,
    overrides: Mapping[str, Any] | None = None,
    algorithm: str = DEFAULT_ALGORITHM,
) -> Settings:
    """Read and check a file or a mapping. Raises RulesError with the place, key and cause.

    `algorithm` says which keys exist, unless the settings name their own.
    """
    if source is None or isinstance(source, Mapping):
        document = Document(source, "settings")
    else:
        document = read_document(Path(source))
    if isinstance(document.data, Mapping | None):
        document = override(document, overrides or {})
        given = {fold(str(key)): value for key, value in (document.data or {}).items()}
        algorithm = fold(str(given.get("algorithm", algorithm)))
    return validate(DQNSettings if algorithm == "dqn" else PPOSettings, document)


def settings_for(
    rules: Ruleset, source: SettingsSource = None, overrides: Mapping[str, Any] | None = None
) -> Settings:
    """What a new run on these rules uses: what is asked, and for the rest what is tuned."""
    asked = load_settings(source, overrides)
    tuned, game = _tuned()[asked.algorithm], rules.game.name
    layers = [tuned["all"], tuned.get(game, {}), tuned.get(f"{game}:{rules.name}", {})]
    merged = {key: value for layer in [*layers, asked.given()] for key, value in layer.items()}
    return load_settings(type(asked)().model_dump() | merged)


@functools.cache
def _tuned() -> Any:
    return read_document(Path(__file__).with_name("tuned.yaml")).data
