"""Input from another program, which may pause at any moment."""

import os
import time
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from svmloss_cli.parallel import open_pipes

PATIENCE_SECONDS = 0.1  # for more data, once some has come
PIECE_BYTES, MOST_PIECES = 1 << 16, 64  # how much is read ahead


class PipeReader:
    """A thread waits for the data, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, descriptor: int) -> None:
        self._pieces: Queue[bytes | OSError] = Queue(MOST_PIECES)
        self._has_ended = False
        open_pipes.add(self)
        Thread(target=self._receive, args=[os.dup(descriptor)], daemon=True).start()

    def read(self, size: int) -> bytes:
        """About `size` bytes, or those that come soon after the first. Empty only at the end."""
        pieces, deadline = [self._next(None)], time.monotonic() + PATIENCE_SECONDS
        with suppress(Empty):
            while pieces[-1] and (size := size - len(pieces[-1])) > 0:
                pieces.append(self._next(max(0, deadline - time.monotonic())))
        return b"".join(pieces)

    def has_paused(self) -> bool:
        """Whether reading one more line might take any length of time."""
        with self._pieces.mutex:
            return not self._has_ended and all(
                isinstance(piece, bytes) and piece and b"\n" not in piece
                for piece in self._pieces.queue
            )

    def _next(self, timeout: float | None) -> bytes:
        piece = b"" if self._has_ended else self._pieces.get(timeout=timeout)
        self._has_ended = isinstance(piece, OSError) or not piece
        if isinstance(piece, OSError):
            raise piece
        return piece

    def _receive(self, descriptor: int) -> None:
        try:
            while piece := os.read(descriptor, PIECE_BYTES):
                self._pieces.put(piece)
            self._pieces.put(b"")
        except OSError as error:
            self._pieces.put(error)
        finally:
            os.close(descriptor)
