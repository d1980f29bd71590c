"""Bringing stored files of an earlier format up to date as they are read.

Rules files and saved states are still at format 1, and need nothing.
"""

import logging
from dataclasses import replace
from typing import Any

from udom_env.replay import Replay, ReplayError, check_outcome, skip_step
from udom_env.runtime.snapshots import capture


def migrate_replay(replay: Replay, outcome: dict[str, Any]) -> Replay:
    """From format 1. Two rules have changed: masked actions, and the refund of an unpaid clash.

    Masked actions are set apart, so that the others meet the same dice as they did. A game that
    such a refund changed is kept up to that step.
    """
    batch, actions, skipped, parted = replay.start(), [], {}, None
    unpaid = 0
    try:
        for step, action in replay.steps_for(batch):
            if not batch.masks[0, action]:
                skipped[step] = action
                skip_step(batch)
                continue
            actions.append(action)
            batch.step([action], observe=False)
            if replay.rules.game.name == "frontier" and parted is None:
                owed, unpaid = unpaid, capture(batch, 0)["position"].get("unpaid_clashes", 0)
                if unpaid < owed:
                    parted = replace(replay, actions=list(actions), skipped=dict(skipped))
        whole = replace(replay, actions=actions, skipped=skipped)
        check_outcome(outcome, whole.outcome())
    except ReplayError:
        if parted is None:
            raise
        why = (
            f"The game parts from its record at step {parted.steps:,} of {replay.steps:,}, so it "
            "stops there. A death gave back full Morale for a clash that was never paid for, "
            "which it no longer does."
        )
        logging.getLogger(__name__).warning(why)
        return replace(parted, caption=f"{replay.caption} {why}".strip())
    return whole
