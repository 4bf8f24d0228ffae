"""Which texts are one category. Its spelling depends on who typed it, and on what saved it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_WHOLE = re.compile(r"^(-?\d+)\.0$")  # pandas writes 2.0 wherever the column has a gap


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
    """A date in one spelling, if it can mean only one. With dots, the day is before the month."""
    if not re.search(r"\d{4}", text) or re.search(r":\d\d ?(?!z|utc|[ap]m)[a-z]", text):
        return None
    from svmloss_cli.readers.dates import moments_in

    found = moments_in(text)
    moments = {found["dmy"]} if "dmy" in found and re.match(r"\d+\.", text) else {*found.values()}
    return moments.pop().isoformat() if len(moments) == 1 else None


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
