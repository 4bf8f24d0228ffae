"""Notes and warnings. They travel with the result and follow it, so that an error stands alone."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from svmloss_cli.errors import UserError


class Note(NamedTuple):
    level: Literal["Note", "Warning"]
    text: str

    def __str__(self) -> str:
        return f"{self.level}: {self.text}"


class Notes(list[Note]):
    """What one run has to say beside its result, once each and in order."""

    def __init__(self, strict: bool = False, quiet: bool = False) -> None:
        """If `strict`, a warning is an error. If `quiet`, only warnings are kept."""
        self._strict, self.quiet = strict, quiet
        self.suggestions: list[list[str]] = []
        """The flags of other readings, where a note says that the program chose one."""

    @property
    def warnings(self) -> list[str]:
        return [note.text for note in self if note.level == "Warning"]

    def note(self, text: str, suggestions: Iterable[list[str]] = ()) -> None:
        """Says what was done."""
        self.suggest(suggestions)
        if not self.quiet:
            self._add(Note("Note", text))

    def suggest(self, readings: Iterable[list[str]]) -> None:
        self.suggestions += [flags for flags in readings if flags not in self.suggestions]

    def warn(self, text: str) -> None:
        """Says that the number may not be the one that the user wants."""
        if self._strict:
            raise UserError(f"{text} (--strict makes this warning an error.)")
        self._add(Note("Warning", text))

    def _add(self, note: Note) -> None:
        if note not in self:
            self.append(note)
