"""What `grad --numeric` and `grad --against` add."""

import math

from svmloss_cli.core.arrays import NamedMatrix
from svmloss_cli.core.batch import Batch
from svmloss_cli.core.judging.gradients import SLIPS, GradientVerdict, NumericCheck, Probe
from svmloss_cli.core.problem import Problem
from svmloss_cli.messages import counted
from svmloss_cli.render.document import Column, TableBlock, numeric_columns
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.verdicts.finding import Finding, coincidence, would_get

MOST_CELLS = 5
_KINK = (
    "The loss has a kink (a corner) here, so more than one gradient is right. Each is called a "
    "subgradient."
)


def numeric_finding(
    problem: Problem, batch: Batch, check: NumericCheck, precision: int | None
) -> Finding:
    """Whether the gradient agrees with differences of the loss."""
    probes, tried = check.probes, counted(len(check.probes), "coordinate")
    tried += f" sampled from {check.coordinates:,}" if len(probes) < check.coordinates else ""
    if check.ok:
        kinks = sum(probe.at_kink for probe in probes)
        error = max((probe.error for probe in probes if not probe.at_kink), default=0)
        detail = f"The largest difference is {error:.1g}"
        if kinks:
            detail += f", apart from {kinks:,} at a kink, where the gradient lies between the "
            detail += "slopes on either side"
        return Finding(True, f"✓ Central differences agree at {tried}. {detail}.")
    failed = sorted((probe for probe in probes if not probe.ok), key=lambda probe: -probe.error)

    def cell(probe: Probe) -> str:
        row = batch.id_of(probe.row) if probe.parameter == "s" else problem.score_names[probe.row]
        column = "" if probe.parameter == "b" else f", {probe.column + 1}"
        return f"{probe.parameter}[{row}{column}]"

    rows = [
        [cell(probe), for_people(probe.analytic, precision), for_people(probe.central, precision)]
        for probe in failed[:MOST_CELLS]
    ]
    columns = [Column("cell"), *numeric_columns("analytic", "numeric")]
    verdict = f"✗ Central differences disagree at {len(failed):,} of {tried}."
    return Finding(False, verdict, TableBlock(columns, rows))


def verdict_finding(verdict: GradientVerdict, right: NamedMatrix, precision: int | None) -> Finding:
    """Whether the user's gradient is right, and if not, where and why."""
    if verdict.ok:
        said = f"✓ Your gradient is right: each entry is within {verdict.allowance:.2g} plus 0.1%."
        return Finding(True, said, remarks=[f"{_KINK} Yours is one of them."] * verdict.at_kink)
    if verdict.wrong_cells:
        # Enough decimals to show a difference of the size that is allowed.
        needed = math.ceil(-math.log10(verdict.allowance) - 1e-9)
        decimals = min(needed, 17) if precision is None else precision
        cells = f"{len(verdict.wrong_cells):,} of {counted(right.values.size, 'cell')}"
        rows = [
            [
                (right.rows or ())[row],
                (right.columns or ())[column],
                for_people(verdict.theirs[row, column], decimals),
                for_people(verdict.right[row, column], decimals),
            ]
            for row, column in verdict.wrong_cells[:MOST_CELLS]
        ]
        columns = [Column("row"), Column("column"), *numeric_columns("yours", "right")]
        table = TableBlock(columns, rows)
        found = Finding(False, f"✗ Your gradient differs in {cells}.", table, "The worst cells:")
        if verdict.at_kink:
            remark = f"{_KINK} Yours is none of them. The cells are compared with only one."
            found = found._replace(remarks=[remark])
    else:
        size = " × ".join(map(str, verdict.theirs.shape))
        found = Finding(False, f"✗ Your gradient is {size}, but {right.source} is {right.size}.")
    if verdict.is_likely:
        conditions = [[SLIPS[name][0] for name in match] for match in verdict.matches]
        advice = {name: SLIPS[name][1] for match in verdict.matches for name in match}
        said = f"{found.verdict} {would_get('gradient', conditions)}"
        return found._replace(verdict=said, slips=list(advice.items()))
    if verdict.is_rounded:
        advised = "It may only be rounded too far for this check. Give more digits."
        return found._replace(remarks=[*found.remarks, advised])
    unexplained = "No known slip is a likely cause. Check which margins are violated."
    return found._replace(remarks=[*found.remarks, *coincidence(verdict.matches), unexplained])
