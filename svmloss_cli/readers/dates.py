"""Dates and times, as people and programs write them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

_MONTHS = "january february march april may june july august september october november december"
_CLOCK = (
    r"(?:t|\b)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*[a-z]{0,5}(?:([-+])(\d\d?):?(\d\d)?)?$"
)


def moments_in(text: str) -> dict[str, datetime]:
    """The time in UTC for each order of year, month and day that fits: "ymd", "dmy" or "mdy"."""
    clock = re.search(_CLOCK, text := text[:100].casefold())
    words = re.findall(r"[^\W_]+", text[: clock.start() if clock else None])
    words, found = [word for word in words if not word.endswith("day")], {}
    for order in ("ymd", "dmy", "mdy"):
        with suppress(ValueError, OverflowError):
            year, month, day = map(dict(zip(order, words, strict=True)).__getitem__, "ymd")
            named = (n for n, own in enumerate(_MONTHS.split(), 1) if own.startswith(month))
            number = int(month) if len(month) < 3 else next(named, 0)
            if len(year) == 4 or (len(year) == 2 and order != "ymd"):
                date = datetime(int(f"20{year}"[-4:]), number, int(day))
                found[order] = date + (_after_midnight(clock) if clock else timedelta())
    return found


def _after_midnight(clock: re.Match[str]) -> timedelta:
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = clock.groups("0")
    hour = int(hours) if half == "0" else int(hours) % 12 + 12 * (half == "p")
    zone = timedelta(hours=int(zone_hours), minutes=int(zone_minutes)) * (1 if sign == "-" else -1)
    return timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds)) + zone
