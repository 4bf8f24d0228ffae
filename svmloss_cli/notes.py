"""Notes and warnings. They travel with the result and follow it, so that an error stands alone."""

from typing import Literal, NamedTuple


class Note(NamedTuple):
    level: Literal["Note", "Warning"]
    text: str

    def __str__(self) -> str:
        return f"{self.level}: {self.text}"


class Notes(list[Note]):
    """What one run has to say beside its result, once each and in order."""

    def note(self, text: str) -> None:
        """Says what was done."""
        self._add(Note("Note", text))

    def warn(self, text: str) -> None:
        """Says that the number may not be the one that the user wants."""
        self._add(Note("Warning", text))

    def _add(self, note: Note) -> None:
        if note not in self:
            self.append(note)
