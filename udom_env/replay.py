"""One game in a file of its own, which plays back exactly."""

import hashlib
import json
import math
import os
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from udom_env.core.ruleset import Ruleset, load_rules
from udom_env.errors import RulesError, UdomError
from udom_env.files.document import Document
from udom_env.files.fields import Section, format_version, validate
from udom_env.files.names import fold, suggest
from udom_env.files.reading import read_json
from udom_env.files.writing import write_whole
from udom_env.render.moment import Moment, moment_of, return_so_far, take_step
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TRUNCATED
from udom_env.runtime.snapshots import capture, restore

__all__ = ["Replay", "ReplayError"]

FORMAT = 2
MAX_MEGABYTES = 16
_KIND = "udom replay"


class ReplayError(UdomError, ValueError):
    """A replay is damaged, is too new, or does not end as it was recorded."""


class _Outcome(Section):
    total: float
    steps: int
    dice: int
    counters: dict[str, int]
    position: dict[str, Any]


class _Skipped(Section):
    step: Annotated[int, Field(ge=1)]
    action: str


class _File(Section):
    kind: str
    format: Annotated[int, format_version(FORMAT)]
    name: Annotated[str, Field(max_length=1_000)]
    caption: str = ""
    seed: Annotated[int, Field(ge=0)]
    position: dict[str, Any] | None = None
    actions: list[str]
    skipped: list[_Skipped] = Field(default_factory=list)
    outcome: _Outcome
    rules: dict[str, Any]
    rules_checksum: str


@dataclass(frozen=True)
class Replay:
    """The game that follows from `env.reset(seed=seed)`, then `env.set_state({"position":
    position})` if there is a position, then the actions. It need not be played to its end.

    `skipped` comes only from a file of format 1, in which a masked action used a step and changed
    nothing. It has those actions by their step, counted from 1, and `actions` has the others.
    """

    rules: Ruleset
    seed: int
    actions: Sequence[int] = ()
    position: Mapping[str, Any] | None = None
    caption: str = ""
    skipped: Mapping[int, int] = field(default_factory=dict)

    @property
    def steps(self) -> int:
        return len(self.actions) + len(self.skipped)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a file and play it through. Raises ReplayError unless it ends as recorded."""
        try:
            data = read_json(Path(path), MAX_MEGABYTES)
        except RulesError as error:
            raise ReplayError(str(error)) from None
        try:
            if not isinstance(data, dict) or data.get("kind") != _KIND:
                raise ReplayError(f'not a replay: it lacks "kind": "{_KIND}"')
            stored = validate(_File, Document(data, ""))
            unnamed = load_rules(stored.rules)
            rules = Ruleset(unnamed.game, unnamed.spec, stored.name)
            if _checksum(stored.rules) != stored.rules_checksum:
                raise ReplayError("its rules have been changed since the game was played")
            actions = _numbered(stored.actions, rules)
            idle = _numbered([it.action for it in stored.skipped], rules)
            skipped = {it.step: action for it, action in zip(stored.skipped, idle, strict=True)}
            replay = cls(rules, stored.seed, actions, stored.position, stored.caption, skipped)
            outcome = stored.outcome.model_dump()
            if stored.format == 1:
                from udom_env.migrations import migrate_replay  # it builds on this module

                return migrate_replay(replay, outcome)
            check_outcome(outcome, replay.outcome())
        except (RulesError, ReplayError) as error:
            raise ReplayError(f"{path}: {error}") from None
        return replay

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, in place of any that is there."""
        write_whole(Path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        text = json.dumps(self.to_json(), indent=1, ensure_ascii=False) + "\n"
        if len(content := text.encode(errors="replace")) > MAX_MEGABYTES * 2**20:
            raise ReplayError(
                f"the game is too long for a replay, whose limit is {MAX_MEGABYTES} MB"
            )
        return content

    def to_json(self) -> dict[str, Any]:
        outcome, rules, names = self.outcome(), self.rules.to_dict(), self.rules.action_names
        skipped = [{"step": step, "action": names[it]} for step, it in self.skipped.items()]
        return {
            "kind": _KIND,
            "format": FORMAT,
            "name": self.rules.name,
            "caption": self.caption,
            "seed": int(self.seed),
            "position": None if self.position is None else dict(self.position),
            "actions": [names[action] for action in self.actions],
            **({"skipped": skipped} if skipped else {}),
            "outcome": outcome,
            "rules": rules,
            "rules_checksum": _checksum(rules),
        }

    def start(self) -> Batch:
        """The game before its first action, as a batch of one."""
        batch = Batch(self.rules, 1)
        batch.seed([self.seed])
        batch.reset()
        if self.position is not None:
            restore(batch, [{"position": self.position}])
        return batch

    def moments(self, batch: Batch | None = None) -> Iterator[Moment]:
        """The opening, then what each step brings. `batch`, from `start`, is played on."""
        batch = self.start() if batch is None else batch
        yield moment_of(batch)
        for step, action in self.steps_for(batch):
            if step in self.skipped:
                skip_step(batch)
                player, name = self.rules.game.player, self.rules.action_names[action]
                story = [f"The {player} cannot {name} now, so nothing happens."]
                yield moment_of(batch)._replace(story=story)
            else:
                yield take_step(batch, action)

    def decisions(self, batch: Batch) -> Iterator[tuple[int, int]]:
        """Play on a batch from `start`. Gives each step and its action before it is taken."""
        for step, action in self.steps_for(batch):
            yield step, action
            if step in self.skipped:
                skip_step(batch)
            else:
                batch.step([action], observe=False)

    def steps_for(self, batch: Batch) -> Iterator[tuple[int, int]]:
        if max(self.skipped, default=0) > self.steps:
            raise ReplayError(f"skipped: the game has only {self.steps:,} steps")
        actions = iter(self.actions)
        for step in range(1, self.steps + 1):
            if batch.status[0] != PLAYING:
                raise ReplayError(
                    f"the game ends after {step - 1:,} of its {self.steps:,} actions, "
                    "so they do not belong with this seed and these rules"
                )
            yield step, self.skipped[step] if step in self.skipped else int(next(actions))

    def outcome(self) -> dict[str, Any]:
        batch = self.start()
        for _ in self.decisions(batch):
            pass
        state = capture(batch, 0)
        return {"total": return_so_far(batch)} | {
            key: state[key] for key in ("steps", "counters", "position", "dice")
        }


def skip_step(batch: Batch) -> None:
    batch.counter_records["illegal_actions"] += 1
    batch.runtimes["steps"] += 1
    batch.status[batch.runtimes["steps"] >= batch.rules.max_steps] = TRUNCATED


def _checksum(rules: dict[str, Any]) -> str:
    """Of the rules as stored, which later defaults and a tool that writes 1.0 as 1 leave alone."""
    plain = json.loads(json.dumps(rules), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


def _numbered(names: Sequence[str], rules: Ruleset) -> list[int]:
    numbers = {fold(name): number for number, name in enumerate(rules.action_names)}
    for step, name in enumerate(names, start=1):
        if fold(name) not in numbers:
            hint = suggest(name, rules.action_names)
            raise ReplayError(f"action {step}: these rules have no {reprlib.repr(name)}; {hint}")
    return [numbers[fold(name)] for name in names]


def check_outcome(recorded: Any, played: Any, key: str = "outcome") -> None:
    """Only what was recorded counts, since a later release may keep more counters and fields."""
    if isinstance(recorded, dict) and isinstance(played, dict):
        for part, value in recorded.items():
            check_outcome(value, played.get(part), f"{key}.{part}")
    elif not _agree(recorded, played):
        raise ReplayError(
            f"the game does not end as recorded: {key} is {reprlib.repr(played)}, not "
            f"{reprlib.repr(recorded)}; the file has been edited, or its keys reordered"
        )


def _agree(recorded: Any, played: Any) -> bool:
    if isinstance(recorded, float) and isinstance(played, float):
        return math.isclose(recorded, played, abs_tol=1e-9)  # sums round differently by machine
    return bool(recorded == played)
