"""One way of training, with all the code that it needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from udom_agents.lab.jobs import PackedAgent
from udom_agents.plugins import Plugin
from udom_agents.training.settings import Settings


@dataclass(frozen=True)
class Trial:
    """An outside learner has `code` and a `config`. Its `settings` say only how it is measured."""

    settings: Settings
    tuned: Mapping[str, Any] = field(default_factory=dict)  # the values that it tries
    network: PackedAgent | None = None  # a user's own
    plugin: Plugin | None = None
    code: PackedAgent | None = None
    config: Mapping[str, Any] = field(default_factory=dict)

    def with_settings(self, **changes: Any) -> "Trial":
        return replace(self, settings=self.settings.model_copy(update=changes))

    @property
    def identity(self) -> list[Any]:
        """Code is known by its content, and not by where it lies."""
        settings = self.settings.model_dump(
            mode="json", exclude={"network"} if self.network else None
        )
        parts = [(it.name.rpartition(":")[2], it.digest) for it in (self.network, self.code) if it]
        return [settings, parts, self.plugin and self.plugin.digest, self.config]
