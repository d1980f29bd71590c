"""Times `udom probe` in a fresh process, with compiled code cached and no stored solution."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UDOM = [sys.executable, "-c", "from udom_agents.cli import main; main()"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default="thawing-keep")
    rules = parser.parse_args().rules
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"UDOM_CACHE_DIR": folder}
        command = [*UDOM, "probe", rules, "--json", "--out", str(Path(folder, "report"))]
        for state in ("with the first compile", "compiled"):
            shutil.rmtree(Path(folder, "solutions"), ignore_errors=True)
            began = time.perf_counter()
            done = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE)
            kinds = sorted({finding["kind"] for finding in json.loads(done.stdout)["findings"]})
            print(
                f"{rules}, {state}: {time.perf_counter() - began:.0f} s, found {kinds}", flush=True
            )


if __name__ == "__main__":
    main()
