"""Open a data file, which may be compressed, as bytes or as text."""

import bz2
import codecs
import gzip
import io
import lzma
from pathlib import Path
from typing import IO, Any

from rparity.inputs.tables import limits

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


OR_WINDOWS_1252 = "rparity-windows-1252"  # For the `errors` of a decoder.
codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        start = file.read(8)
    for signature, opener in _OPENERS.items():
        if start.startswith(signature):
            with opener(path) as packed:  # Seeking unpacks without keeping anything.
                limits.check_size(packed.seek(limits.LARGEST_FILE + 1))
            unpacked: IO[bytes] = opener(path)
            return unpacked
    return path.open("rb")


def open_text(file: IO[bytes]) -> IO[str]:
    """Read UTF-16 if it is marked so, and else UTF-8, in which any other byte is Windows-1252."""
    start = file.read(2)
    file.seek(0)
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return io.TextIOWrapper(file, "utf-16")
    return io.TextIOWrapper(file, "utf-8-sig", OR_WINDOWS_1252)
