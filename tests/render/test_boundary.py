from unittest.mock import patch

import numpy as np
import pytest
from helpers import svmloss
from matplotlib.figure import Figure

POINTS = "-s '1,1; 2,3; 0,0; 4,4' -y -1,1,-1,1"


def drawn(command):
    """The axes of the boundary, as they are saved."""
    with patch.object(Figure, "savefig", autospec=True, side_effect=Figure.savefig) as save:
        svmloss(f"{command} --plot a.png")
    return save.call_args.args[0].axes[-1]


def stretch(axes):
    """A unit across over a unit up, in pixels."""
    across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    return across / up


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize("command", [f"solve {POINTS}", f"train --binary --reg 0.001 {POINTS}"])
def test_the_support_vectors_are_ringed_on_equal_axes(command):
    axes = drawn(command)
    assert stretch(axes) == pytest.approx(1)
    assert axes.collections[2].get_offsets().tolist() == [[1, 1], [2, 3]]
    assert legend(axes)[2:] == ["support vector", "w·x + b = 0", "w·x + b = ±1"]


def test_the_lines_are_where_they_belong():
    axes = drawn(f"solve {POINTS} --against 0,1,-2")
    lines = [path.vertices for drawing in axes.collections[3:] for path in drawing.get_paths()]
    for weights, level in (([0.4, 0.8], 1.2), ([0.4, 0.8], 2.2), ([0.4, 0.8], 3.2), ([0, 1], 2)):
        assert any(len(line) and np.allclose(line @ weights, level) for line in lines)
    assert legend(axes)[-1] == "your line"


def test_margin_lines_beyond_the_points_are_in_view():
    left, right = drawn("solve -s '0; 1' -y -1,1 -C 1/2").get_xlim()
    assert left < -1.5 and right > 2.5


def test_axes_are_unequal_only_where_equal_ones_would_show_nothing():
    axes = drawn("solve -s '0,0; 1000,0; 0,1; 1000,1' -y a,a,b,b")
    assert stretch(axes) < 0.01 and "unequal axes" in axes.get_title("left")
    assert stretch(drawn("solve -s '0,0; 1000,1' -y a,b")) == pytest.approx(1)
