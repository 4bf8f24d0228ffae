"""Where output goes: streams that may be closed or full, and files that are written whole."""

import errno
import io
import os
import re
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

import click

from svmloss_cli.cli.options.values import InputPath
from svmloss_cli.messages import Notes, UserError, reason_of
from svmloss_cli.readers.dataset.files import files_in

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
        place = path or "standard output"
        raise UserError(f"cannot write it: {reason_of(error)}.", place) from None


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


class Destination:
    """Where output goes. A file is written as a draft, which `commit` puts in its place."""

    def __init__(self, path: str | None) -> None:
        self.path = path
        self.has_let_out = False
        """Whether something has been written that cannot be taken back."""
        self._draft: str | None = None
        self._stream: BinaryIO = sys.stdout.buffer
        if path is not None:
            with writing(self.path):
                self._open(path)

    def _open(self, path: str) -> None:
        if not os.path.basename(path) or os.path.isdir(path):
            raise UserError("this is a folder. Give the name of a file.", path or '""')
        if (descriptor := _descriptor_of(path)) is not None:  # opening it anew would empty it
            self._stream = os.fdopen(os.dup(descriptor), "wb")
        elif os.path.exists(path) and not os.path.isfile(path):
            self._stream = open(path, "wb")  # noqa: SIM115 (a device or a pipe cannot be replaced)
        else:
            if os.path.exists(path) and _is_read_only(path):  # renaming a draft would not fail
                raise UserError("this file is read-only, so it is not replaced.", path)
            end_tidily_on_signals()
            self._target = os.path.realpath(path)
            folder, name = os.path.split(self._target)
            self._draft = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.part")
            self._stream = open(self._draft, "xb")  # noqa: SIM115

    @property
    def is_terminal(self) -> bool:
        return self._stream.isatty()

    def write(self, content: str | bytes) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        self.has_let_out = self._draft is None
        with writing(self.path):
            while data:  # under `python -u`, a write may take only a part
                data = data[self._stream.write(data) :]
            self._stream.flush()

    def flush(self) -> None:
        """Rich calls this and `fileno`. It does nothing, since `write` holds nothing back."""

    def fileno(self) -> int:
        return self._stream.fileno()

    def commit(self) -> None:
        if self._draft is not None:
            with writing(self.path):
                self._stream.close()
                with suppress(FileNotFoundError):
                    os.chmod(self._draft, stat.S_IMODE(os.stat(self._target).st_mode))
                os.replace(self._draft, self._target)

    def discard(self) -> None:
        """Removes the draft, unless it has been committed."""
        with suppress(OSError):
            if self.path is not None:
                self._stream.close()
        with suppress(OSError):
            if self._draft is not None:
                os.remove(self._draft)


def _is_read_only(path: str) -> bool:
    """Whether the file is marked read-only. The system would let an administrator write it."""
    is_writable_by_some = os.stat(path).st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    return not is_writable_by_some or not os.access(path, os.W_OK)


def _descriptor_of(path: str) -> int | None:
    """The open stream that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(10):  # follow at most this many links
        path = os.path.abspath(path)
        if match := re.fullmatch(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/(\d{1,9})", path):
            return int(match[2]) if match[2] else 1 if match[1] == "out" else 2
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    return None


def destination(path: str | None) -> Destination:
    """Opens an output before the work, so that a bad path shows at once. See `commit_all`."""
    ctx, path = click.get_current_context(), None if path == "-" else path
    if path is not None:
        _refuse_to_replace(path, ctx)
    elif any(other.path is None for other in ctx.meta.get(__name__, [])):
        raise UserError("two outputs cannot both go to standard output. Give one a file, with -o.")
    elif name := _input_that_is(sys.stdout, ctx):
        raise UserError("this is an input, and standard output would write into it.", name)
    opened = Destination(path)
    ctx.call_on_close(opened.discard)
    ctx.meta.setdefault(__name__, []).append(opened)
    return opened


def commit_all(ctx: click.Context) -> None:
    for opened in ctx.meta.get(__name__, []):
        opened.commit()


def can_run_again(ctx: click.Context) -> bool:
    """Whether nothing has come out yet, and no input is a pipe, which can be read only once."""
    pipes = (
        (path == "-" and not sys.stdin.isatty())
        or (os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path))
        for path in input_paths(ctx)
    )
    return not any(pipes) and not any(own.has_let_out for own in ctx.meta.get(__name__, []))


def _refuse_to_replace(path: str, ctx: click.Context) -> None:
    for other in ctx.meta.get(__name__, []):
        if other.path and os.path.realpath(other.path) == os.path.realpath(path):
            raise UserError("two outputs cannot go to one file.", path)
    if _input_that_is(path, ctx):
        raise UserError("this is an input, and the output would replace it.", path)


def _input_that_is(output: str | TextIO, ctx: click.Context) -> str | None:
    files = list(input_paths(ctx))
    for folder in list(filter(os.path.isdir, files)):
        with suppress(UserError):  # it is told when the folder is read
            files += [file for file, _ in files_in(folder, Notes())]
    sources: list[str | int] = [*files, 0]  # 0: standard input may be a file
    for source in sources:
        with suppress(OSError, ValueError):
            written = os.stat(output if isinstance(output, str) else output.fileno())
            if stat.S_ISREG(written.st_mode) and os.path.samestat(os.stat(source), written):
                return source if isinstance(source, str) else "standard input"
    return None


def input_paths(ctx: click.Context) -> Iterator[str]:
    for parameter in ctx.command.params:
        if isinstance(parameter.type, InputPath) and (value := ctx.params[parameter.name or ""]):
            yield from [value] if isinstance(value, str) else value
