"""What `sweep` says."""

from svmloss_cli.core.problem import Problem
from svmloss_cli.core.sweep import Sweep
from svmloss_cli.render.document import Block, Curve, Facts
from svmloss_cli.render.numbers import for_people
from svmloss_cli.views.summary import setting_fields, settings_text


def sweep_document(problem: Problem, sweep: Sweep, precision: int | None) -> list[Block]:
    def at(x: float, loss: float) -> str:
        return f"loss {for_people(loss, precision)} at {for_people(x, precision)}"

    is_marked = sweep.xs.min() <= sweep.current <= sweep.xs.max()
    start, stop, lowest = sweep.lowest()
    ends = " to ".join(for_people(end, precision) for end in (start, stop))
    flat = f"loss {for_people(lowest, precision)}, all the way from {ends}"
    pairs = [
        ("Now ●" if is_marked else "Now", at(sweep.current, sweep.current_loss)),
        ("From", at(sweep.xs[0], sweep.losses[0])),
        ("To", at(sweep.xs[-1], sweep.losses[-1])),
        ("Lowest", at(start, lowest) if start == stop else flat),
        ("Settings", settings_text(problem)),
    ]
    curve = Curve(sweep.name, "loss", sweep.xs, sweep.losses, (sweep.current, sweep.current_loss))
    return [curve, Facts(pairs)]


def sweep_fields(problem: Problem, sweep: Sweep) -> dict[str, object]:
    pairs = zip(sweep.xs.tolist(), sweep.losses.tolist(), strict=True)
    return setting_fields(problem) | {
        "points": [{"x": x, "loss": loss} for x, loss in pairs],
        "minimum": dict(zip(("from", "to", "loss"), sweep.lowest(), strict=True)),
    }
