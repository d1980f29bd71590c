from tests.support.processes import run_python


def test_the_properties_hold_with_bounds_checks():
    """Compiled code otherwise reads and writes past an array's end in silence."""
    tests = ["tests/delve/test_properties.py", "-k", "not often and not presets"]
    output = run_python("-m", "pytest", "-q", "-pno:cacheprovider", *tests, NUMBA_BOUNDSCHECK="1")
    assert " passed" in output


def test_bounds_checks_reach_the_compiled_code():
    """They would not if the cache gave back code compiled without them."""
    script = """
import numpy as np, udom_env
rules = udom_env.load_rules("icehouse")
try:
    rules.loops.read_turns(np.zeros(2, rules.mechanics.State.dtype), np.zeros(2, np.int8)[:1])
except IndexError:
    print("caught")
"""
    assert run_python("-c", script) == ""
    assert run_python("-c", script, NUMBA_BOUNDSCHECK="1") == "caught"
