"""The settings of a training run, and the file that holds them."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from udom_agents.migrations import migrate_settings
from udom_agents.players.encoding import MOST_THERMOMETER
from udom_agents.training.algorithms import ALGORITHMS, algorithm_names, learner_class
from udom_agents.user_code import beside, is_reference
from udom_env import Ruleset
from udom_env.core.grid import listing_text
from udom_env.files.document import Document, read_document
from udom_env.files.fields import (
    AnyCase,
    ByName,
    FaultAt,
    OneOrMore,
    Section,
    format_version,
    validate,
)
from udom_env.files.names import fold, suggest
from udom_env.files.numbers import Number, Whole
from udom_env.files.overrides import override

SettingsSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None

DEFAULT_ALGORITHM = "maskable-ppo"
FORMAT = 2
_BUILT_IN_NETWORKS = "mlp", "gru"
_SB3_ONLY_HAS = {"network": "mlp", "thermometer": 0, "share_layers": False}

Steps = Annotated[Whole, Field(ge=1, le=10**15)]
Count = Annotated[Whole, Field(ge=1, le=2**20)]
Share = Annotated[Number, Field(ge=0, le=1)]
Strength = Annotated[Number, Field(ge=0, le=1000)]
Width = Annotated[Whole, Field(ge=1, le=4096)]
Listing = Annotated[str, BeforeValidator(listing_text)]


def _algorithm_name(name: str) -> str:
    if name not in algorithm_names():
        raise ValueError(f"there is no learner {name!r}; {suggest(name, algorithm_names())}")
    return name


def _network_name(name: str) -> str:
    if fold(name) in _BUILT_IN_NETWORKS:
        return fold(name)
    if not is_reference(name):
        hint = suggest(name, _BUILT_IN_NETWORKS)
        raise ValueError(f"must be mlp, gru, file.py:Class or package.module:Class; {hint}")
    return name


class Settings(Section):
    """These defaults are those of `maskable-ppo`; `defaults.yaml` has where others differ."""

    format: Annotated[Whole, format_version(FORMAT), AfterValidator(lambda _: FORMAT)] = FORMAT
    algorithm: Annotated[str, AnyCase, AfterValidator(_algorithm_name)] = DEFAULT_ALGORITHM
    steps: Steps = 12_000_000
    seed: Annotated[Whole, Field(ge=0)] = 0
    proxy: Annotated[dict[str, Number], ByName] = {}
    vary: Annotated[dict[str, Listing], ByName] = {}

    envs: Count = 1024
    rollout_steps: Count = 8
    batch_size: Steps = 1024
    restarts: Share = 0.6
    restart_steps: Steps = 25

    network: Annotated[str, AfterValidator(_network_name)] = "mlp"
    thermometer: Annotated[Whole, Field(ge=0, le=MOST_THERMOMETER)] = 16
    layers: Annotated[list[Width], OneOrMore, Field(min_length=1, max_length=16)] = [64, 64]
    activation: Annotated[Literal["relu", "tanh"], AnyCase] = "relu"

    learning_rate: Share = 5e-3
    final_learning_rate: Share = 0
    gamma: Share = 1
    max_grad_norm: Annotated[Number, Field(gt=0, le=1000)] = 0.5  # at 0 nothing would be learnt

    checkpoint_interval: Steps = 1_000_000
    keep_checkpoints: bool = False
    evaluation_games: Annotated[Whole, Field(ge=1, le=10**7)] = 4_000
    evaluation_max_steps: Steps = 2_000

    @property
    def has_custom_network(self) -> bool:
        return self.network not in _BUILT_IN_NETWORKS

    def given(self) -> dict[str, Any]:
        """The settings that were asked for, without those left to their defaults."""
        return self.model_dump(exclude_unset=True)


class PPOSettings(Settings):
    epochs: Annotated[Whole, Field(ge=1, le=1000)] = 1
    entropy: Strength = 0.4
    final_entropy: Strength = 0.03
    entropy_decay: Strength = 2
    gae_lambda: Share = 0.6
    clip_range: Share = 0.2
    value_weight: Strength = 0.5
    share_layers: bool = False

    @model_validator(mode="after")
    def _sb3_has_its_own_policy(self) -> Self:
        if uses_sb3(self.algorithm):
            for key, only in _SB3_ONLY_HAS.items():
                if key in self.model_fields_set and getattr(self, key) != only:
                    cause = f"{self.algorithm} has the library's own policy and loss"
                    raise FaultAt((key,), f"{cause}, so leave this out")
            if min(self.batch_size, self.envs * self.rollout_steps) < 2:
                raise FaultAt(("batch_size",), f"{self.algorithm} needs minibatches of 2 or more")
        return self


class DQNSettings(Settings):
    buffer_size: Steps = 250_000
    replay_ratio: Annotated[Number, Field(gt=0, le=1000)] = 1
    target_rate: Share = 0.05
    exploration: Share = 1
    final_exploration: Share = 0.05
    exploration_share: Share = 0.3

    @model_validator(mode="after")
    def _is_not_recurrent(self) -> Self:
        if self.network == "gru":
            raise FaultAt(("network",), "only PPO trains a recurrent network")
        return self


def uses_sb3(algorithm: str) -> bool:
    return algorithm.startswith("sb3-") and algorithm in ALGORITHMS


def load_settings(
    source: SettingsSource,
    overrides: Mapping[str, Any] | None = None,
    algorithm: str = DEFAULT_ALGORITHM,
    folder: Path | None = None,
) -> Settings:
    """Read and check a file or a mapping. Raises RulesError with the place, key and cause.

    `algorithm` says which keys exist, unless the settings name their own. A network's file is
    looked for beside the settings' file, or else in `folder` or the working folder.
    """
    if source is None or isinstance(source, Mapping):
        document = Document(source, "settings")
    else:
        document = read_document(Path(source))
        if "network" not in (overrides or {}):
            folder = Path(source).parent
    if isinstance(document.data, Mapping | None):
        document = override(document, overrides or {})
        given = {fold(str(key)): value for key, value in (document.data or {}).items()}
        algorithm = fold(str(given.get("algorithm", algorithm)))
    settings = validate(_settings_type(algorithm), document)
    if settings.has_custom_network:
        settings.network = beside(folder or Path(), settings.network)
    return settings


def _settings_type(algorithm: str) -> type[Settings]:
    if algorithm in algorithm_names() and algorithm not in ALGORITHMS:
        return learner_class(algorithm).settings_type
    return DQNSettings if algorithm == "dqn" else PPOSettings


def stored_settings(path: Path) -> Settings:
    """A run's own, which hold every key that their format had."""
    settings = load_settings(path)
    if settings.algorithm not in ALGORITHMS:
        return settings
    return settings.model_copy(update=migrate_settings(settings.given()))


def settings_for(
    rules: Ruleset, source: SettingsSource = None, overrides: Mapping[str, Any] | None = None
) -> Settings:
    """What a new run on these rules uses: what is asked, and the defaults for the rest."""
    asked = load_settings(source, overrides)
    defaults = _defaults().get(asked.algorithm, {})
    layers = [defaults.get("all", {}), defaults.get(rules.game.name, {}), asked.given()]
    settings = load_settings({key: value for layer in layers for key, value in layer.items()})
    return load_settings(settings.model_dump())


@functools.cache
def _defaults() -> Any:
    return read_document(Path(__file__).with_name("defaults.yaml")).data
