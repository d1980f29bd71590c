import shutil
import tomllib

import pytest

from tests.support.processes import ROOT

PIG = ROOT / "examples" / "pig"


def install(site, name, groups):
    """What pip leaves for a package's entry points. tests/wheel/smoke.sh uses pip itself."""
    (info := site / f"{name}-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = [
        line
        for group, points in groups.items()
        for line in (f"[{group}]", *(f"{key} = {value}" for key, value in points.items()))
    ]
    (info / "entry_points.txt").write_text("\n".join(lines))


@pytest.fixture
def site(tmp_path):
    """A folder for PYTHONPATH, with Pig installed in it."""
    shutil.copytree(PIG / "udom_pig", tmp_path / "site" / "udom_pig")
    project = tomllib.loads((PIG / "pyproject.toml").read_text())["project"]
    install(tmp_path / "site", "udom_pig", project["entry-points"])
    return tmp_path / "site"


@pytest.fixture
def installed(site, monkeypatch, own_registries):
    """Call it to have this process see all that is in the site, as at its start."""
    from udom_agents.plugins import plugins
    from udom_env.core.registry import register_installed_games

    def look():
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site))
        plugins.cache_clear()
        register_installed_games()

    return look


@pytest.fixture
def pig(installed):
    installed()
