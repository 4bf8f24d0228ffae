"""Behaving well among other programs: streams that are closed or full, and signals."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from svmloss_cli.errors import UserError, reason_of

PIPE_CLOSED = 141  # as a shell reports it


def prepare_streams() -> None:
    """Makes the output UTF-8, and replaces a closed stream by one on which every use fails."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            wrong_way = os.open(os.devnull, os.O_WRONLY if mode == "r" else os.O_RDONLY)
            setattr(sys, name, os.fdopen(wrong_way, mode))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(text: str, end: str = "\n") -> None:
    """Writes to standard error. If that fails, the result still stands."""
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        _give_up(sys.stderr)


@contextmanager
def writing(path: str | None) -> Iterator[None]:
    """Turns a failure to write into an error for the user or, for a closed pipe, a quiet exit."""
    try:
        yield
    except OSError as error:
        if path is None:
            _give_up(sys.stdout)
        # Windows reports a closed pipe as an invalid argument, and a bad file name likewise.
        is_windows_pipe = (
            sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        )
        if isinstance(error, BrokenPipeError) or is_windows_pipe:
            raise click.exceptions.Exit(PIPE_CLOSED) from None
        raise UserError(
            f"cannot write it: {reason_of(error)}.", path or "standard output"
        ) from None


def _give_up(stream: TextIO) -> None:
    """Discards what is unwritten. Python would try it again as it ends, and change the status."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def end_tidily_on_signals() -> None:
    """Makes a signal to stop end the program as an exit does, which removes unfinished files."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` must keep working
            with suppress(ValueError):  # outside the main thread
                signal.signal(number, lambda received, _: sys.exit(128 + received))
