"""The Inspect screen."""

import pytest
from piloting import SIZES, running


@pytest.mark.parametrize("size", SIZES)
async def test_one_key_opens_the_counterexample_at_the_failing_step(size):
    async with running("copy-overflow", size) as user:
        await user.press("3")
        await user.sees("First fails at length 1,024")
        await user.press("v", "v")
        await user.sees("10*", "20*", "2000", " 0%")
        await user.press("c")
        await user.sees("step 2,050/2,050", "✗ the state overflowed", "nan")
