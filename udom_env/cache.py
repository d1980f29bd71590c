"""Where compiled code and solutions are kept between runs."""

import os
import tempfile
from pathlib import Path

import platformdirs


def cache_folder(*parts: str) -> Path | None:
    """A writable folder in the user's cache, or None: everything also works without one."""
    root = os.environ.get("UDOM_CACHE_DIR") or platformdirs.user_cache_dir("udom-env")
    folder = Path(root, *parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
