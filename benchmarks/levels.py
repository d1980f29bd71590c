"""Writes many levels as files, reads each back as any Delve file is, and walks its doors."""

import argparse
import hashlib
import statistics
import time

from udom_env import load_rules


def is_connected(rooms) -> bool:
    """By the doors as the file lists them, without the project's own map."""
    doors = [{name, door.to} for name, room in rooms.items() for door in room.doors]
    reached = {name for name, room in rooms.items() if room.entrance}
    while more := {name for ends in doors if ends & reached for name in ends} - reached:
        reached |= more
    return reached == rooms.keys()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default="uncharted")
    parser.add_argument("--levels", type=int, default=10_000)
    options = parser.parse_args()
    family, digest, treasures = load_rules(options.rules), hashlib.sha256(), []
    for number in range(options.levels):
        level = family.level(number)  # raises if the file is not valid
        assert is_connected(level.spec.rooms), f"level {number} is not connected"
        digest.update(level.digest.encode())
        treasures.append(sum(room.treasure for room in level.spec.rooms.values()))
    print(f"{options.levels:,} levels are valid and connected; digest {digest.hexdigest()[:16]}")
    print(f"pouches: {min(treasures)} to {max(treasures)}, mean {statistics.mean(treasures):.1f}")
    began = time.process_time()
    levels = family.family.data(family.family.training)
    seconds = time.process_time() - began
    print(f"dealing from {len(levels):,} levels: {levels.nbytes:,} bytes, made in {seconds:.2f} s")


if __name__ == "__main__":
    main()
