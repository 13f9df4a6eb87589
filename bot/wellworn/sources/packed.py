"""Files compressed with Zstandard, as Codex keeps its older rollouts."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from wellworn.errors import InputError

ZSTANDARD = b"\x28\xb5\x2f\xfd"
SUFFIX = ".zst"
MAX_UNPACKED_BYTES = 4 * 2**30
MOST_GROWTH, ALWAYS_UNPACKED_BYTES = 1000, 16 * 2**20
"""A small file must not keep a run busy for an hour."""


class DamagedFileError(InputError):
    """It is of a known kind, and cannot be read to its end."""


def plain_name(path: Path) -> Path:
    """What the file was called before it was compressed."""
    return path.with_suffix("") if path.suffix == SUFFIX else path


def unpacked(file: BinaryIO, path: Path, chunk_bytes: int) -> Iterator[bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    size, limit = 0, min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MOST_GROWTH * path.stat().st_size))
    try:
        with zstd.ZstdFile(file) as content:
            while chunk := content.read(chunk_bytes):
                if (size := size + len(chunk)) > limit:
                    raise DamagedFileError(
                        f"{path} unpacks to over {limit >> 20} MB, the limit for its size. Unpack it first."
                    )
                yield chunk
    except EOFError:
        raise DamagedFileError(f"{path} is cut short: it ends before its compressed data does.") from None
    except zstd.ZstdError as error:
        raise DamagedFileError(f"{path} is damaged ({error}).") from None
