"""The kinds of value that every game's file has: counts, rewards, a step limit and `forbid`."""

from typing import Annotated

from pydantic import AfterValidator, Field

from udom_env.files.fields import Number, Whole

MAX_COUNT = 1_000_000  # for whole numbers with no limit of their own
MAX_STEPS = 1_000_000_000
MAX_REWARD = 1e100

Count = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
StepLimit = Annotated[Whole, Field(ge=1, le=MAX_STEPS)]
Payment = Annotated[Number, Field(ge=-MAX_REWARD, le=MAX_REWARD)]
Penalty = Annotated[Number, Field(ge=-MAX_REWARD, le=0)]
AsSet = AfterValidator(lambda names: sorted(set(names)))
