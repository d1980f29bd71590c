"""Sweeps and benchmarks resume by the rules' digest, which covers every key and their order."""

import pytest

from udom_env import load_rules

DIGESTS = {
    "thawing-keep": "43eada2a65c0",
    "uncharted": "c4fe5276fc51",
    "bitter-isles": "e3afdd3fbbcc",
    "warlord": "f87610aa830f",
    "fen-road": "bcab4ff49252",
    "hollow-hills": "fe153e7b1f7b",
}


@pytest.mark.parametrize("preset", DIGESTS)
def test_a_preset_keeps_its_digest(preset):
    assert load_rules(preset).digest[:12] == DIGESTS[preset]
