"""The Gymnasium wrapper."""

import string
from collections.abc import Mapping, Sequence
from typing import Any, Literal, SupportsFloat, get_args

import gymnasium as gym

from udom_env.envs.single import GameEnv
from udom_env.render.letters import amount
from udom_env.render.moment import return_so_far
from udom_env.runtime.batch import Batch
from udom_env.runtime.env_runtime import PLAYING, TERMINATED
from udom_env.runtime.narration import situation, tell_step
from udom_env.runtime.snapshots import restore
from udom_env.text.prompts import HOW_TO_REPLY, RETRIES, Menu, lines, rules_text, standing
from udom_env.text.space import Prompts

ShowRules = Literal["first", "always", "never"]

_NOT_PLAYED = -1
_ASCII = string.ascii_letters + string.digits + string.punctuation + " \n"
_REPLY_LENGTH = 10_000  # of the action space; `step` reads a reply of any length
_ROOM_FOR_A_TURN = 20_000
_MENTIONS_OF_A_NAME = 20


class TextGame(gym.Wrapper[str, str, Any, Any], gym.utils.RecordConstructorArgs):
    """Observations are prompts, and actions are replies in free text.

    A reply that does not name one legal move changes nothing, pays 0 and gets feedback. After
    `retries` of those in a row, the next one has a random legal move played for it. So every game
    ends, and no reply is a way out of a bad position.

    `show_rules` says which observations start with `rules_text`. `how_to_reply` ends each prompt.
    """

    def __init__(
        self,
        env: gym.Env[Any, Any],
        show_rules: ShowRules = "first",
        retries: int = RETRIES,
        how_to_reply: str = HOW_TO_REPLY,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, show_rules=show_rules, retries=retries, how_to_reply=how_to_reply
        )
        if not isinstance(env, gym.Env) or not isinstance(env.unwrapped, GameEnv):
            raise TypeError(f"TextGame wraps one udom environment, from gym.make, not {env}")
        if show_rules not in get_args(ShowRules):
            choices = ", ".join(get_args(ShowRules))
            raise ValueError(f"unknown show_rules {show_rules!r}; choose from {choices}")
        if retries < 0:
            raise ValueError(f"retries must be 0 or more, not {retries}")
        super().__init__(env)
        self.env: gym.Env[Any, Any]
        self._game, self._show_rules, self._retries = env.unwrapped, show_rules, retries
        self._how_to_reply, rule_range = how_to_reply, self._game.rule_range
        variants = rule_range.variants if rule_range else (self._game.rules,)
        rules, texts = variants[0], [rules_text(variant) for variant in variants]
        self._rules_texts, self.rules_text = texts, texts[0]
        # Made of what is public, so that the spaces give away nothing under fog.
        names = "".join((*rules.action_names, *rules.feature_names))
        known = "".join((*texts, names, how_to_reply))
        letters = "".join(sorted({*_ASCII, *known, *known.upper(), *known.title()}))
        self._longest = max(map(len, texts)) + _ROOM_FOR_A_TURN + _MENTIONS_OF_A_NAME * len(names)
        self._letters = frozenset(letters)
        self.observation_space = Prompts(self._longest, charset=letters)
        self.action_space = gym.spaces.Text(_REPLY_LENGTH, min_length=0, charset=letters)
        self._info: dict[str, Any] | None = None  # the game's last, while one is in progress
        self._refused_in_a_row = self._refused = self._forced = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        _, self._info = self.env.reset(seed=seed, options=options)
        self.rules_text = self._rules_texts[self._info.get("variant", 0)]
        self._refused_in_a_row = self._refused = self._forced = 0
        prompt = self._prompt((), self._show_rules != "never")
        return prompt, self._with_counts(self._info, "", _NOT_PLAYED)

    def step(self, action: str) -> tuple[str, SupportsFloat, bool, bool, dict[str, Any]]:
        if self._info is None:
            raise gym.error.ResetNeeded("no game is in progress: call reset() first")
        if not isinstance(action, str):
            raise ValueError(f"an action is the text of a reply, not {type(action).__name__}")
        batch, with_rules = self.as_batch(), self._show_rules == "always"
        menu = _menu(batch)
        reading = menu.read(action)
        if reading.verdict == "legal":
            move, news = reading.actions[0], []
        else:
            self._refused += 1
            self._refused_in_a_row += 1
            if self._refused_in_a_row <= self._retries:
                prompt = self._prompt([menu.refusal(reading)], with_rules)
                info = self._with_counts(self._info, reading.verdict, _NOT_PLAYED)
                return prompt, 0.0, False, False, info
            self._forced += 1
            move = int(self.np_random.choice(list(menu.legal)))
            news = [f"{menu.feedback(reading)} A random move is played: {menu.legal[move]}."]
        news += tell_step(batch, move)
        _, reward, terminated, truncated, info = self.env.step(move)
        over = terminated or truncated
        self._info, self._refused_in_a_row = None if over else info, 0
        info = self._with_counts(info, reading.verdict, move)
        return self._prompt(news, with_rules, over), reward, terminated, truncated, info

    def moves(self) -> dict[int, str]:
        """The legal moves by number, as the last observation lists them."""
        return _menu(self.as_batch()).legal

    def as_batch(self) -> Batch:
        """A copy of the game as it stands."""
        batch = Batch(self._game.rules, 1)
        restore(batch, [self._game.get_state()])
        return batch

    def _prompt(self, news: Sequence[str], with_rules: bool, over: bool = False) -> str:
        batch = self.as_batch()
        head = f"{self.rules_text}\n\n" if with_rules else ""
        tail = "" if over else self._spelled(f"\n\n{_menu(batch).text(self._how_to_reply)}")
        middle = self._spelled("\n\n".join(filter(None, [lines(news), _standing(batch, over)])))
        return head + middle[-(self._longest - len(head) - len(tail)) :] + tail

    def _spelled(self, text: str) -> str:
        """Only a name that fog hid can have letters outside the space. Those are escaped."""
        return text.translate({ord(it): ascii(it)[1:-1] for it in set(text) - self._letters})

    def _with_counts(self, info: Mapping[str, Any], verdict: str, played: int) -> dict[str, Any]:
        return {
            **info,
            "action_mask": info["action_mask"].copy(),
            "verdict": verdict,
            "played": played,
            "refused_replies": self._refused,
            "forced_moves": self._forced,
        }


def _standing(batch: Batch, over: bool) -> str:
    is_playing = batch.status[0] == PLAYING
    things = standing(batch.rules, batch.state()) if is_playing else lines([situation(batch)])
    ending = "The game is cut off here. " if over and batch.status.item() != TERMINATED else ""
    steps, score = batch.runtimes["steps"].item(), amount(return_so_far(batch))
    return f"{things}\n{ending}Moves made: {steps:,}. Score: {score}."


def _menu(batch: Batch) -> Menu:
    return Menu(batch.rules, batch.state(), batch.masks[0])
