"""Which student of the roster a row of answers belongs to."""

import re
from collections.abc import Callable, Iterable, Sequence

from svmloss_cli.readers.answers.students import Student, name_key


def _words(name: str) -> str:
    """The same for `O'Neil, Mary` and `Mary O'Neil`, with any kind of apostrophe."""
    words = (re.sub(r"\W", "", name_key(word)) for word in re.split(r"[\s,]+", name))
    return " ".join(sorted(filter(None, words)))


# The surest first. A student may have several keys of one kind.
_KEYS: Sequence[Callable[[Student], Iterable[str]]] = (
    lambda student: [student.name],
    lambda student: [name_key(student.name)],
    lambda student: student.ids,
    lambda student: filter(None, [_words(student.name)]),
)


class Matcher:
    def __init__(self, roster: Sequence[Student]) -> None:
        self._indexes: list[dict[str, set[Student]]] = [{} for _ in _KEYS]
        for keys_of, index in zip(_KEYS, self._indexes, strict=True):
            for student in roster:
                for key in keys_of(student):
                    index.setdefault(key, set()).add(student)

    def candidates(self, student: Student) -> set[Student]:
        """One, if the row can only be theirs. Each kind of key narrows the choice, if it can."""
        found: set[Student] = set()
        for keys_of, index in zip(_KEYS, self._indexes, strict=True):
            fitting = {own for key in keys_of(student) for own in index.get(key, ())}
            found = (found & fitting or found) if found else fitting
        return found
