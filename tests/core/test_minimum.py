import numpy as np
import pytest
from pytest import approx

from svmloss_cli.core.minimum import minimum


@pytest.mark.parametrize(
    ("function", "ends", "wanted"),
    [
        (lambda x: abs(x - 1.25) + 2, (0, 5), (1.25, 1.25, 2)),
        (lambda x: (x - 0.7) ** 2 + 3, (5, -5), (0.7, 0.7, 3)),
        (lambda x: (x - 0.7) ** 2, (-5, 5), (0.7, 0.7, 0)),
        (lambda x: 1e-6 * (x - 2) ** 2 + 1, (0, 9), (2, 2, 1)),
        (lambda x: max(1 - x, 0.5, x - 3), (-9, 9), (0.5, 3.5, 0.5)),
        (lambda x: max(0, x) ** 2, (-2, 7), (-2, 0, 0)),
        (lambda x: x + 1, (0, 1e200), (0, 0, 1)),
        (lambda x: abs(x - 3) + 1, (0, 1e200), (3, 3, 1)),
        (lambda x: 4, (1, 2), (1, 2, 4)),
    ],
)
@pytest.mark.parametrize("points", [2, 3, 101])
def test_the_minimum_does_not_depend_on_the_points(function, ends, wanted, points):
    xs = np.linspace(*ends, points)
    found = minimum(function, xs, np.array(list(map(function, xs.tolist())), float))
    assert found == approx(wanted, rel=1e-4, abs=1e-9)
    assert (found.start == found.stop) == (wanted[0] == wanted[1])
