"""What this machine has to spare: a folder for caches, cores, and free memory."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import psutil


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


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
# By controller, which cgroup v2 leaves blank: the limit, the use, and the page cache within that.
_CGROUP_NAMES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def free_bytes() -> int:
    """The least that the machine, a container or batch job, and `ulimit` leave."""
    left = [psutil.virtual_memory().available, *_left_by_cgroups(), *_left_by_ulimit()]
    return max(int(min(left)), 0)


def _left_by_cgroups() -> Iterator[int]:
    memberships = _MEMBERSHIPS.read_text().splitlines() if _MEMBERSHIPS.exists() else []
    for _, controller, own in (line.split(":", 2) for line in memberships):
        if controller not in _CGROUP_NAMES:
            continue
        limit, used, cached = _CGROUP_NAMES[controller]
        group = Path(own.lstrip("/"))
        for folder in (_GROUPS / controller / it for it in (group, *group.parents)):
            with contextlib.suppress(OSError, ValueError):  # not mounted here, or the limit is max
                room = int((folder / limit).read_text()) - int((folder / used).read_text())
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield room + int(counts.get(cached, 0))


def _left_by_ulimit() -> Iterator[int]:
    if not psutil.LINUX:  # other systems do not enforce these
        return
    process = psutil.Process()
    used = process.memory_info()
    for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
        if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
            yield limit - taken
