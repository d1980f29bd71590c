"""What every game's rules file has: its name and format, a step limit, and rewards."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from udom_env.files.fields import AnyCase, Described, Section, format_version, option
from udom_env.files.numbers import Number, Whole

MAX_COUNT = 1_000_000  # for whole numbers with no limit of their own
MAX_STEPS = 1_000_000_000
MAX_REWARD = 1e100
_COUNTER = "x-counter"

Count = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
StepLimit = Annotated[
    Whole, Field(ge=1, le=MAX_STEPS, description="steps before a game is cut short")
]
Payment = Annotated[Number, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Penalty = Annotated[Number, Field(ge=-MAX_REWARD, le=0)]
AsSet = AfterValidator(lambda names: sorted(set(names)))


def pays(default: float, counter: str, description: str) -> Any:
    """A key of `reward`: what one more of a counter earns, as in "for each kill"."""
    return Field(default, description=description, json_schema_extra={_COUNTER: counter})


class Rewards(Section):
    """The `reward` section. A step's reward is what it adds to the counters, times these."""

    illegal: Penalty = pays(0.0, "illegal_actions", "for each action that was not on offer")

    @classmethod
    def counters(cls) -> dict[str, Any]:
        """By key, the counter that it pays for, or None if it names none."""
        extras: dict[str, Any] = {k: it.json_schema_extra for k, it in cls.model_fields.items()}
        return {name: (extra or {}).get(_COUNTER) for name, extra in extras.items()}

    def in_words(self) -> str:
        """What a player of legal moves can earn."""
        fields = type(self).model_fields
        paid = [f"{it:+.12g} {fields[k].description}" for k, it in self if it and k != "illegal"]
        return f"Score: {', '.join(paid) or 'nothing pays'}."


class Spec(Described):
    """A game's rules file, once checked. A game's own adds its keys, and `reward`."""

    game: Annotated[str, AnyCase, Field(description="which game this file is for")]
    format: Annotated[Whole, format_version(1)] = option(1, "the version of this layout")
    max_steps: StepLimit = 1_000
    reward: Rewards = option(Rewards, "the score, which agents try to raise")
