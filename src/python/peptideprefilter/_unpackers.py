"""Python's own decompressors, for the libraries that the build of the package did not find."""

import functools
import importlib
import sys
import zlib
from collections.abc import Callable
from typing import Any

Step = Callable[[bytes, int], tuple[bytes, int, bool] | None]
"""Takes packed bytes and the room for plain ones. Returns those, how many packed bytes it is done
with, and whether the stream has ended; or None for damaged data. It is offered the rest again."""

# In the order of the library's Codec.
_WINDOW_BITS = (16 + zlib.MAX_WBITS, zlib.MAX_WBITS, -zlib.MAX_WBITS)
_OTHERS = (
    ("bz2", "BZ2Decompressor"),
    ("lzma", "LZMADecompressor"),
    ("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd", "ZstdDecompressor"),
)
_MOST_XZ_MEMORY = 260 << 20


def _inflate(stream: Any, packed: bytes, room: int) -> tuple[bytes, int]:
    return stream.decompress(packed, room), len(packed) - len(stream.unconsumed_tail)


def _unpack(stream: Any, packed: bytes, room: int) -> tuple[bytes, int]:
    # The stream keeps what it was given. That counts as used only once it asks for more, since
    # its end may belong to the next stream.
    plain = stream.decompress(packed if stream.needs_input else b"", room)
    return plain, len(packed) if stream.needs_input else 0


def _step(
    unpack: Callable[[Any, bytes, int], tuple[bytes, int]], stream: Any, packed: bytes, room: int
) -> tuple[bytes, int, bool] | None:
    try:
        plain, used = unpack(stream, packed, room)
    except MemoryError:
        raise
    except Exception:  # Each module has an error of its own.
        return None
    return plain, len(packed) - len(stream.unused_data) if stream.eof else used, stream.eof


def unpacker(codec: int) -> Step:
    if codec < len(_WINDOW_BITS):
        return functools.partial(_step, _inflate, zlib.decompressobj(_WINDOW_BITS[codec]))
    module, name = _OTHERS[codec - len(_WINDOW_BITS)]
    limits = {"memlimit": _MOST_XZ_MEMORY} if module == "lzma" else {}
    stream = getattr(importlib.import_module(module), name)(**limits)
    return functools.partial(_step, _unpack, stream)
