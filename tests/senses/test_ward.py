import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from senseshift.senses.ward import ward_groups
from senseshift.spaces.algebra.nearest import unit_rows


@pytest.mark.parametrize(("size", "count"), [(2, 2), (9, 2), (57, 5), (200, 8)])
def test_groups_are_scipys(size, count):
    units = unit_rows(np.random.default_rng(size).standard_normal((size, 6), np.float32))
    expected = fcluster(linkage(units, "ward"), count, "maxclust")
    assert adjusted_rand_score(ward_groups(units @ units.T, count), expected) == 1


def test_uses_that_are_all_alike_still_fill_the_groups():
    assert set(ward_groups(np.ones((30, 30), np.float32), 4)) == {0, 1, 2, 3}
