"""A file or standard input, as a stream of bytes."""

import codecs
import io
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import BinaryIO, cast

from svmloss_cli.errors import UserError, reason_of, suggestion

# By extension: the module that reads it, and a pattern for how such a file begins.
COMPRESSIONS = {
    ".gz": ("gzip", rb"\x1f\x8b"),
    ".bz2": ("bz2", rb"BZh\d1AY&SY"),
    ".xz": ("lzma", rb"\xfd7zXZ"),
}
MOST_MEGABYTES_CHECKED = 1000  # after an error, which should still come quickly


class _AsUtf8:
    def __init__(self, stream: BinaryIO, encoding: str) -> None:
        self._text = io.TextIOWrapper(stream, encoding, newline="")

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


class Source:
    def __init__(self, path: str, content: bytes | None = None) -> None:
        """`content` is for text that a format has made, which `path` then only names."""
        self.path = path
        self.name = "standard input" if path == "-" else path
        self._peeked, self._is_at_start = b"", True
        self._damage: tuple[type[Exception], ...] = (EOFError, zlib.error)
        with self.reading():
            self._raw = _opened(path) if content is None else io.BytesIO(content)
        self.stream: BinaryIO = self._raw
        self.checksummed: list[Callable[[int], bytes]] = []
        """A way to read on in each part whose checksum is tested only at its end."""
        stem, self.extension = os.path.splitext(path.lower())
        if self.extension in COMPRESSIONS:
            module, _ = COMPRESSIONS[self.extension]
            unpacker = import_module(module)
            self.stream = unpacker.open(self._raw)
            self.checksummed.append(self.stream.read)
            self._damage += (getattr(unpacker, "LZMAError", EOFError),)
            self.extension = os.path.splitext(stem)[1]

    def peek(self, size: int) -> bytes:
        """The next bytes, which `read` will still return. There are fewer only at the end."""
        with self.reading():
            while len(self._peeked) < size and (more := self.stream.read(size - len(self._peeked))):
                self._peeked += more
        return self._peeked[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._peeked, self._is_at_start = self._peeked[size:], False
        return data

    def as_utf8(self, encoding: str | None) -> None:
        """Read text from here on: UTF-8 bytes, without a byte-order mark."""
        if encoding is not None:
            self.stream = cast(BinaryIO, _AsUtf8(self.stream, encoding))
        if self.peek(3) == codecs.BOM_UTF8:
            self.read(3)

    def file(self) -> BinaryIO:
        """The whole file from its start, for a format that seeks."""
        if not self.stream.seekable():
            self.stream = self._copy_of_pipe()
        self.stream.seek(0)
        self._peeked = b""
        return self.stream

    def _copy_of_pipe(self) -> BinaryIO:
        import shutil
        import tempfile

        if not self._is_at_start:
            raise UserError("this format cannot come through a pipe. Name the file.", self.name)
        with self.reading():
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            copy.write(self._peeked)
            shutil.copyfileobj(self.stream, copy)
        return cast(BinaryIO, copy)

    def refuse_if_damaged(self) -> None:
        """Reads on to the checksums, since damage often shows first as a senseless value."""
        with self.reading():
            for read in self.checksummed:
                for _ in range(MOST_MEGABYTES_CHECKED):
                    if not read(1 << 20):
                        break

    def bytes_read(self) -> int:
        return self._raw.tell() if not self._raw.closed and self._raw.seekable() else 0

    def close(self) -> None:
        if self.path != "-":
            self._raw.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise UserError(f"there is no such file.{_near_file(self.path)}", self.name) from None
        except UnicodeError:
            raise UserError("the text is not in the given --encoding.", self.name) from None
        except self._damage as error:
            raise self._damaged(error) from None
        except OSError as error:
            if self.checksummed and error.errno is None:  # not the system's, but the unpacker's
                raise self._damaged(error) from None
            raise UserError(f"cannot read it: {reason_of(error)}.", self.name) from None

    def _damaged(self, error: Exception) -> UserError:
        return UserError(f"the file is cut short or damaged ({error}).", self.name)


def _opened(path: str) -> BinaryIO:
    return sys.stdin.buffer if path == "-" else open(path, "rb")


def _near_file(path: str) -> str:
    folder, name = os.path.split(path)
    with suppress(OSError):
        return suggestion(name, os.listdir(folder or "."))
    return ""


def size_of(path: str) -> int | None:
    """The size of a regular file; None for a pipe, or a file that isn't there."""
    try:
        status = os.stat(0 if path == "-" else path)
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def decode(data: bytes, source: str, first_line: int = 1) -> str:
    """UTF-8 as text, or an error that names the line."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise not_utf8(source, first_line + data.count(b"\n", 0, error.start)) from None


def not_utf8(source: str, line: int) -> UserError:
    return UserError(
        "this is not UTF-8 text. Name its encoding, as in --encoding cp1252 or --encoding utf-16.",
        f"{source}, line {line}",
    )
