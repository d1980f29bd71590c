from typing import NamedTuple

import pytest

from udom_agents.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def udom(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return Ran(ending.value.code, *capsys.readouterr())

    return run
