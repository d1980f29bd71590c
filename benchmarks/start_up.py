"""How long the quick commands take in a fresh process, and how soon hostile files are refused."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UDOM = [sys.executable, "-c", "from udom_agents.cli import main; main()"]
ALIASES = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 40))
REFUSED = {
    "deep nesting": "game: delve\nrooms: " + "[" * 200_000,
    "alias bomb": f"game: delve\na0: &a0 [x]\n{ALIASES}",
    "50,000 rooms": "game: delve\nrooms:\n" + "".join(f"  r{n}: {{}}\n" for n in range(50_000)),
    "100 MB": "game: delve\n" + "# filler\n" * 11_000_000,
}


def seconds(*arguments, status=0):
    times = []
    for _ in range(7):
        began = time.perf_counter()
        done = subprocess.run([*UDOM, *arguments], capture_output=True, text=True)
        times.append(time.perf_counter() - began)
        assert done.returncode == status, done.stderr
    return statistics.median(times)


def main():
    for command in ("--help", "check thawing-keep", "check sunken-vault", "check warlord"):
        print(f"udom {command:24}{seconds(*command.split()):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.yaml")
        for name, text in REFUSED.items():
            path.write_text(text)
            print(f"refusing {name:20}{seconds('check', path, status=2):.2f} s")


if __name__ == "__main__":
    main()
