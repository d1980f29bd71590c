"""The same as `udom train`."""

import sys

if __name__ == "__main__":
    try:
        from udom_agents.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Run 'make install', then '.venv/bin/python train.py'.")
    main(["train", *sys.argv[1:]])
