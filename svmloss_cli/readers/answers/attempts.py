"""Which of a student's rows counts: the highest attempt, else the latest time, else the last."""

import re
from collections.abc import Sequence
from datetime import datetime

from svmloss_cli.messages import quote
from svmloss_cli.readers.answers.rows import Rows
from svmloss_cli.readers.answers.students import filled, titled
from svmloss_cli.readers.dates import moments_in
from svmloss_cli.readers.text.dialect import Line

_ATTEMPT_TITLES = ("attempt", "attemptnumber", "attemptno")
# Canvas's, Moodle's, Microsoft Forms' and Google Forms' come first.
_TIME_TITLES = (
    "submitted", "completed", "completiontime", "timestamp", "submittedat", "submittedon",
    "submissiontime", "submissiondate", "datesubmitted", "date", "time", "startedon", "starttime",
)  # fmt: skip
OPEN_ORDER = "leave the order open)"
_NEVER = "-"  # Moodle's time for an attempt that was not handed in


class Attempts:
    def __init__(self, rows: Rows) -> None:
        self._header = rows.header
        self._numbers = titled(rows.header, *_ATTEMPT_TITLES)
        self._times = filled(lambda header: titled(header, *_TIME_TITLES), rows)
        cells = {cell for column in self._times for cell in rows.column(column) if cell}
        self._readings = _readings(cells)

    def counting(self, own: Sequence[Line]) -> tuple[Line, str]:
        """The row that counts, and the rule that chose it."""
        for column in self._numbers:
            if all(re.fullmatch(r"\d{1,9}(\.0*)?", row.cell(column)) for row in own):
                highest = max(float(row.cell(column)) for row in own)
                own = [row for row in own if float(row.cell(column)) == highest]
                if len(own) == 1:
                    return own[0], "the highest attempt"
        for column in self._times:
            cells, title = [row.cell(column) for row in own], quote(self._header[column])
            latest = {
                max((times[cell], place) for place, cell in enumerate(cells))[1]
                for times in (self._readings if all(cells) else ())
            }
            if len(latest) == 1:
                return own[latest.pop()], f"the latest time in {title}"
            return own[-1], f"the last row (the times in {title} {OPEN_ORDER}"
        return own[-1], "the last row"


def _readings(cells: set[str]) -> list[dict[str, datetime]]:
    """Each way to read all of these times. 1/2/26 has two, unless another cell is 13/2/26."""
    moments = {cell: moments_in(cell) for cell in cells - {_NEVER}}
    orders = {"ymd", "dmy", "mdy"}.intersection(*moments.values())
    return [{_NEVER: datetime.min} | {cell: moments[cell][o] for cell in moments} for o in orders]
