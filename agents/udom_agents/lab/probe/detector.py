"""Something that the probe looks for."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace

from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.stories import Story, caption_for, typical_story
from udom_env.core.design import Limit
from udom_env.core.wording import joined


@dataclass(frozen=True)
class Detector:
    """`find` gets the rules under study and the limit in force, and gives what it measured."""

    kind: str
    title: str
    limit: Limit
    find: Callable[[ProbeContext, Limit], Iterable[Check]]
    _: KW_ONLY
    subject: str | None = None  # if a kind has several detectors
    on_agents: bool = False  # whether it looks at `context.play`, which may be an agent's
    solves: bool = False  # whether it needs other rules solved, and so is slow

    @property
    def name(self) -> str:
        return joined(self.kind, self.subject, by=": ")

    def checks(self, context: ProbeContext) -> list[Check]:
        def typical() -> Story:
            return typical_story(caption_for(context.play.player), context.play.sample)

        limit = self.limit._replace(default=context.thresholds.get(self.kind, self.limit.default))
        own = {"kind": self.kind, "title": self.title, "detector": self.name}
        return [
            replace(check, tell=check.tell or typical, **own)  # type: ignore[arg-type]
            for check in self.find(context, limit)
        ]
