"""The docs are run as a reader would run them: a page at a time, in an empty folder.

`sh` blocks hold commands, `console` blocks commands and lines of their output, and `python` blocks
code. A block that starts with a file's name in a comment is saved under it. A block marked `slow`
is only parsed, and a command whose output is not shown is cut short, unless pytest is given
`--slow-docs`.
"""

import io
import re
import runpy
import shlex
from pathlib import Path

import pytest
import typer
import yaml

from udom_agents.cli import app
from udom_env import load_rules

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)( slow)?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:py|yaml|json))\n")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")
SHORT_CUTS = {
    "train": ["--steps", "1024"],
    "evaluate": ["--episodes", "100"],
    "probe": ["--episodes", "100", "--tries", "0"],
}
# Each compiles kernels that no other test needs, starts workers, or searches at full length.
COSTLY = {
    *("adding-a-game.md", "generalisation.md", "probe.md", "frontier.md"),
    *("designers.md", "benchmark.md", "tuning.md", "findings.md"),
}


def name_of(page):
    return str(page.relative_to(ROOT))


def commands_in(language, text):
    """Each command's arguments, the file that takes its output, and the lines it should print."""
    text = text.replace("\\\n", " ")
    for entry in text.split("$ ")[1:] if language == "console" else text.splitlines():
        line, *output = entry.splitlines() or [""]
        match shlex.split(line, comments=True):
            case ["udom", *arguments, ">", file]:
                yield arguments, file, output
            case ["udom", *arguments]:
                yield arguments, None, output
            case ["python", script, *_]:
                assert (ROOT / script).is_file()


def with_blocks(marking_costly=False):
    return [
        pytest.param(
            page,
            id=name_of(page),
            marks=[pytest.mark.slow] if marking_costly and page.name in COSTLY else [],
        )
        for page in PAGES
        if BLOCK.search(page.read_text())
    ]


@pytest.mark.parametrize("page", with_blocks())
def test_commands_code_and_rules_parse(page):
    commands = typer.main.get_command(app).commands
    for language, _, text in BLOCK.findall(page.read_text()):
        if language in ("python", "py"):
            compile(text, name_of(page), "exec")
        elif language == "yaml" and "game" in yaml.safe_load(text):
            load_rules(yaml.safe_load(text))
        elif language in ("sh", "console"):
            for (name, *arguments), _, _ in commands_in(language, text):
                commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", with_blocks(marking_costly=True))
def test_commands_and_code_work(page, udom, pytestconfig, capsys, monkeypatch, own_registries):
    monkeypatch.setenv("COLUMNS", "120")
    Path("configs").symlink_to(ROOT / "configs")
    names, in_full = {"__name__": "__main__"}, pytestconfig.getoption("--slow-docs")
    for language, slow, text in BLOCK.findall(page.read_text()):
        if slow and not in_full:
            continue
        if file_name := FILE_NAME.match(text):
            Path(file_name[1]).write_text(text)
        elif language == "python":
            exec(compile(text, name_of(page), "exec"), names)
            capsys.readouterr()
        elif language in ("sh", "console"):
            for arguments, file, output in commands_in(language, text):
                if not (in_full or output):
                    arguments += SHORT_CUTS.get(arguments[0], [])
                check_command(udom, monkeypatch, arguments, file, output)


def check_command(udom, monkeypatch, arguments, file, output):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    ran = udom(*arguments)
    assert ran.status == 0, f"udom {shlex.join(arguments)}: {ran.err}"
    printed = [line.split() for line in (ran.out + ran.err).splitlines()]
    assert [line for line in output if line.split() not in [*printed, [], ["..."]]] == [], ran.out
    if file:
        Path(file).write_text(ran.out)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)$", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]


def test_the_readme_lists_every_page():
    listed = {(ROOT / path).resolve() for path, _ in LINK.findall(PAGES[0].read_text())}
    assert [
        it for it in PAGES[1:] if it not in listed and it.parent.name not in ("ids", "keys")
    ] == []


def test_generated_pages_are_current():
    script = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    paths = [
        path
        for folder in ("ids", "keys", "reference")
        for path in (ROOT / "docs" / folder).iterdir()
    ]
    stored = {f"{path.parent.name}/{path.name}": path.read_text() for path in paths}
    assert stored == script["pages"](), "run: python docs/generate.py"


def test_the_rules_cite_tests_that_exist():
    sources = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    pages = "".join(path.read_text() for path in (ROOT / "docs" / "rules").glob("*.md"))
    cited = set(re.findall(r"\btest_\w+\b(?!\.py)", pages))
    assert cited
    assert cited - set(re.findall(r"^def (test_\w+)", sources, re.MULTILINE)) == set()
