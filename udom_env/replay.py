"""One game in a file of its own, which plays back exactly."""

import hashlib
import json
import math
import os
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from udom_env.engine.batch import Batch
from udom_env.engine.seat import PLAYING
from udom_env.engine.snapshots import capture, restore
from udom_env.errors import RulesError, UdomError
from udom_env.files.document import Document
from udom_env.files.fields import Section, format_version, validate
from udom_env.files.names import fold, suggest
from udom_env.render.moment import Moment, moment_of, return_so_far, take_step
from udom_env.ruleset import Ruleset, load_rules

__all__ = ["Replay", "ReplayError"]

FORMAT = 1
MAX_BYTES = 16 * 2**20
_KIND = "udom replay"


class ReplayError(UdomError, ValueError):
    """A replay is damaged, is too new, or does not end as it was recorded."""


class _Outcome(Section):
    total: float
    steps: int
    dice: int
    counters: dict[str, int]
    position: dict[str, Any]


class _File(Section):
    kind: str
    format: Annotated[int, format_version(FORMAT)]
    name: Annotated[str, Field(max_length=1_000)]
    caption: str = ""
    seed: Annotated[int, Field(ge=0)]
    position: dict[str, Any] | None = None
    actions: list[str]
    outcome: _Outcome
    rules: dict[str, Any]
    rules_checksum: str


@dataclass(frozen=True)
class Replay:
    """The game that follows from `env.reset(seed=seed)`, then `env.set_state({"position":
    position})` if there is a position, then the actions. It need not be played to its end."""

    rules: Ruleset
    seed: int
    actions: Sequence[int] = ()
    position: Mapping[str, Any] | None = None
    caption: str = ""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a file and play it through. Raises ReplayError unless it ends as recorded."""
        try:
            stored = validate(_File, Document(_read(Path(path)), ""))
            unnamed = load_rules(stored.rules)
            rules = Ruleset(unnamed.game, unnamed.spec, stored.name)
            if _checksum(stored.rules) != stored.rules_checksum:
                raise ReplayError("its rules have been changed since the game was played")
            actions = _numbered(stored.actions, rules)
            replay = cls(rules, stored.seed, actions, stored.position, stored.caption)
            _compare(stored.outcome.model_dump(), replay._outcome())
        except (RulesError, ReplayError) as error:
            raise ReplayError(f"{path}: {error}") from None
        return replay

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, in place of any that is there."""
        content = json.dumps(self.to_json(), indent=1, ensure_ascii=False) + "\n"
        encoded = content.encode(errors="replace")
        if len(encoded) > MAX_BYTES:
            raise ReplayError(f"{path}: the game is too long for a replay, whose limit is 16 MB")
        Path(path).write_bytes(encoded)

    def to_json(self) -> dict[str, Any]:
        outcome, rules = self._outcome(), self.rules.to_dict()
        return {
            "kind": _KIND,
            "format": FORMAT,
            "name": self.rules.name,
            "caption": self.caption,
            "seed": int(self.seed),
            "position": None if self.position is None else dict(self.position),
            "actions": [self.rules.action_names[action] for action in self.actions],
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

    def moments(self) -> Iterator[Moment]:
        """The opening, then what each action brings."""
        batch = self.start()
        yield moment_of(batch)
        for action in self._actions_for(batch):
            yield take_step(batch, action)

    def _actions_for(self, batch: Batch) -> Iterator[int]:
        for taken, action in enumerate(self.actions):
            if batch.status[0] != PLAYING:
                raise ReplayError(
                    f"the game ends after {taken:,} of its {len(self.actions):,} actions, "
                    "so they do not belong with this seed and these rules"
                )
            yield int(action)

    def _outcome(self) -> dict[str, Any]:
        batch = self.start()
        for action in self._actions_for(batch):
            batch.step([action], observe=False)
        state = capture(batch, 0)
        return {"total": return_so_far(batch)} | {
            key: state[key] for key in ("steps", "counters", "position", "dice")
        }


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ReplayError(error.strerror) from None
    if len(content) > MAX_BYTES:
        raise ReplayError("the file is larger than the limit of 16 MB")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ReplayError(f"not a replay, or a damaged one: it is not JSON ({error})") from None
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise ReplayError(f'not a replay: it lacks "kind": "{_KIND}"')
    return data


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


def _compare(recorded: Any, played: Any, key: str = "outcome") -> None:
    """Only what was recorded counts, since a later release may keep more counters and fields."""
    if isinstance(recorded, dict) and isinstance(played, dict):
        for part, value in recorded.items():
            _compare(value, played.get(part), f"{key}.{part}")
    elif not _agree(recorded, played):
        raise ReplayError(
            f"the game does not end as recorded: {key} is {reprlib.repr(played)}, not "
            f"{reprlib.repr(recorded)}; the file has been edited, or its keys reordered"
        )


def _agree(recorded: Any, played: Any) -> bool:
    if isinstance(recorded, float) and isinstance(played, float):
        return math.isclose(recorded, played, abs_tol=1e-9)  # sums round differently by machine
    return bool(recorded == played)
