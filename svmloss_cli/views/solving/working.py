"""The working of `solve`: from the support vectors to α, w and b, and the proof."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from svmloss_cli.core.solving.optimum import BiasLimit, Optimum
from svmloss_cli.core.solving.problem import ProblemNames, dot
from svmloss_cli.render.document import Block, Equation, EquationLine, Equations, Heading, Paragraph
from svmloss_cli.views.arithmetic import enclosed, operand, squared
from svmloss_cli.views.solving.answer import MOST_COORDINATES, examples_table, result_equation
from svmloss_cli.views.solving.writing import ExactWriter, summed, times

MOST_TERMS = 12  # of a sum over examples that is written out
MOST_EQUATIONS = 6  # for the α that are written one by one
_SUM = "Σ α_i t_i x_i"


def working_steps(
    optimum: Optimum, names: ProblemNames, precision: int | None
) -> list[list[Block]]:
    """The numbered steps. They call an example by its number i, which counts from 1."""
    working = _Working(optimum, precision)
    steps = [("The support vectors", working.support_vectors())]
    if working.has_enough_equations:
        steps += [("Solve", working.plane_directly()), ("Find the α", working.multipliers())]
    elif optimum.free:
        steps += [("Write w with the α", working.unknown_weights()), ("Solve", working.system())]
    steps.append(("Check w" if working.has_enough_equations else "Compute w", working.weights()))
    if not optimum.free and optimum.bias_limits:
        steps.append(("Find b", working.bias()))
    steps.append(
        ("Check every example", [examples_table(optimum, names, precision), working.allowed()])
    )
    steps.append(("Check that it is the best", working.proof()))
    return [
        [Heading(f"Step {number}. {title}"), *blocks]
        for number, (title, blocks) in enumerate(steps, 1)
    ]


def _numbered(rows: Sequence[int]) -> str:
    if len(rows) > MOST_TERMS:
        return f"{len(rows)} examples"
    return "i = " + ", ".join(str(i + 1) for i in rows)


def _alpha(example: int) -> str:
    return f"α_{example + 1}"


class _Working:
    def __init__(self, optimum: Optimum, precision: int | None) -> None:
        self.optimum, self.precision = optimum, precision
        self.problem, self.plane, self.alphas = optimum.problem, optimum.plane, optimum.alphas
        self.free = optimum.free
        self.at_cost = [i for i in optimum.support if i not in self.free]
        self.known_alphas = [a if a == self.problem.cost else Fraction(0) for a in self.alphas]
        self.known_weights = self.problem.combination(self.known_alphas)
        count = self.problem.feature_count
        self.weight_names = [f"w_{n + 1}" for n in range(count)] if count > 1 else ["w"]
        self.bias_term = [(Fraction(1), "b")] * self.problem.has_bias
        # The free examples are independent, so this many of them decide w and b without the α.
        self.has_enough_equations = len(self.free) == count + self.problem.has_bias

    def support_vectors(self) -> list[Block]:
        search = (
            "Only the support vectors decide w. Every other example has α = 0. On paper, guess "
            "them: they lie nearest to the other class. The last steps check the guess."
        )
        kinds = []
        if self.at_cost:
            kinds.append(
                "No α can be above C, and an example that is inside the margin or misclassified "
                f"must have α = C. Here α = C for {_numbered(self.at_cost)}."
            )
        if not self.free:
            return [Paragraph(search), Paragraph(f"{kinds[0]} So every α is known.")]
        which = "A support vector with α < C" if self.problem.cost else "Each support vector"
        kinds.append(
            f"{which} is on the margin, so its score s = w·x + b is equal to its t. For "
            f"{_numbered(self.free)}, that gives:"
        )
        equations = [
            self._score(i, zip(self.problem.points[i], self.weight_names, strict=True))
            for i in self.free
        ]
        return [Paragraph(search), Paragraph(" ".join(kinds)), Equations(equations)]

    def plane_directly(self) -> list[Block]:
        weights = result_equation("w", "", self.plane.weights, self.precision)
        return [
            Paragraph("Step 1 has as many equations as unknowns. Their solution is:"),
            Equations([weights, *self._found_bias()]),
        ]

    def multipliers(self) -> list[Block]:
        return [
            Paragraph(self._rule_for_w()),
            Equations(self._weights_from_alphas(are_known=True)),
            Paragraph("Their solution is:"),
            Equations(self._found_alphas()),
        ]

    def unknown_weights(self) -> list[Block]:
        return [
            Paragraph(f"Step 1 has too few equations to solve. {self._rule_for_w()}"),
            Equations(self._weights_from_alphas(are_known=False)),
        ]

    def system(self) -> list[Block]:
        return [
            Paragraph("Put this w into step 1. Now there are as many equations as unknowns:"),
            Equations([*self._scores_from_alphas(), *self._unknown_balance()]),
            Paragraph("Their solution is:"),
            Equations([*self._found_alphas(), *self._found_bias()]),
        ]

    def weights(self) -> list[Block]:
        support, weights = self.optimum.support, self.plane.weights
        writer = ExactWriter(self.precision)
        writer.line(_SUM)
        if len(support) <= MOST_TERMS and len(weights) <= MOST_COORDINATES:
            writer.line(*summed(self._share_of_w(writer, i) for i in support))
        writer.answer(weights)
        equations = [writer.equation("w")]
        writer = ExactWriter(self.precision)
        writer.line(*summed(map(squared, writer.alike(weights))))
        writer.answer([self.plane.squared_length])
        return [Equations([*equations, writer.one_line("‖w‖²")])]

    def bias(self) -> list[Block]:
        assert self.optimum.bias_limits
        low, high = self.optimum.bias_limits
        writer = ExactWriter(self.precision)
        if low.bias != high.bias:
            writer.line(f"({writer.exact(low.bias)}", f"+ {operand(writer.exact(high.bias))}) / 2")
        writer.answer([self.plane.bias])
        ending = "leave one value" if low.bias == high.bias else "leave a range. Take its middle"
        return [
            Paragraph(
                "No α is between 0 and C, so no equation gives b. But with the score s = w·x + b, "
                "an example with α = 0 needs t·s ≥ 1, and one with α = C needs t·s ≤ 1. The two "
                "strictest of these limits are:"
            ),
            Equations([self._limit(low, "≥"), self._limit(high, "≤")]),
            Paragraph(f"They {ending}:"),
            writer.one_line("b"),
        ]

    def allowed(self) -> Paragraph:
        reason = (
            "Each ξ in the table is max(0, 1 - t(w·x + b)), and every α is from 0 to C."
            if self.problem.cost
            else "In the table, every t(w·x + b) is at least 1, and no α is negative."
        )
        return Paragraph(f"{reason} So this solution is allowed.")

    def proof(self) -> list[Block]:
        problem, support = self.problem, self.optimum.support
        balance = []
        if problem.has_bias:
            writer = ExactWriter(self.precision)
            writer.line(*self._sum(writer, [problem.signs[i] * self.alphas[i] for i in support]))
            writer.line("0")
            balance = [writer.one_line("Σ α_i t_i")]
        return [
            Paragraph(
                "The value that we minimise is called the primal objective, P. The α give the dual "
                "objective, D. No allowed solution can have a P below D."
            ),
            Equations([*balance, self._primal(), self._dual()]),
            Paragraph("P = D, so this is the minimum.", "strong"),
        ]

    def _rule_for_w(self) -> str:
        rule = "The best w is a sum over the support vectors, each with its multiplier α."
        if self.problem.has_bias:
            rule += " And the α of the two classes must balance."
        rule += (
            " This comes from setting the derivatives of the Lagrangian to 0. That is the objective"
            " with one more term for each example's condition, weighted by its α."
        )
        return f"{rule} The examples with α = C add known numbers." if self.at_cost else rule

    def _weights_from_alphas(self, are_known: bool) -> list[Equation]:
        """w = Σαtx, with an equation for each weight, and Σαt = 0."""
        points, signs = self.problem.points, self.problem.signs
        equations = []
        for n, name in enumerate(self.weight_names):
            writer = ExactWriter(self.precision)
            terms = [(signs[i] * points[i][n], _alpha(i)) for i in self.free]
            if name == "w":
                writer.line(_SUM)
            writer.line(*writer.linear([*terms, (self.known_weights[n], "")]))
            if are_known:
                writer.line(writer.exact(self.plane.weights[n]))
            equations.append(writer.one_line(name))
        general = [Equation("w", "", [EquationLine("=", [_SUM])])] if len(equations) > 1 else []
        return [*general, *equations, *self._unknown_balance()]

    def _found_alphas(self) -> list[Equation]:
        return [
            result_equation("α", str(i + 1), [self.alphas[i]], self.precision) for i in self.free
        ]

    def _found_bias(self) -> list[Equation]:
        bias = result_equation("b", "", [self.plane.bias], self.precision)
        return [bias] if self.problem.has_bias else []

    def _score(self, example: int, terms: Iterable[tuple[Fraction, str]]) -> Equation:
        writer = ExactWriter(self.precision)
        writer.line(*writer.linear([*terms, *self.bias_term]))
        writer.line(str(self.problem.signs[example]))
        return writer.one_line("s", str(example + 1))

    def _scores_from_alphas(self) -> list[Equation]:
        if len(self.free) > MOST_EQUATIONS:
            pieces = ["Σ α_j t_j (x_j·x_i)", *["+ b"] * self.problem.has_bias, "= t_i"]
            return [Equation("s", "i", [EquationLine("=", pieces)])]
        points, signs = self.problem.points, self.problem.signs
        equations = []
        for i in self.free:
            terms = [(signs[j] * dot(points[i], points[j]), _alpha(j)) for j in self.free]
            equations.append(self._score(i, [*terms, (dot(self.known_weights, points[i]), "")]))
        return equations

    def _unknown_balance(self) -> list[Equation]:
        if not self.problem.has_bias:
            return []
        writer = ExactWriter(self.precision)
        terms = [(Fraction(self.problem.signs[i]), _alpha(i)) for i in self.free]
        known = self.problem.imbalance(self.known_alphas)
        writer.line(*writer.linear([*terms, (known, "")]))
        writer.line("0")
        return [writer.one_line("Σ α_i t_i")]

    def _share_of_w(self, writer: ExactWriter, example: int) -> str:
        factor = writer.exact(self.problem.signs[example] * self.alphas[example])
        point = writer.point(self.problem.points[example])
        return times(factor, point) if point[0] == "(" else f"{factor} × {operand(point)}"

    def _limit(self, limit: BiasLimit, relation: str) -> Equation:
        writer, sign = ExactWriter(self.precision), self.problem.signs[limit.example]
        product = sign - limit.bias
        pieces = [*([writer.exact(product), "+ b"] if product else ["b"]), f"{relation} {sign}"]
        writer.line(*pieces, *([f"→ b {relation} {writer.exact(limit.bias)}"] if product else []))
        return writer.equation("s", str(limit.example + 1))

    def _sum(self, writer: ExactWriter, values: Sequence[Fraction]) -> list[str]:
        terms = values if len(values) <= MOST_TERMS else [sum(values, Fraction(0))]
        return summed(map(writer.exact, terms))

    def _half_square(self, writer: ExactWriter) -> str:
        return f"½ × {writer.exact(self.plane.squared_length)}"

    def _primal(self) -> Equation:
        writer, cost = ExactWriter(self.precision), self.problem.cost
        writer.line("½‖w‖²", *(["+ C Σ ξ_i"] if cost else []))
        pieces = [self._half_square(writer)]
        if cost:
            slacks = self._sum(writer, list(filter(None, self.problem.slacks(self.plane))))
            before, after = ("(", ")") if len(slacks) > 1 else ("", "")
            pieces += enclosed(f"+ {writer.given(cost)} × {before}", slacks, after)
        writer.line(*pieces)
        writer.answer([self.optimum.objective])
        return writer.one_line("P")

    def _dual(self) -> Equation:
        writer = ExactWriter(self.precision)
        writer.line("Σ α_i", "- ½‖w‖²")
        alphas = self._sum(writer, list(filter(None, self.alphas)))
        writer.line(*alphas, f"- {self._half_square(writer)}")
        writer.answer([self.optimum.dual_objective])
        return writer.one_line("D")
