import numpy as np
import pytest

from udom_env.compile.bits import WORDS, bits_of, spread
from udom_env.compile.jit import kernel


@kernel
def compiled_spread(bits, count, row, first, shown):
    spread(bits, count, row, first, shown)


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_spread_writes_just_its_own_flags_at_every_length(dtype):
    generator, first, untouched = np.random.default_rng(0), 9, 7
    for count in range(64 * WORDS + 1):
        for shown in (0, 1, 1, 1):
            flags = generator.random(64 * WORDS) < 0.5
            row = np.full(300, untouched, dtype)
            expected = row.copy()
            expected[first : first + count] = flags[:count] * shown
            compiled_spread(bits_of(np.flatnonzero(flags)), count, row, first, shown)
            np.testing.assert_array_equal(row, expected)
