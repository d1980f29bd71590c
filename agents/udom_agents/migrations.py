"""Bringing stored runs and checkpoints of an earlier format up to date as they are read."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.compile.records import Array


def migrate_settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 had no keys for these, and every run did the same."""
    earlier: dict[str, Any] = {"restarts": 0, "thermometer": 0}
    if stored.get("algorithm") != "dqn":
        earlier |= {"entropy_decay": 4, "share_layers": False}
    return earlier | dict(stored)


def migrate_checkpoint_header(stored: Any) -> Any:
    """Formats 1 and 2 tell of action masks only by the algorithm's name."""
    if not isinstance(stored, dict):
        return stored
    return {"masked": str(stored.get("algorithm")).endswith("maskable-ppo")} | stored


def migrate_checkpoint_tensors(version: int, metadata: Mapping[str, str]) -> dict[str, Array]:
    """Formats 1 and 2 keep the checksum in the metadata, and not as a tensor."""
    if version >= 3:
        return {}
    return {"sha256": np.frombuffer(bytes.fromhex(metadata.get("sha256", "")), np.uint8)}
