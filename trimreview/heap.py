"""glibc gives each thread a heap, and keeps what is freed there. With many places, their peaks would add up."""

import ctypes

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "gnu_get_libc_version")


def share_one_heap() -> None:
    """Call it before the threads start. They take turns anyway."""
    if _IS_GLIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
