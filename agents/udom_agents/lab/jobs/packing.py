"""An agent with the files that it needs, for a worker that has another disk."""

import ast
import functools
import hashlib
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from udom_agents.players import Agent, make_agent
from udom_agents.players.loading import file_of, is_code, plugin_of
from udom_agents.plugins import Plugin
from udom_env import Ruleset
from udom_env.solver import Solution

_ON_EVERY_WORKER = ("udom_env", "udom_agents")  # in a clone, these may be neighbours too

_Files = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True)
class PackedAgent:
    """`name` is as it was typed after `--agent`. A built-in agent has no files."""

    name: str
    folder: str = ""  # that the files were read from
    files: _Files = field(default=(), repr=False)  # by path in the folder, the agent's own first
    plugin: Plugin | None = None

    @property
    def is_module(self) -> bool:
        """Then each worker imports its own copy, and the file only tells when it has changed."""
        return is_code(self.name) and not self.name.rpartition(":")[0].endswith(".py")

    @property
    def digest(self) -> str | None:
        """Changes when its code is edited, or it is trained further."""
        if not self.files:
            return self.plugin.digest if self.plugin else None
        return hashlib.sha256(b"".join(content for _, content in self.files)).hexdigest()

    def make(
        self, rules: Ruleset, seed: int = 0, *, solver: Callable[[], Solution] | None = None
    ) -> Agent:
        """As `make_agent`, on any machine."""
        return make_agent(self.name_here(), rules, seed, solver=solver)

    def check(self, rules: Ruleset, seed: int = 0) -> Agent | None:
        """As `make`, but None for an agent that would first have to solve the game."""
        try:
            return self.make(rules, seed, solver=_do_not_solve)
        except _NeedsSolving:  # by then the name is known to be good
            return None

    def name_here(self) -> str:
        """The originals serve where they are unchanged, since code may keep data beside it."""
        unchanged = all(_holds(Path(self.folder, path), content) for path, content in self.files)
        if unchanged or self.is_module:
            return self.name
        own = Path(_unpacked(self.files).name, self.files[0][0])
        return f"{own}:{self.name.rpartition(':')[2]}" if own.suffix == ".py" else str(own)


class _NeedsSolving(Exception):
    pass


def _do_not_solve() -> NoReturn:
    raise _NeedsSolving


def pack_agent(name: str) -> PackedAgent:
    """A run's best checkpoint, a model's zip, or a Python file with the neighbours that it imports.

    A name that is no agent's packs to nothing, and `make` says what is wrong with it.
    """
    if (file := file_of(name)) is None:
        return PackedAgent(name, plugin=plugin_of(name))
    # An installed module's neighbours are whole libraries.
    is_installed = file.parent in map(Path, sysconfig.get_paths().values())
    paths = _with_neighbours(file) if file.suffix == ".py" and not is_installed else [file]
    folder = paths[0].parent
    files = tuple((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
    return PackedAgent(name, str(folder), files)


def _with_neighbours(code: Path) -> list[Path]:
    """The file, and those in or below its folder that it imports, directly or not."""
    found = [code]
    for path in found:  # which grows as it is read
        for module in _imports_of(path, code.parent):
            for file in (module.with_suffix(".py"), module / "__init__.py"):
                if file.is_file() and file not in found:
                    found.append(file)
    return found


def _imports_of(path: Path, folder: Path) -> Iterator[Path]:
    """Where in the folder each module would be, and each package on the way to it."""
    try:
        nodes = ast.walk(ast.parse(path.read_bytes()))
    except (SyntaxError, ValueError):
        return  # Python will say so if the file is ever run
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        lead = []
        if isinstance(node, ast.ImportFrom):
            package = path.relative_to(folder).parts[: -node.level] if node.level else ()
            lead = [*package, *(node.module.split(".") if node.module else ())]
        for alias in node.names:
            names = [*lead, *alias.name.split(".")]
            if names[0] not in _ON_EVERY_WORKER:
                yield from (folder.joinpath(*names[: n + 1]) for n in range(len(names)))


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


@functools.cache  # keeps the folder for as long as the process, as code may import late
def _unpacked(files: _Files) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="udom-agent-")
    for name, content in files:
        path = Path(folder.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder
