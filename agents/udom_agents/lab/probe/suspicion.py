"""Which edits to try first on a finding. This only orders them: each is judged by making it."""

import functools
import math
import re
from collections import Counter
from collections.abc import Sequence

from udom_agents.lab.edits import Edit, edits_of, in_play
from udom_agents.lab.names import names_in, names_of, reached_from
from udom_agents.lab.probe.check import Check
from udom_env import Ruleset

_ENDING = re.compile(r"(ing|es|s|e)$")
_FILLERS = {"the", "and", "for", "that", "with", "each", "from", "out"}


def suspicions(
    rules: Ruleset, checks: Sequence[Check], background: Sequence[Check] = ()
) -> list[tuple[float, Edit]]:
    """Each edit, with how closely the words of its key match those of the checks."""
    hints = [it for check in checks for it in check.hints]
    lines = [it for check in (*checks, *background) if check.story for it in check.story.lines]
    telling = [it.text for it in lines if it.telling]
    known, used, edits = names_of(rules), in_play(rules), edits_of(rules)
    named = names_in("\n".join(hints), known)
    near = reached_from(rules, named, rounds=1) if named else set()
    earlier = names_in("\n".join(it for check in background for it in check.hints), known) - near
    told = names_in("\n".join(telling), known) | set(rules.design.items)
    weights = dict.fromkeys(_stems(*(it.text for it in lines)), 0.3)
    weights |= dict.fromkeys(_stems(*telling, *(it.sentence for it in checks)), 0.7)
    weights |= dict.fromkeys(_stems(*(it for it in hints if it not in known)), 2.0)
    is_about_trials = not any(it.is_of_play for it in checks)
    own_words = {it.target: _own_words(it) for it in edits}
    spread = Counter(word for words in own_words.values() for word in words)

    def suspicion(edit: Edit) -> float:
        words = own_words[edit.target]
        matches = [weights.get(it, 0) / (1 + math.log(spread[it]) / 8) for it in words]
        meant = sum(weights.get(it, 0) for it in _stems(edit.meaning) - words)
        score = 0.2 + 0.7 * max(matches, default=0) + 0.3 * sum(matches) + min(meant / 5, 0.6)
        score += 3 * (edit.target in hints) + 1.5 * (edit.way == "out" and edit.target in told)
        score += 0.6 * edit.is_unusual + (1.1 if "*" in edit.target else 0.4 * (not edit.names))
        score += edit.is_unusual and not edit.names and not edit.is_amount
        if edit.names:
            thing = edit.names[-1]
            score += 2 * (thing in near) + 0.5 * (thing in told) + 0.6 * (thing in earlier)
            score *= 0.6 if edit.is_idle and thing not in named | earlier else 1
        if is_about_trials and (edit.names or "*" in edit.target) and near.isdisjoint(edit.names):
            score /= 2
        is_live = all(it in used or it in near for it in edit.names if it in known)
        return score if is_live else score / 20

    return [(suspicion(it), it) for it in edits]


def _own_words(edit: Edit) -> frozenset[str]:
    """Of its key, without the names in it or the sections that hold those."""
    return _stems(edit.pattern.rpartition("*")[2])


@functools.lru_cache(maxsize=4_096)
def _stems(*texts: str) -> frozenset[str]:
    words = {word for text in texts for word in re.findall(r"[^\W\d_]{2,}", text.casefold())}
    return frozenset(_ENDING.sub("", it) if len(it) > 3 else it for it in words - _FILLERS)
