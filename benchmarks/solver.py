"""Times `udom solve` in a fresh process, with compiled code cached and no stored solution."""

import argparse
import json
import os
import subprocess
import sys
import time

from udom_env import load_rules

UDOM = [sys.executable, "-c", "from udom_agents.cli import main; main()"]
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def run(rules: str) -> tuple[dict[str, float], float, int]:
    """The answer, the wall time and the peak memory in bytes."""
    began, command = time.perf_counter(), [*UDOM, "solve", rules, "--no-cache", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{rules} was not solved")
    return json.loads(output), time.perf_counter() - began, usage.ru_maxrss * BYTES_PER_RSS_UNIT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=["thawing-keep", "sprawling-keep"])
    sources = parser.parse_args().rules
    run("icehouse")  # compiles
    for source in sources:
        answer, seconds, memory = run(source)
        rules = load_rules(source)
        print(
            f"{rules.name}: optimum {answer['optimum']}, {seconds:.1f} s, {memory / 1e6:,.0f} MB, "
            f"{answer['states']:,} states (estimated {rules.size.states:,.0f})",
            flush=True,
        )


if __name__ == "__main__":
    main()
