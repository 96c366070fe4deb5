"""Messages between a `Child` and its parent, and the child's first steps."""

import importlib
import io
import os
import pickle
import sys
from typing import IO, Any, NoReturn

from rparity_reference.process_tree import ProcessTree

GREETING = b"rparity is listening\n"


class Chunks(list[Any]):
    """The pieces of a pickle. Pickle hands over a large array's own memory, so nothing is copied."""

    write = list.append


def pickled(message: object) -> Chunks:
    """Pickle all of `message` before any is sent, so that a failure leaves nothing in the pipe."""
    chunks = Chunks()
    pickle.dump(message, chunks, protocol=5)
    return chunks


def write_message(pipe: IO[bytes], chunks: list[Any]) -> None:
    for chunk in chunks:
        pipe.write(pickle.PickleBuffer(chunk).raw())  # `raw` also takes an array in column order.
    pipe.flush()


def read_message(pipe: IO[bytes]) -> Any:
    """Raise EOFError if the other side is gone, even in the middle of a message."""
    try:
        return pickle.load(pipe)
    except (pickle.UnpicklingError, OSError) as error:
        raise EOFError from error


class Connection:
    """The child's end. It takes over standard input and output, so that nothing else reads or writes them."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            assert isinstance(stream, io.TextIOWrapper)
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
        # The parent greets only once it has seen to it that its own death will end this process.
        if self._incoming.readline() != GREETING:
            raise EOFError
        write_message(self._outgoing, [GREETING])

    def send(self, message: object) -> None:
        write_message(self._outgoing, pickled(message))

    def recv(self) -> Any:
        return read_message(self._incoming)


def serve_parent(module: str, tree: str) -> NoReturn:
    try:
        ProcessTree.join(tree)
        connection = Connection()
        importlib.import_module(module).serve(connection)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # Without waiting for threads that the served code started.
