import numpy as np
import pytest
from hypothesis import settings

import gdviz as gd

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def line():
    """The twenty points of lessons 05 and 06."""
    y = [3, 4, 5, 5, 2, 4, 7, 8, 11, 8, 12, 11, 13, 13, 16, 17, 18, 17, 19, 21]
    return gd.Regression(range(1, 21), y)


@pytest.fixture
def one_feature():
    """The first random set of lesson 07."""
    random = np.random.RandomState(999)
    x = 2 * random.random(100)
    return gd.Regression(x, 5 * x + 9 + random.normal(size=100))


@pytest.fixture
def two_features():
    """The second random set of lesson 07."""
    random = np.random.RandomState(999)
    x1, x2 = 2 * random.random(100), 8 * random.random(100)
    return gd.Regression(np.column_stack([x1, x2]), 9 + 5 * x1 + 8 * x2 + random.normal(size=100))
