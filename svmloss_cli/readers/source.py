"""A file or standard input, as a stream of bytes."""

import codecs
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, BinaryIO, TextIO, cast

from svmloss_cli.messages import UserError, reason_of, suggestion

# By extension: the name of the compression, and a pattern for how such a file begins.
COMPRESSIONS = {
    ".gz": ("gzip", rb"\x1f\x8b"),
    ".bz2": ("bzip2", rb"BZh\d1AY&SY"),
    ".xz": ("xz", rb"\xfd7zXZ"),
}
MOST_MEGABYTES_CHECKED = 1000  # after an error, which should still come quickly
PIECE_BYTES = 1 << 20
_ENDS_IN_A_ROW = rb"(^\{.*|^-?\d*\.\d.*|\n.*[\s,;|]-?\d.*|\n-?\d.*)\n\Z"

FolderColumns = Mapping[str, str | None]
"""The columns that a Parquet part has in the names of its folders, as in `label=cat/`."""
Read = Callable[[int], bytes]
"""Reads about so many bytes. It returns none only at the end."""


class Source:
    def __init__(
        self, path: str, content: bytes | None = None, in_folder: FolderColumns | None = None
    ) -> None:
        """`content` is for text that a format has made, which `path` then only names."""
        self.path, self.in_folder = path, in_folder or {}
        self.name = "standard input" if path == "-" else path
        self.checksummed: list[Read] = []
        """A way to read on in each part whose checksum is tested only at its end."""
        self.is_live = False
        """Whether the first rows may be as few as a pipe sends before it pauses."""
        self._peeked, self._is_at_start = b"", True
        self._has_paused: Callable[[], bool] = bool
        self._damage: tuple[type[Exception], ...] = (EOFError, zlib.error)
        stem, self.extension = os.path.splitext(path.lower())
        self._compression = self.extension if self.extension in COMPRESSIONS else None
        if self._compression:
            self.extension = os.path.splitext(stem)[1]
        with self.reading():
            self._raw = _opened(path) if content is None else io.BytesIO(content)
            self.is_pipe = _is_pipe(self._raw)
            self._more = self._reader()
        self._file = None if self.is_pipe or self._compression else self._raw
        if self._compression:
            self.checksummed.append(self._more)

    def _reader(self) -> Read:
        if self._compression == ".gz":
            import gzip

            return gzip.GzipFile(fileobj=self._raw).read
        if self._compression == ".bz2":
            import bz2

            return _reader_of(_unpacked(self._raw, bz2.BZ2Decompressor))
        if self._compression == ".xz":
            import lzma

            self._damage += (lzma.LZMAError,)
            return _reader_of(_unpacked(self._raw, lzma.LZMADecompressor))
        if self.is_pipe:
            from svmloss_cli.readers.pipe import PipeReader

            pipe = PipeReader(self._raw.fileno())
            self._has_paused = pipe.has_paused
            return pipe.read
        return self._raw.read

    def peek(self, size: int) -> bytes:
        """The next bytes, which `read` will still return. There are fewer only at the end."""
        parts, missing = [self._peeked] if self._peeked else [], size - len(self._peeked)
        with self.reading():
            while missing > 0 and (more := self._more(missing)):
                parts.append(more)
                missing -= len(more)
        self._peeked = b"".join(parts)
        return self._peeked[:size]

    def glance(self, size: int) -> bytes:
        """Like `peek`, but a live pipe that has sent a row is not waited for."""
        while self.is_live and len(self._peeked) < size and not self.pauses_after(self._peeked):
            if len(self._peeked) == len(self.peek(len(self._peeked) + 1)):
                break
        return self._peeked[:size] if self.is_live else self.peek(size)

    def pauses_after(self, text: bytes) -> bool:
        """Whether this is a live pipe with no more to read yet, whose text ends in a row."""
        return self.is_live and self._has_paused() and bool(re.search(_ENDS_IN_A_ROW, text[-9999:]))

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._peeked, self._is_at_start = self._peeked[size:], False
        return data

    def read_what_has_come(self, size: int) -> bytes:
        """Like `read`, but a pipe is not waited for, and a plain file is read to a line's end."""
        if self._more == self._raw.read and not self._peeked:  # so that no block is copied
            with self.reading():
                start = self._raw.seek(size, os.SEEK_CUR) - size
                size += len(self._raw.readline(size))
                self._raw.seek(start)
        if self.is_pipe and not self._peeked:
            with self.reading():
                self._peeked = self._more(size)
        return self.read(len(self._peeked) if self.is_pipe else size)

    def as_utf8(self, encoding: str | None) -> None:
        """Read text from here on: UTF-8 bytes, without a byte-order mark."""
        if encoding is not None:
            texts = codecs.iterdecode(iter(partial(self._more, PIECE_BYTES), b""), encoding)
            self._more = _reader_of(map(str.encode, texts))
        if self.peek(3) == codecs.BOM_UTF8:
            self.read(3)

    def file(self) -> BinaryIO:
        """The whole file from its start, for a format that seeks."""
        file = self._file = self._file or self._copy()
        file.seek(0)
        self._peeked, self._more = b"", file.read
        return file

    def _copy(self) -> BinaryIO:
        import tempfile

        if self.is_pipe and not self._is_at_start:
            raise UserError("this format cannot come through a pipe. Name the file.", self.name)
        with self.reading():
            if not self._is_at_start:
                self._raw.seek(0)
                self._peeked, self._more = b"", self._reader()
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            copy.writelines(iter(partial(self.read, PIECE_BYTES), b""))
        self.checksummed.clear()  # all of it has been checked
        return cast(BinaryIO, copy)

    def refuse_if_damaged(self) -> None:
        """Reads on to the checksums, since damage often shows first as a senseless value."""
        with self.reading():
            for read in self.checksummed:
                for _ in range(MOST_MEGABYTES_CHECKED):
                    if not read(PIECE_BYTES):
                        break

    def bytes_read(self) -> int:
        return 0 if self.is_pipe or self._raw.closed else self._raw.tell()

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
    if path != "-":
        return open(path, "rb")
    return io.BytesIO(pasted(sys.stdin)) if sys.stdin.isatty() else sys.stdin.buffer


@lru_cache(1)
def pasted(terminal: TextIO) -> bytes:
    """What the user pastes. It is kept, for the next run after a question."""
    if sys.stderr.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Paste the table. Then press Enter, and {end}.", file=sys.stderr, flush=True)
    return terminal.buffer.read()


def _is_pipe(file: BinaryIO) -> bool:
    """Whether it is anything but a regular file. On Windows, a pipe claims that it can seek."""
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except io.UnsupportedOperation:  # it is in memory
        return False


def _reader_of(pieces: Iterator[bytes]) -> Read:
    return lambda _: next(filter(None, pieces), b"")


def _unpacked(file: BinaryIO, new_unpacker: Callable[[], Any]) -> Iterator[bytes]:
    """Every stream. `lzma.open` and `bz2.open` stop silently at padding or a damaged later one."""
    data = b""
    while data := data or file.read(PIECE_BYTES):
        if not (data := data.lstrip(b"\0")):
            continue
        unpacker = new_unpacker()
        while not unpacker.eof:
            if unpacker.needs_input and not (data := data or file.read(PIECE_BYTES)):
                raise EOFError("it ends before its end marker")
            yield unpacker.decompress(data, PIECE_BYTES)
            data = b""
        data = unpacker.unused_data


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
