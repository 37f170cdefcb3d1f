import numpy as np
import pytest

from senseshift.runtime.row_sums import sum_rows
from senseshift.runtime.simd import aligned


@pytest.mark.parametrize("dim", [1, 16, 48, 100, 300])
@pytest.mark.parametrize("count", [0, 7])
def test_sums_match_numpy(dim, count):
    random = np.random.default_rng(dim)
    matrix, into = (aligned(random.normal(size=(size, dim))) for size in (5, 3))
    rows, weights, expected = random.integers(5, size=9), random.random(9, np.float32), into.copy()
    expected[1] = weights[:count] @ matrix[rows[:count]]
    sum_rows(matrix, rows, weights, count, into, 1)
    np.testing.assert_allclose(into, expected, atol=1e-5)
