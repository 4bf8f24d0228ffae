"""The verdict of `--fail-above`."""

from svmloss_cli.render.numbers import as_typed, for_people, for_programs
from svmloss_cli.views.verdicts.finding import Finding


def against_limit(total: float, limit: float, precision: int | None) -> Finding:
    """Both are taken as `-f value` writes them, so that float noise fails no check."""
    is_above = float(for_programs(total)) > float(for_programs(limit))
    shown = for_people(total, precision)
    if (float(shown) > limit) != is_above:
        shown = for_programs(total)
    if is_above:
        return Finding(False, f"✗ The loss, {shown}, is above the limit of {as_typed(limit)}.")
    return Finding(True, f"✓ The loss, {shown}, is not above the limit of {as_typed(limit)}.")
