"""Only a level's own file can be solved."""

import math

from udom_env.engine.game import Size
from udom_env.games.delve_random.schema import RandomDelveSpec


def estimate_size(spec: RandomDelveSpec) -> Size:
    return Size(math.inf, False, endless="the level is hidden from the party")
