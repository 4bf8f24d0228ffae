"""The working of `solve` is true as it is written."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

from svmloss_cli.core.solving.optimum import Optimum, optimum_of
from svmloss_cli.core.solving.problem import MarginProblem, ProblemNames
from svmloss_cli.render.document import Equation, Equations
from svmloss_cli.render.math import as_math
from svmloss_cli.views.solving.working import working_steps
from svmloss_cli.views.solving.writing import square_root


def value_of(text, known):
    """A side of an equation, with the answer put in for its unknowns."""
    text = re.sub(r"(?<=\d)(?=[αw(])", "*", text).translate(str.maketrans("·×", "**"))
    text = text.replace("²", "**2").replace("½", "1/2")
    text = re.sub(r"(?<![\w.])[\d.]+", lambda number: f"F('{number[0]}')", text)
    text = re.sub(r"\(((?:[^(),]|\('[\d.]+'\))+,(?:[^()]|\('[\d.]+'\))+)\)", r"V([\1])", text)
    return np.ravel(eval(text, {"F": Fraction, "V": np.array} | known)).tolist()


def test_every_exact_equation_holds():
    chance, checked = random.Random(0), 0
    for _ in range(150):
        width, signs = chance.randint(1, 3), [1, -1, *chance.choices([1, -1], k=3)]
        points = [[Fraction(chance.randint(-4, 4), 2) for _ in range(width)] for _ in signs]
        cost = chance.choice([None, Fraction(1, 3), Fraction(2)])
        found = optimum_of(MarginProblem(points, signs, cost, chance.random() < 0.8))
        if not isinstance(found, Optimum):
            continue
        known = {f"α_{i + 1}": alpha for i, alpha in enumerate(found.alphas)}
        known |= {f"w_{n + 1}": weight for n, weight in enumerate(found.plane.weights)}
        known |= {"w": np.array(found.plane.weights), "b": found.plane.bias}
        names = ProblemNames("ab", "12345")
        blocks = [block for step in working_steps(found, names, None) for block in step]
        equations = [e for b in blocks if isinstance(b, Equations) for e in b.each]
        for symbol, index, lines in equations + [b for b in blocks if isinstance(b, Equation)]:
            whole = f"{symbol}_{index}".strip("_") + "".join(
                f" {sign} {' '.join(pieces)}" for sign, pieces in lines
            )
            sides = whole.partition(" ≈ ")[0].split(" = ")
            values = [value_of(side, known) for side in sides if not re.search("[sΣ‖PD≤≥]", side)]
            assert all(value == values[0] for value in values), whole
            checked += len(values) > 1
    assert checked > 1000


@pytest.mark.parametrize(
    ("square", "root"), [("5", "√5"), ("8", "2√2"), ("4/5", "2√5/5"), ("9/4", "3/2"), ("16", "4")]
)
def test_a_root_is_in_its_simplest_form(square, root):
    assert square_root(Fraction(square)) == root


def test_fractions_and_long_subscripts_as_math():
    assert as_math("-11/5·α_12") == r"-\tfrac{11}{5}\cdot \alpha_{12}"
    assert as_math("15.8/3 + 1/2.5") == "15.8/3 + 1/2.5"
