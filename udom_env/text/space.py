"""The space of prompts, which also works in an AsyncVectorEnv.

That reads its shared memory once, and expects a live view of it. For `Text`, Gymnasium gives a
copy, so every observation would be blank.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory


class Prompts(Text):
    pass


class _LiveTexts(Sequence[str]):
    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read

    def __len__(self) -> int:
        return len(self._read())

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __deepcopy__(self, memo: dict[int, Any]) -> tuple[str, ...]:
        return tuple(self._read())


@read_from_shared_memory.register
def _live_prompts(space: Prompts, shared_memory: Any, n: int = 1) -> Any:
    return _LiveTexts(partial(read_from_shared_memory.dispatch(Text), space, shared_memory, n=n))
