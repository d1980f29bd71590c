"""A function from prompt to reply, as an agent."""

import asyncio
import functools
import inspect
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from udom_agents.errors import AgentError
from udom_agents.players.reply_log import ReplyLog
from udom_env import Ruleset, View
from udom_env.compile.records import Array, row_of
from udom_env.text.prompts import RETRIES, Menu, rules_text, standing

_ASYNC_CALLS_AT_ONCE = 16


class Prompt(str):
    """The `rules`, and then the `turn`. `moves` names the legal ones."""

    rules: str
    turn: str
    moves: tuple[str, ...]

    def __new__(cls, rules: str, turn: str, moves: Sequence[str]) -> "Prompt":
        self = super().__new__(cls, f"{rules}\n\n{turn}")
        self.rules, self.turn, self.moves = rules, turn, tuple(moves)
        return self

    def __getnewargs__(self) -> Any:
        return self.rules, self.turn, self.moves


@dataclass(frozen=True)
class LanguageModel:
    """A function with the way to call it. `language_model` makes one."""

    function: Callable[[Any], Any]
    batch_size: int | None = None
    concurrency: int | None = None
    retries: int = RETRIES

    def __post_init__(self) -> None:
        object.__setattr__(self, "__doc__", self.function.__doc__)  # for `udom list`
        for name, least in {"batch_size": 1, "concurrency": 1, "retries": 0}.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise AgentError(f"{name} must be at least {least}, not {value}")

    def __call__(self, asked: Any) -> Any:
        return self.function(asked)

    def replies(self, prompts: Sequence[Prompt], heard: Callable[[int, str], None]) -> list[str]:
        """`heard` gets each reply as it arrives, with the index of its prompt."""
        size, is_async = self.batch_size or 1, inspect.iscoroutinefunction(self.function)
        at_once = self.concurrency or (_ASYNC_CALLS_AT_ONCE if is_async else 1)

        interrupted: Future[Any] = Future()

        def ask_batch(first: int) -> list[str]:
            replies = self._ask(list(prompts[first : first + size]), interrupted)
            for index, reply in enumerate(replies, first):
                heard(index, reply)
            return replies

        firsts = range(0, len(prompts), size)
        with ThreadPoolExecutor(at_once) as pool:
            try:
                batches = map(ask_batch, firsts) if at_once == 1 else pool.map(ask_batch, firsts)
                return [reply for batch in batches for reply in batch]
            except KeyboardInterrupt:
                pool.shutdown(wait=False, cancel_futures=True)
                interrupted.set_result(None)
                raise

    def _ask(self, prompts: list[Prompt], interrupted: Future[Any]) -> list[str]:
        try:
            answer = self.function(prompts if self.batch_size else prompts[0])
            if inspect.iscoroutine(answer):
                call = asyncio.run_coroutine_threadsafe(answer, _event_loop())
                interrupted.add_done_callback(lambda _: call.cancel())
                answer = call.result()
        except OSError as error:  # such as a time-out, whose own message may be empty
            raise AgentError(f"a call to the model failed with {error!r}") from error
        replies = answer if self.batch_size else [answer]
        if not isinstance(replies, list | tuple) or len(replies) != len(prompts):
            raise AgentError(f"the model must give a list of {len(prompts)} replies, one a prompt")
        for reply in replies:
            if not isinstance(reply, str):
                raise AgentError(f"a model's reply is text, not {type(reply).__name__}")
        return list(replies)


def language_model(
    function: Callable[[Any], Any] | None = None,
    *,
    batch_size: int | None = None,
    concurrency: int | None = None,
    retries: int = RETRIES,
) -> Any:
    """Decorates a function from prompt to reply, to say how it is called.

    With `batch_size` it takes a list of up to so many prompts, and gives a list. `concurrency`
    calls are made at once: by default 1, or 16 of an `async` function.
    """
    decorate = functools.partial(
        LanguageModel, batch_size=batch_size, concurrency=concurrency, retries=retries
    )
    return decorate(function) if function else decorate


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One for good, since a client's connections belong to the loop that opened them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


class Exchange(NamedTuple):
    prompt: str  # without the rules
    reply: str
    verdict: str


class LanguageAgent:
    """Replies are read as `TextGame` reads them. Where one move alone is legal, nothing is asked.

    `said` has, by game and then by step, what was asked and answered.
    """

    has_memory = True  # one prompt need not get one reply

    def __init__(self, rules: Ruleset, seed: int, model: LanguageModel, name: str) -> None:
        self._model, self._generator = model, np.random.default_rng(seed)
        self.rules_text = rules_text(rules)
        self.said: dict[int, list[list[Exchange]]] = defaultdict(list)
        self._log = ReplyLog({"agent": name, "rules": rules.name, "rules_text": self.rules_text})

    def act(self, view: View) -> Array:
        rules, games = view.rules, view.games.tolist()
        for game in view.games[view.episode_starts].tolist():
            self.said[game] = []
        for game in games:
            self.said[game].append([])
        states = [row_of(view.states, row) for row in range(len(view))]
        menus = [Menu(rules, state, mask) for state, mask in zip(states, view.masks, strict=True)]
        # A drawn move stands until a reply names a legal one.
        actions = np.array([self._generator.choice(list(menu.legal)) for menu in menus])
        # The rows that are still to be asked, each with the feedback that starts its prompt.
        waiting = {row: "" for row, menu in enumerate(menus) if len(menu.legal) > 1}
        for _ in range(1 + self._model.retries):
            prompts = [
                Prompt(
                    self.rules_text,
                    f"{feedback}{standing(rules, states[row])}\n\n{menus[row].text()}",
                    list(menus[row].legal.values()),
                )
                for row, feedback in waiting.items()
            ]
            rows, waiting = list(waiting), {}
            replies = self._replies(prompts, [games[row] for row in rows])
            for row, prompt, reply in zip(rows, prompts, replies, strict=True):
                reading = menus[row].read(reply)
                self.said[games[row]][-1].append(Exchange(prompt.turn, reply, reading.verdict))
                if reading.verdict == "legal":
                    actions[row] = reading.actions[0]
                else:
                    waiting[row] = f"{menus[row].refusal(reading)}\n\n"
        return actions

    def _replies(self, prompts: Sequence[Prompt], games: Sequence[int]) -> list[str]:
        def log(index: int, reply: str) -> None:
            game, turn = games[index], prompts[index].turn
            step = len(self.said[game]) - 1
            self._log.add({"game": game, "step": step, "prompt": turn, "reply": reply})

        return self._model.replies(prompts, log)
