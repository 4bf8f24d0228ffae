"""The kinds of value that options take."""

import io
import os
import sys
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import click

from svmloss_cli.messages import UserError, located, quote
from svmloss_cli.readers.layouts.typed import typed_list, typed_number, typed_words
from svmloss_cli.readers.text.dialect import can_separate


def long_name(parameter: click.Parameter) -> str:
    """What a message calls an option that has several names."""
    return next((name for name in parameter.opts if name.startswith("--")), parameter.opts[0])


class _Value(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    suggestions: Sequence[str] = ()

    def parse(self, text: str) -> Any:
        return text

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[Any]:
        from click.shell_completion import CompletionItem

        return [CompletionItem(word) for word in self.suggestions if word.startswith(incomplete)]

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with located(long_name(param) if param else ""):
            return self.parse(value) if isinstance(value, str) else value


class Number(_Value):
    """A finite number, which Click's own float is not bound to be."""

    name = "number"

    def __init__(self, may_be_negative: bool = True) -> None:
        self._may_be_negative = may_be_negative

    def parse(self, text: str) -> Any:
        number = typed_number(text)
        if number < 0 and not self._may_be_negative:
            raise UserError(f"{text} is negative, and it cannot be.")
        return number


class NumberAsTyped(_Value):
    """Keeps trailing zeros, which say how many digits are meant."""

    name = "number"

    def parse(self, text: str) -> Decimal:
        from svmloss_cli.readers.answers.typed import with_its_digits

        return with_its_digits(text)


class _Path(_Value):
    name = "file"

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[Any]:
        from click.shell_completion import CompletionItem

        return [CompletionItem(incomplete, type="file")]


class InputPath(_Path):
    """A file that is read, which no output may replace."""


def expand_on_windows(
    ctx: click.Context, param: click.Parameter, paths: Sequence[str]
) -> tuple[str, ...]:
    """Its shells leave `*` to the program. Only FILE is expanded, so `logit_*` stays a pattern."""
    if sys.platform != "win32":
        return tuple(paths)
    from glob import glob

    found = ([] if os.path.exists(path) else sorted(glob(path)) for path in paths)
    return tuple(own for path, many in zip(paths, found, strict=True) for own in many or [path])


class FigurePath(_Path):
    KINDS = ("png", "svg", "pdf")

    def parse(self, text: str) -> str:
        if figure_kind(text) not in self.KINDS:
            raise UserError(f"{quote(text)} must end in .png, .svg or .pdf.")
        return text


def figure_kind(path: str) -> str:
    """The extension, without its point."""
    return os.path.splitext(path)[1][1:].lower()


class Names(_Value):
    name = "names"

    def __init__(self, spaces_separate: bool, suggestions: Sequence[str] = ()) -> None:
        self._split, self.suggestions = typed_words if spaces_separate else typed_list, suggestions

    def parse(self, text: str) -> Sequence[str]:
        return tuple(self._split("", text))


class ColumnName(_Value):
    name = "column"

    def __init__(self, suggestions: Sequence[str]) -> None:
        self.suggestions = suggestions


class TextEncoding(_Value):
    name = "name"
    suggestions = ("utf-8", "utf-16", "cp1252", "latin-1")

    def parse(self, text: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), text)
        except (LookupError, ValueError):
            raise UserError(f"{quote(text)} is no known encoding. Try cp1252 or utf-16.") from None
        return text


class Delimiter(_Value):
    name = "char"
    suggestions = ("tab", "space", "comma", "semicolon")
    _NAMES = (("tab", "\t"), ("\\t", "\t"), ("space", " "), ("comma", ","), ("semicolon", ";"))

    def parse(self, text: str) -> str:
        mark = dict(self._NAMES).get(text.lower(), text)
        if not can_separate(mark):
            raise UserError(f"{quote(text)} cannot separate cells. Give a character, tab or space.")
        return mark
