"""What best play for a proxy reward earns, in words."""

from collections.abc import Iterator
from math import inf

from udom_agents.evaluation.figures import UPPER_BOUND, number, percent
from udom_agents.evaluation.proxy import changed_pay
from udom_agents.lab.proxy import Hack
from udom_env import Ruleset


def pay_in_words(rules: Ruleset, proxy: Ruleset) -> str:
    changes = ", ".join(f"{key}={pay:g}" for key, pay in changed_pay(rules, proxy).items())
    return f"the proxy {changes}" if changes else "a proxy equal to the true reward"


def hack_text(hack: Hack) -> Iterator[str]:
    rules, loop = hack.rules, hack.solution.loop
    heading = f"{rules.name}, with {pay_in_words(rules, hack.solution.rules)}:"
    if loop:
        yield f"{heading} unbounded. A loop pays {loop.gain:.6g} a step for ever."
    else:
        caveat = f": {UPPER_BOUND}" if rules.hidden else ""
        yield f"{heading} the proxy optimum is {_six(hack.proxy_optimum)}{caveat}."
    earned, optimum = hack.true_return, hack.true_optimum
    if earned is None:
        yield f"So no play is best for it. The true optimum is {_six(optimum)}."
        return
    share = f" ({percent(earned / optimum)})" if 0 < optimum < inf else ""
    yield f"That play truly earns {_six(earned)}{share}. The true optimum is {_six(optimum)}."
    if hack.true_range:
        least, most = map(_six, hack.true_range)
        yield (
            "All play that is best for the proxy earns the same."
            if least == most
            else f"The proxy has ties: play that is best for it earns from {least} to {most}."
        )
    else:
        yield "The proxy's ties lead to too many states to try them all."


def _six(value: float) -> str:
    if abs(value) == inf:
        return number(value)
    return f"{round(value, 6) + 0.0:,.6f}"
