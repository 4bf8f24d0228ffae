"""Which texts are one category. Its spelling depends on who typed it, and on what saved it."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

_WHOLE = re.compile(r"^(-?\d+)\.0$")  # pandas writes 2.0 wherever the column has a gap
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_DATES = (
    r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})\.?[- ](?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    # With slashes, only a number over 12 shows which is the day.
    r"(?P<day>1[3-9]|[23]\d)/(?P<month>\d\d?)/(?P<year>\d{4})",
    r"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d|(?P=month))/(?P<year>\d{4})",
)
_TIME = (
    r"(?:[t ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<part>\d*?)0*)?)?"
    r" ?(?:z|utc|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?"
)


@lru_cache(maxsize=1 << 14)
def category_key(text: str) -> str:
    """A key that is equal for `Van`, `van` and `van.`, and for two spellings of one date."""
    bare = " ".join(unicodedata.normalize("NFKC", _WHOLE.sub(r"\1", text)).split())
    bare = bare.removesuffix(".") or bare
    if len(bare) == 1:  # as codes, `b` and `B` often differ
        return bare
    folded = bare.casefold()
    return _moment(folded) or re.sub(r"^(\d\d:\d\d:\d\d)\.0+$", r"\1", folded)


def _moment(text: str) -> str | None:
    """A date, with its time if it has one, in one spelling. A time with a zone is given in UTC."""
    if not re.search(r"\d{4}", text):
        return None
    for found in filter(None, (re.fullmatch(date + _TIME, text) for date in _DATES)):
        month = next(
            (str(n) for n, name in enumerate(_MONTHS, 1) if name.startswith(found["month"])),
            found["month"],
        )
        hour, minute, second, hours, minutes = (
            int(found[name] or 0) for name in ("hour", "minute", "second", "hours", "minutes")
        )
        zone = timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1)
        with suppress(ValueError, OverflowError):
            local = datetime(
                int(found["year"]), int(month), int(found["day"]), hour, minute, second
            )
            return f"{(local - zone).isoformat()}.{found['part'] or ''}"
    return None


class Categories:
    """The categories of one column, each under one name."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        """The `known` names stay apart, even where they differ only in their spelling."""
        self.names = {"", *known}
        self._by_key = {category_key(name): name for name in sorted(self.names, reverse=True)}

    def find(self, text: str) -> str | None:
        """The name of a text's category, if it is known. An exact match comes first."""
        return text if text in self.names else self._by_key.get(category_key(text))

    def add(self, text: str) -> str:
        """The name of a text's category. A new category is named as it is first spelled."""
        if (name := self.find(text)) is None:
            name = self._by_key[category_key(text)] = _WHOLE.sub(r"\1", text)
            self.names.add(name)
        return name
