"""Which of a student's rows counts: the highest attempt, else the latest time, else the last."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from svmloss_cli.errors import quote
from svmloss_cli.readers.answers.rows import Rows
from svmloss_cli.readers.answers.students import filled, titled
from svmloss_cli.readers.text.dialect import Line

_ATTEMPT_TITLES = ("attempt", "attemptnumber", "attemptno")
# Canvas's, Moodle's, Microsoft Forms' and Google Forms' come first.
_TIME_TITLES = (
    "submitted", "completed", "completiontime", "timestamp", "submittedat", "submittedon",
    "submissiontime", "submissiondate", "datesubmitted", "date", "time", "startedon", "starttime",
)  # fmt: skip
_DATES = (
    "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y",
    "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%A %d %B %Y", "%A %B %d %Y",
)  # fmt: skip
_CLOCK = re.compile(
    r"(?i)(?:T|\b)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*[a-z]{0,5}(?:([-+])(\d\d?):?(\d\d)?)?$"
)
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
    found = []
    for pattern in _DATES:
        with suppress(ValueError, OverflowError):
            found.append({cell: _time(cell, pattern) for cell in cells})
    return found


def _time(cell: str, pattern: str) -> datetime:
    if cell == _NEVER:
        return datetime.min
    clock = _CLOCK.search(cell[:100])
    date = cell[: clock.start() if clock else 100]
    day = datetime.strptime(" ".join(re.findall(r"[^\W_]+", date)), pattern)
    if not clock:
        return day
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = clock.groups("0")
    hour = int(hours) if half == "0" else int(hours) % 12 + 12 * (half.lower() == "p")
    zone = timedelta(hours=int(zone_hours), minutes=int(zone_minutes))
    time = day + timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds))
    return time + zone if sign == "-" else time - zone
