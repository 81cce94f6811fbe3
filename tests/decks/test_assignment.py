from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tablecam.decks.assignment import cheapest_assignment

SHAPES = st.integers(0, 4).flatmap(lambda rows: st.tuples(st.just(rows), st.integers(max(rows, 1), 6)))


@given(arrays(float, SHAPES, elements=st.floats(-99, 99) | st.sampled_from([0.0, 7.0, 99.0])))
def test_no_other_assignment_is_cheaper(costs):
    rows, columns = cheapest_assignment(costs)
    assert list(rows) == list(range(len(costs)))
    assert len(set(columns)) == len(costs)
    every = permutations(range(costs.shape[1]), len(costs))
    assert costs[rows, columns].sum() == pytest.approx(
        min(costs[rows, np.array(way, int)].sum() for way in every), abs=1e-9
    )
