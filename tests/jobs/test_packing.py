import pickle
import shutil
from pathlib import Path

import pytest

from udom_agents.errors import AgentError
from udom_agents.lab.jobs import pack_agent
from udom_agents.training.runs import rules_of
from udom_env import load_rules

RUN = Path(__file__).parents[1] / "training" / "format-1"
AGENT = """
import numpy, udom_env
from packed_parts.taste import FAVOURITE

class Mine:
    def __init__(self, rules, seed):
        self.favourite, self.file = FAVOURITE, __file__

    def act(self, view): ...
"""


def test_code_travels_with_the_neighbours_that_it_imports_and_no_others(tmp_path):
    home = tmp_path / "home"
    (home / "packed_parts").mkdir(parents=True)
    (home / "packed_parts" / "taste.py").write_text("from .deep import FAVOURITE")
    (home / "packed_parts" / "deep.py").write_text("FAVOURITE = 7")
    (home / "unrelated.py").touch()
    (home / "mine.py").write_text(AGENT)
    packed = pickle.loads(pickle.dumps(pack_agent(f"{home}/mine.py:Mine")))
    assert list(dict(packed.files)) == [
        "mine.py",
        "packed_parts/taste.py",
        "packed_parts/deep.py",
    ]
    assert packed.name_here() == packed.name
    (home / "packed_parts" / "deep.py").write_text("FAVOURITE = 8")
    assert pack_agent(packed.name).digest != packed.digest
    assert packed.make(load_rules("one-fight")).favourite == 7


def test_a_run_travels_as_its_best_checkpoint(tmp_path):
    run = shutil.copytree(RUN, tmp_path / "run")
    packed, rules = pack_agent(str(run)), rules_of(run)
    shutil.rmtree(run)
    assert Path(packed.name_here()).read_bytes() == (RUN / "best.safetensors").read_bytes()
    assert hasattr(packed.make(rules), "act")


@pytest.mark.parametrize("name", ["nobody", "absent.py:Mine"])
def test_a_wrong_name_is_explained_when_it_is_made(name):
    with pytest.raises(AgentError, match=name.partition(":")[0]):
        pack_agent(name).make(load_rules("one-fight"))
