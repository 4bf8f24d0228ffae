"""What the program says beside its result: errors, questions, notes and warnings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple


class UserError(Exception):
    """Bad input or usage: where it is, what is wrong, and how to fix it. Exit status 2."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem, self.place = problem, place

    def at(self, place: str) -> "UserError":
        """The same problem, at this place."""
        return type(self)(self.problem, place)

    def with_advice(self, advice: str) -> "UserError":
        """The same error, with one more sentence."""
        return UserError(f"{self.problem} {advice}", self.place)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Gives this place to any `UserError` that is raised inside."""
    try:
        yield
    except UserError as error:
        raise error.at(place) from None


def refuse_if(is_wrong: object, problem: str) -> None:
    """For the lists of options that cannot go together."""
    if is_wrong:
        raise UserError(problem)


class Offer:
    """One answer to a question: what it means, and the options that say so."""

    def __init__(self, words: str, **options: Any) -> None:
        self.words, self.options = words, options

    @property
    def flags(self) -> list[str]:
        flags = []
        for name, value in self.options.items():
            if isinstance(value, bool):
                flags += [flag_of(name if value else f"no_{name}")]
            elif name == "ignore_label":
                flags += [word for label in value for word in (flag_of(name), label)]
            else:
                flags += [flag_of(name), comma_list(value) if type(value) is tuple else str(value)]
        return flags


class Question(UserError):
    """The input can be read in more than one way, or not in the usual way. The user chooses."""

    def __init__(
        self, source: str, sentence: str, offers: Sequence[Offer], otherwise: str = ""
    ) -> None:
        """`otherwise` says what the user can do if no offer is right."""
        super().__init__(sentence, source)
        self.sentence, self.offers, self.otherwise = sentence, offers, otherwise
        self.reading: Any = None
        """What the question is about, if the offers can be tried on its first rows."""
        self.has_all_rows = False
        """Whether those rows are the whole input."""
        self.is_settled = False
        """Whether the only offer is known to be right, and needs only a new start."""
        self.can_run_again = False

    def at(self, place: str) -> "Question":
        return self  # it names its input already

    def about(self, reading: object) -> "Question":
        self.reading = reading
        return self


class NoInputError(Exception):
    """Nothing was given to read, and standard input is a terminal."""


def flag_of(name: str) -> str:
    """The flag that sets the option of this name."""
    return "--" + name.replace("_", "-")


def reason_of(error: OSError) -> str:
    """Why a file or a stream cannot be used."""
    from errno import EBADF

    return "it is closed" if error.errno == EBADF else str(error.strerror or error)


def unreadable(what: str, error: BaseException, source: str) -> UserError:
    """For a library's error. Only its own words say whether the file is at fault."""
    reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    advice = "It may be damaged, or of a kind that is not read. Try to save it again."
    return UserError(f"cannot read it as {what}: {reason}. {advice}", source)


def quote(text: str) -> str:
    """In quotes, and cut short if it is long."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listing(names: Sequence[str], most: int = 12) -> str:
    """The first names, and how many more there are."""
    short = (name if len(name) <= 40 else f"{name[:37]}..." for name in names[:most])
    shown = ", ".join(f'"{own}"' if ", " in own and '"' not in own else own for own in short)
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def either(names: Sequence[str]) -> str:
    """The names as a choice: "a, b or c"."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def counted(count: int, noun: str) -> str:
    """A number with its noun: "1 class", "3 classes"."""
    plural = "" if count == 1 else "es" if noun.endswith(("s", "x")) else "s"
    return f"{count:,} {noun}{plural}"


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, after a space; empty if none is near."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    near = get_close_matches(typed.casefold()[:100], folded, n=1)
    return f" Did you mean {quote(folded[near[0]])}?" if near else ""


def to_paste(arguments: Sequence[str]) -> str:
    """Arguments as they are typed. Double quotes go first, since every system's shell has them."""
    import shlex

    def typed(argument: str) -> str:
        quoted = shlex.quote(argument)
        return quoted if quoted == argument or set(argument) & set('"$`\\!') else f'"{argument}"'

    return " ".join(map(typed, arguments))


def comma_list(items: Iterable[str]) -> str:
    """Items as one argument, from which an option reads them back."""

    def whole(item: str) -> str:
        mark = "'" if '"' in item else '"'
        return f"{mark}{item}{mark}" if set(item) & set(",;[]\"'") else item

    return ",".join(map(whole, items))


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
