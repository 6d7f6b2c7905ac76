"""Keep glibc from holding on to memory that the server has freed. With another C library, these do nothing."""

import asyncio
import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
# Seconds. Letters that follow each other more closely draw their pictures in the same memory.
TRIM_EVERY = 5


def share() -> None:
    """Each thread would get a heap, which keeps all that it ever needed. Under the GIL, one for all is as fast."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


async def keep_trimmed() -> None:
    while _GLIBC:
        await asyncio.sleep(TRIM_EVERY)
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
